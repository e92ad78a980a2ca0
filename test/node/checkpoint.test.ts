import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { plantedGraph } from "../../src/core/graph/generators.ts";
import { embed, embedWalks } from "../../src/node/embed.ts";
import { CLI, nodevec, scratch } from "../support/cli.ts";

const planted = (communities, seed = 1) => plantedGraph({ communities, size: 50, degree: 6, mixing: 0.1, seed });
const graph = planted(10);
const walks = Array.from({ length: 30_000 }, (_, walk) =>
  Array.from({ length: 5 + (walk % 9) }, (_, i) => (walk * 7 + i * i) % 300),
);
const sameBytes = (a, b) => Buffer.from(a.vectors.slice().buffer).equals(Buffer.from(b.vectors.slice().buffer));

/** Runs until training has passed `fraction`, stops, and returns the notes. */
async function stopAt(fraction, start, options) {
  const [controller, notes] = [new AbortController(), []];
  const onProgress = (now) =>
    now.stage === "training" && now.fraction >= fraction && controller.abort(new Error("stop"));
  await expect(
    start({ ...options, signal: controller.signal, onProgress, onNote: (text) => notes.push(text) }),
  ).rejects.toThrow("stop");
  return notes.join("\n");
}

describe("the library", () => {
  const onGraph = (options) => embed(graph, options);
  const large = planted(400);
  test.each([
    ["walks", onGraph, { method: "efge-pois", numWalks: 200 }, 0.01],
    // Only on a small graph does auto train for long enough to be stopped.
    ["auto", (options) => embed(planted(20), options), { dimensions: 256 }, 0.01],
    ["both orders of LINE", onGraph, { method: "line", samples: 1500 }, 0.51],
    ["the levels of HARP", onGraph, { method: "harp", numWalks: 100 }, 0.3],
    ["given walks", (options) => embedWalks(walks, options), { epochs: 3 }, 0.01],
    ["paged rows", (options) => embed(large, options), { numWalks: 3, dimensions: 40, kernelMemory: 5 }, 0.1],
  ])("resumes %s to the bytes of an unbroken run", async (_, start, own, fraction) => {
    const options = { dimensions: 16, seed: 3, ...own };
    const checkpoint = join(scratch(), "run.ckpt");
    expect(await stopAt(fraction, start, { ...options, checkpoint })).toMatch(/Saved the checkpoint/);
    const notes = [];
    const resumed = await start({ ...options, checkpoint, workers: 1, onNote: (text) => notes.push(text) });
    const unbroken = await start(options);
    expect(notes.join()).toMatch(/Resuming/);
    expect(sameBytes(resumed, unbroken)).toBe(true);
    expect(resumed.model).toEqual(unbroken.model);
  });

  test("a run without a seed resumes too, and a complete checkpoint gives its result again", async () => {
    const options = { method: "harp", dimensions: 8, numWalks: 100, checkpoint: join(scratch(), "run.ckpt") };
    await stopAt(0.3, onGraph, options);
    const first = await onGraph(options);
    expect(first.model.options.seed).toBeUndefined();
    expect(sameBytes(await onGraph(options), first)).toBe(true);
  });

  test("refuses another graph, other options and a damaged file, and leaves the file alone", async () => {
    const checkpoint = join(scratch(), "run.ckpt");
    const options = { method: "deepwalk", dimensions: 8, numWalks: 1, seed: 1, checkpoint };
    await onGraph(options);
    const sound = readFileSync(checkpoint);
    await expect(embed(planted(10, 2), options)).rejects.toThrow(/another graph/);
    await expect(onGraph({ ...options, numWalks: 2 })).rejects.toThrow(/`numWalks` was 1, and is now 2/);
    await expect(onGraph({ ...options, seed: undefined })).rejects.toThrow(/`seed` was 1, and is now unset/);
    await expect(onGraph({ method: "hope", checkpoint })).rejects.toThrow(/`method` was deepwalk/);
    expect(readFileSync(checkpoint).equals(sound)).toBe(true);
    const flipped = (at) => sound.map((byte, index) => (index === at ? byte ^ 1 : byte));
    for (const [content, cause] of [
      [flipped(40), /damaged/],
      [flipped(sound.length - 500), /damaged: its checksum/],
      [sound.subarray(0, -1), /damaged: it is cut short/],
      [Buffer.concat([sound, Buffer.from("x")]), /damaged/],
      [Buffer.from("nodevec checkpoint 2\n..."), /has version 2/],
      [Buffer.from("a b\nb c\n"), /not a nodevec checkpoint/],
    ]) {
      writeFileSync(checkpoint, content);
      await expect(onGraph(options)).rejects.toThrow(cause);
      expect(readFileSync(checkpoint).equals(content)).toBe(true);
    }
  });

  test("a method that does not train says that it has nothing to save", async () => {
    const [checkpoint, notes] = [join(scratch(), "run.ckpt"), []];
    await onGraph({ method: "hope", dimensions: 4, checkpoint, onNote: (text) => notes.push(text) });
    expect(notes.join()).toMatch(/hope has nothing to checkpoint/);
    expect(existsSync(checkpoint)).toBe(false);
  });
});

describe.skipIf(process.platform === "win32")("the command", () => {
  const edges = [...graph.edges()].map(([u, v]) => `${u} ${v}\n`).join("");
  const plain = "embed edges.txt --method efge-bern --dimensions 16 --num-walks 600 --seed 1".split(" ");
  const saving = [...plain, "-o", "out.emb", "--checkpoint", "run.ckpt", "--checkpoint-every", "0"];

  /** Sends `signal` as soon as the run has saved once more. */
  async function interrupt(cwd, signal) {
    const state = () => (existsSync(join(cwd, "run.ckpt")) ? readFileSync(join(cwd, "run.ckpt"), "latin1") : "");
    const before = state();
    const child = spawn(process.execPath, [CLI, ...saving], { cwd, stdio: "ignore" });
    const exit = once(child, "exit");
    while (state() === before && child.exitCode === null) await sleep(2);
    child.kill(signal);
    return exit;
  }

  test("outlasts Ctrl-C, SIGTERM, kill -9 and a full disk, then removes its checkpoint", async () => {
    const cwd = scratch({ "edges.txt": edges });
    expect(await interrupt(cwd, "SIGINT")).toEqual([130, null]);
    expect(await interrupt(cwd, "SIGKILL")).toEqual([null, "SIGKILL"]);
    expect(await interrupt(cwd, "SIGTERM")).toEqual([143, null]);
    // A limit on file size stands in for a full disk: first too small for the checkpoint, then for the output.
    const limited = (kilobytes) =>
      spawnSync("bash", ["-c", `ulimit -f ${kilobytes}; exec "$@"`, "-", process.execPath, CLI, ...saving], {
        cwd,
        encoding: "utf8",
      });
    expect(limited(8).stderr).toMatch(/nodevec: Cannot write run.ckpt/);
    expect(limited(40).stderr).toMatch(/nodevec: Cannot write out.emb/);
    expect(readdirSync(cwd).sort()).toEqual(["edges.txt", "run.ckpt"]);
    writeFileSync(join(cwd, "run.ckpt.partial"), "a file of the user's");
    expect(nodevec(cwd, saving).stderr).toMatch(/Resuming .* at 100%/);
    expect(readdirSync(cwd).sort()).toEqual(["edges.txt", "out.emb", "run.ckpt.partial"]);
    expect(readFileSync(join(cwd, "out.emb"), "utf8")).toBe(nodevec(cwd, plain).stdout);
  });

  test.each([
    [["--checkpoint", "./out.emb", "-o", "out.emb"], /would both write/],
    [["--checkpoint", "edges.txt"], /also an input/],
    [["--checkpoint", "missing/run.ckpt"], /folder does not exist/],
    [["--checkpoint-every", "5"], /Pass --checkpoint too/],
  ])("refuses %j before it reads the graph", (flags, message) => {
    const { status, stderr } = nodevec(scratch({ "edges.txt": edges }), [...plain, ...flags]);
    expect([status, stderr.trim().split("\n").length]).toEqual([1, 1]);
    expect(stderr).toMatch(message);
  });
});

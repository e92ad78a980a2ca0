import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { parquetReadObjects } from "hyparquet";
import { describe, expect, test } from "vitest";
import { checkFiles } from "../../src/cli/files.ts";
import { writeEmbedding } from "../../src/node.ts";
import { CLI, nodevec, scratch } from "../support/cli.ts";
import { sample } from "../support/embeddings.ts";

const IDS = Array.from({ length: 24 }, (_, node) => String(node));
const EDGES = IDS.map((_, node) => `${node} ${(node + 1) % 24}\n${node} ${(node + 2) % 24}\n`).join("");
const definitions = import.meta.glob("../../src/cli/commands/*.ts", { eager: true });

async function workspace() {
  const folder = scratch({
    "g.txt": EDGES,
    "l.txt": IDS.slice(4)
      .map((id) => `${id} ${id % 2 ? "x" : "y"}\n`)
      .join(""),
  });
  for (const name of ["m.npy", "m.projector", "m.safetensors"])
    await writeEmbedding(sample(IDS, 4), join(folder, name));
  fs.mkdirSync(join(folder, "graphs"));
  for (const name of ["a.txt", "b.txt"]) fs.writeFileSync(join(folder, "graphs", name), `${EDGES}0 ${name}\n`);
  fs.symlinkSync("graphs", join(folder, "shortcut"));
  fs.symlinkSync("../m.projector", join(folder, "graphs/.up"));
  fs.symlinkSync("later", join(folder, "dangling"));
  fs.linkSync(join(folder, "g.txt"), join(folder, "hard.txt"));
  return folder;
}

function contents(folder) {
  const isFile = (name) => fs.lstatSync(join(folder, name)).isFile();
  return fs
    .readdirSync(folder, { recursive: true })
    .map((name) => [name, isFile(name) && fs.readFileSync(join(folder, name), "latin1")]);
}

function shell(cwd, line) {
  const script = `nodevec() { "$NODE" "$CLI" "$@"; }; ${line}`;
  return spawnSync("sh", ["-c", script], {
    cwd,
    env: { ...process.env, NODE: process.execPath, CLI },
    encoding: "utf8",
  });
}

describe.skipIf(process.platform === "win32")("a command's files", () => {
  test.each([
    "embed g.txt -o ck.npy --checkpoint ck.ids.txt",
    "embed g.txt -o dangling --checkpoint later",
    "embed g.txt -o shortcut/x --checkpoint graphs/x",
    "embed g.txt -o new.projector/ --checkpoint new.projector",
    "embed g.txt -o m.projector --checkpoint m.projector/tensors.tsv",
    "embed g.txt -o graphs/.up/../x --checkpoint x",
    "embed g.txt -o hard.txt",
    "embed m.ids.txt -o m.npy",
    "embed - -o g.txt < g.txt",
    "embed g.txt >> g.txt",
    "embed g.txt --init m.npy -o m.ids.txt",
    "extend m.npy g.txt -o m.npy.gz",
    "convert m.npy --ids l.txt -o l.txt",
    "cluster m.npy -o m.ids.txt",
    "cluster m.projector -o m.projector/metadata.tsv",
    "embed-graphs graphs -o shortcut/a.txt",
    "embed-graphs g.txt --subgraphs l.txt -o l.txt",
  ])("%s is refused, and changes nothing", async (line) => {
    const folder = await workspace();
    const before = contents(folder);
    const { status, stderr } = shell(folder, `nodevec ${line}`);
    expect(stderr).toMatch(/^nodevec: .*(would both write|is also an input).*\n$/);
    expect(status).toBe(1);
    expect(contents(folder)).toEqual(before);
  });

  test.each([
    "extend m.npy g.txt -o ./m.npy",
    "convert m.safetensors -o m.npy",
    "embed-graphs graphs -o shortcut/v.npy",
  ])("%s can be run again and again", async (line) => {
    const folder = await workspace();
    expect(shell(folder, `nodevec ${line} && nodevec ${line}`).status).toBe(0);
    expect(shell(folder, `nodevec convert ${line.split(" ").at(-1)}`).stdout).toMatch(/^(24|2) /);
  });
});

test("every command checks its -o before it runs, and no two inputs are stdin", async () => {
  const missing = join(scratch(), "no/such.html");
  const parse = (define, args) => {
    const command = new Command().hook("preAction", checkFiles);
    define(command);
    return command.action(() => {}).parseAsync(args(command), { from: "user" });
  };
  let checked = 0;
  for (const { default: define } of Object.values(definitions)) {
    const command = new Command();
    define(command);
    if (!command.options.some(({ short }) => short === "-o")) continue;
    const args = ({ registeredArguments }) => [...registeredArguments.map(() => "input"), "-o", missing];
    await expect(parse(define, args)).rejects.toThrow("its folder does not exist");
    checked++;
  }
  expect(checked).toBeGreaterThanOrEqual(14);
  expect(nodevec(scratch(), ["extend", "-", "-"]).stderr).toMatch(
    /Cannot read both the model and the graph from stdin/,
  );
});

test.each(["links", "communities", "cluster"])("%s refuses a format before it reads", (name) => {
  expect(nodevec(scratch(), [name, "missing", "-o", "t.xlsx"]).stderr).toMatch(
    /^nodevec: Cannot write a table as .xlsx/,
  );
});

test.each([
  ["links g.txt 0", { u: "string", v: "string", score: "number" }],
  ["communities g.txt --k 2", { node: "string", cluster: "number", strength: "number" }],
  ["similar m.npy 0", { node: "string", neighbour: "string", score: "number" }],
  ["classify m.npy --labels l.txt", { node: "string", label: "string", probability: "number" }],
  ["cluster m.npy --k 2", { node: "string", cluster: "number" }],
  ["anomalies m.npy", { node: "string", score: "number" }],
  ["edge-features m.npy g.txt", { source: "string", target: "string", f3: "number" }],
])("%s writes Parquet", async (line, types) => {
  const folder = await workspace();
  expect(nodevec(folder, [...line.split(" "), "-o", "t.parquet"]).status).toBe(0);
  const [row] = await parquetReadObjects({ file: new Uint8Array(fs.readFileSync(join(folder, "t.parquet"))).buffer });
  for (const [name, type] of Object.entries(types)) expect(typeof row[name]).toBe(type);
});

describe.runIf(fs.existsSync("/dev/full"))("closed and full streams", () => {
  async function withClosed(stream, folder, line) {
    const child = spawn(process.execPath, [CLI, ...line.split(" ")], { cwd: folder });
    child[stream].destroy();
    child[stream === "stdout" ? "stderr" : "stdout"].resume();
    return (await once(child, "exit"))[0];
  }

  test("stderr costs neither the output nor the status", async () => {
    const folder = await workspace();
    expect(await withClosed("stderr", folder, "embed g.txt -o closed.emb")).toBe(0);
    expect(shell(folder, "nodevec embed g.txt -o full.emb 2> /dev/full").status).toBe(0);
    for (const name of ["closed.emb", "full.emb"]) expect(fs.readFileSync(join(folder, name), "utf8")).toMatch(/^24 /);
    expect(await withClosed("stderr", folder, "embed missing.txt")).toBe(1);
  });

  test("a closed stdout ends a result quietly, but does not cost a file", async () => {
    const folder = await workspace();
    expect(await withClosed("stdout", folder, "walk g.txt --num-walks 1000000")).toBe(0);
    const line = "compare g.txt --methods hope --dimensions 4 --repeats 1 --chart c.svg";
    expect(await withClosed("stdout", folder, line)).toBe(0);
    expect(fs.readFileSync(join(folder, "c.svg"), "utf8")).toMatch(/<\/svg>/);
  });

  test.each(["nodevec info g.txt > /dev/full", "ulimit -f 1; nodevec walk g.txt > w.txt"])("%s fails", async (line) => {
    const { status, stderr } = shell(await workspace(), line);
    expect(stderr.match(/nodevec: .*/g)).toEqual([expect.stringContaining("Cannot write to stdout")]);
    expect(status).toBe(1);
  });
});

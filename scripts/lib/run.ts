// Running the command and its peers, for the benchmarks and checks.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));
export const PYTHON = process.env.PYTHON ?? "python3";
const PEAK_MEMORY = fileURLToPath(new URL("./peak-memory.cjs", import.meta.url));

export interface Outcome {
  stdout: string;
  stderr: string;
  /** Wall time of the whole process. */
  seconds: number;
}

/** Runs a program to its end, and throws if it fails. */
export function run(program: string, args: (string | number)[], options: { cwd?: string; env?: object } = {}): Outcome {
  const began = performance.now();
  const env = { ...process.env, ...options.env };
  const result = spawnSync(program, args.map(String), { cwd: options.cwd, env, encoding: "utf8", maxBuffer: 1 << 30 });
  const seconds = (performance.now() - began) / 1000;
  if (result.status !== 0)
    throw new Error(`${program} ${args.join(" ")} failed: ${result.error ?? (result.stderr || result.stdout)}`);
  return { stdout: result.stdout, stderr: result.stderr, seconds };
}

/** Runs the built command, on the Node that $NODEVEC_NODE names or else on this one. */
export function nodevec(...args: (string | number)[]): Outcome {
  return run(process.env.NODEVEC_NODE ?? process.execPath, [CLI, ...args]);
}

/** The same, with the process's peak resident memory in bytes. */
export function nodevecWithMemory(...args: (string | number)[]): Outcome & { peakBytes: number } {
  const outcome = run(process.execPath, ["--require", PEAK_MEMORY, CLI, ...args]);
  return { ...outcome, peakBytes: Number(/peak bytes (\d+)\n$/.exec(outcome.stderr)?.[1]) };
}

/** Runs a Python script that lies beside the calling module: `python(import.meta.url, "peer.py", ...)`. */
export function python(moduleUrl: string, script: string, ...args: (string | number)[]): Outcome {
  return run(PYTHON, [fileURLToPath(new URL(script, moduleUrl)), ...args]);
}

const scratchFolders: string[] = [];
process.on("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A folder that is removed when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "nodevec-"));
  scratchFolders.push(folder);
  return folder;
}

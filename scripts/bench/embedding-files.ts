// Usage: tsx scripts/bench/embedding-files.ts [ROWS] [EXTENSION...]
// Writes and reads every format at a tenth of ROWS and at ROWS (default: com-dblp's 317,080), each in a fresh process,
// and sets word2vec text beside gensim. Build first.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expectFigure, median } from "../lib/figures.ts";
import { python, run, scratchFolder } from "../lib/run.ts";

interface Cost {
  seconds: number;
  /** Peak memory above that of an idle process, in bytes. */
  bytes: number;
}

const ALL = ["emb", "bin", "csv", "tsv", "jsonl", "npy", "parquet", "projector", "pgvector", "safetensors", "emb.gz"];
const [CORA_ROWS, DIMENSIONS] = [2708, 128];
const rows = Number(process.argv[2] ?? 317_080);
const extensions = process.argv.length > 3 ? process.argv.slice(3) : ALL;
const folder = scratchFolder();

function step(action: "write" | "read", path: string, count: number): Cost {
  const script = fileURLToPath(new URL("./embedding-files-step.mjs", import.meta.url));
  return JSON.parse(run(process.execPath, [script, action, path, count, DIMENSIONS]).stdout);
}

function compareWithGensim(ours: Record<string, Cost>): void {
  // Its time is in proportion to the rows, and the whole matrix would take it most of a minute.
  const part = Math.ceil(rows / 10);
  const theirs = JSON.parse(
    python(import.meta.url, "embedding-files.py", join(folder, "gensim"), part, DIMENSIONS).stdout,
  );
  console.log(`gensim on ${part} rows: write ${theirs.write.toFixed(2)} s, read ${theirs.read.toFixed(2)} s`);
  for (const action of ["write", "read"]) {
    const ratio = (theirs[action] * (rows / part)) / ours[action].seconds;
    expectFigure(`word2vec text, ${action}: rows a second ÷ gensim's`, ratio, "≥", 3);
  }
}

function measure(extension: string): Record<string, Cost> {
  const actions = extension === "pgvector" ? (["write"] as const) : (["write", "read"] as const);
  const path = join(folder, `vectors.${extension}`);
  const [small, large] = [Math.ceil(rows / 10), rows].map((count) => {
    rmSync(path, { recursive: true, force: true });
    return Object.fromEntries(actions.map((action) => [action, step(action, path, count)]));
  });
  const size = statSync(extension === "projector" ? join(path, "tensors.tsv") : path).size;
  rmSync(path, { recursive: true });
  const shown = actions.map((action) => {
    const { seconds, bytes } = large[action];
    return `${action} ${seconds.toFixed(2)} s, ${Math.round(bytes / 1e6)} MB`;
  });
  console.log(`.${extension}: ${Math.round(size / 1e6)} MB; ${shown.join("; ")}`);
  for (const action of actions) {
    expectFigure(`  ${action} time at 10× ÷ at 1×`, large[action].seconds / small[action].seconds, "≤", 15);
    expectFigure(`  ${action} memory at 10× ÷ at 1×`, large[action].bytes / small[action].bytes, "≤", 12);
  }
  return large;
}

for (const action of ["write", "read"] as const) {
  const times = Array.from({ length: 5 }, () => step(action, join(folder, "cora.emb"), CORA_ROWS).seconds);
  console.log(`${CORA_ROWS} rows as text from a cold start, ${action}: ${(1000 * median(times)).toFixed(0)} ms`);
}
for (const extension of extensions) {
  const costs = measure(extension);
  if (extension === "emb") compareWithGensim(costs);
}

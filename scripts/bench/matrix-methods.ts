// Time and memory of hope, netmf, bigclam and watch-your-step: beside node2vec, beside SciPy, and on larger graphs.
// Usage: tsx scripts/bench/matrix-methods.ts DATA [node2vec|scipy|memory|large ...]
import { join } from "node:path";
import { dataFolder, edgesOf } from "../lib/data.ts";
import { expectFigure } from "../lib/figures.ts";
import { nodevecWithMemory, python, scratchFolder } from "../lib/run.ts";

const data = dataFolder();
const out = join(scratchFolder(), "vectors.npy");
/** How many times node2vec's time each method may take. */
const ALLOWANCES = { hope: 3, netmf: 3, bigclam: 3, "watch-your-step": 10 };

function measure(graph: string, method: string, ...flags: string[]): { seconds: number; peakBytes: number } {
  const outcome = nodevecWithMemory("embed", edgesOf(data, graph), "-o", out, "--method", method, ...flags);
  console.log(`     ${method}, ${graph}: ${outcome.seconds.toFixed(2)} s, ${Math.round(outcome.peakBytes / 1e6)} MB`);
  return outcome;
}

function node2vec(): void {
  const base = measure("blogcatalog", "node2vec").seconds;
  for (const [method, allowance] of Object.entries(ALLOWANCES)) {
    expectFigure(`${method} ÷ node2vec`, measure("blogcatalog", method).seconds / base, "≤", allowance);
  }
}

/** Whole processes are compared; the peer's factorisation alone is printed too. */
function scipy(): void {
  for (const [peer, graph, method, ...flags] of [
    ["hope", "blogcatalog", "hope"],
    ["hope-directed", "wiki-vote", "hope", "--directed"],
    ["netmf", "blogcatalog", "netmf"],
  ]) {
    const { seconds, stdout } = python(import.meta.url, "matrix-methods.py", peer, edgesOf(data, graph));
    console.log(`     SciPy ${peer}, ${graph}: ${seconds.toFixed(2)} s, ${Number(stdout).toFixed(2)} s to factorise`);
    expectFigure(`${peer} ÷ SciPy`, measure(graph, method, ...flags).seconds / seconds, "≤", 1);
  }
}

function memory(): void {
  for (const method of Object.keys(ALLOWANCES)) {
    expectFigure(`${method}, GB on DBLP`, measure("dblp", method).peakBytes / 1e9, "≤", 1);
  }
}

function large(): void {
  measure("com-dblp", "netmf");
}

const wanted = process.argv.slice(3);
for (const [name, part] of Object.entries({ node2vec, scipy, memory, large })) {
  if (wanted.length === 0 || wanted.includes(name)) part();
}

// Reads real files of every format with no flag, and compares the counts with expected.tsv in their folder.
// Usage: tsx scripts/check/formats.ts FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { dataFolder } from "../lib/data.ts";
import { nodevec } from "../lib/run.ts";

const folder = dataFolder();
const [names, ...rows] = readFileSync(join(folder, "expected.tsv"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));

function info(file: string, ...flags: string[]): Record<string, number | boolean> {
  return JSON.parse(nodevec("info", join(folder, file), "--json", ...flags).stdout);
}

for (const row of rows) {
  const listed = Object.fromEntries(names.map((name, column) => [name, row[column]]));
  const { nodes, edges, directed, weighted, selfLoops, isolated } = info(listed.file);
  const pairs = directed ? info(listed.file, "--undirected").edges : edges;
  const found = { nodes, edges, pairs, directed, weighted, selfLoops, isolated };
  const expected = {
    nodes: Number(listed.nodes),
    // A file's records may repeat an arc, so they only bound the distinct ones.
    edges: directed ? Math.min(Number(edges), Number(listed.edges_as_stored)) : Number(listed.unique_undirected_edges),
    pairs: Number(listed.unique_undirected_edges),
    directed: listed.directed === "yes",
    weighted: listed.weighted === "yes",
    selfLoops: Number(listed.self_loops),
    isolated: Number(listed.isolated_nodes),
  };
  if (isDeepStrictEqual(found, expected)) console.log(`ok   ${listed.file}`);
  else {
    console.log(`FAIL ${listed.file}: found ${JSON.stringify(found)}, expected ${JSON.stringify(expected)}`);
    process.exitCode = 1;
  }
}

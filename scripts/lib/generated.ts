// Generated graphs of several shapes, as files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { plantedGraph } from "../../src/core/graph/generators.ts";
import { Random } from "../../src/core/random.ts";
import { scratchFolder } from "./run.ts";

export type Row = (string | number)[];
export type Files = Record<"graph" | "labels" | "types" | "parts" | "pairs" | "old" | "vectors" | "clusters", string>;

const CLASSES = 10;

function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

function planted(nodes: number, degree: number): Row[] {
  const graph = plantedGraph({ communities: CLASSES, size: nodes / CLASSES, degree, mixing: 0.1, seed: 1 });
  return Array.from(graph.edges(), ([u, v]) => [u, v]);
}

const random = new Random(1);
/** A number below `count`, drawn so that degrees follow a power law of exponent 2.5. */
const skewed = (count: number): number => Math.floor(count * random.uniform() ** 3);
/** The edges of each shape, which all grow in step with the nodes. */
export const shapes: Record<string, (nodes: number) => Row[]> = {
  sparse: (nodes) => planted(nodes, 6),
  dense: (nodes) => planted(nodes, 60),
  hub: (nodes) => planted(nodes, 4).concat(listOf(nodes / 2, (i) => [0, 2 * i + 1])),
  star: (nodes) => listOf(nodes, (i) => (i === 0 ? [1, 2] : [0, i])),
  islands: (nodes) => listOf(nodes, (i) => [i, i - (i % 5) + ((i + 1) % 5)]),
  weighted: (nodes) => planted(nodes, 10).map((edge) => [...edge, 10 ** (4 * random.uniform() - 2)]),
  directed: (nodes) => planted(nodes, 10),
  "power-law": (nodes) => listOf(5 * nodes, (i) => [i % nodes, skewed(nodes)]),
  bipartite: (nodes) => listOf(5 * nodes, (i) => [(2 * i) % nodes, 2 * (i < nodes / 2 ? i : skewed(nodes / 2)) + 1]),
  "weighted-directed": (nodes) => shapes["power-law"](nodes).map((edge) => [...edge, 1 + skewed(100)]),
};

export const folder = scratchFolder();
/** The words that send a command's output to a scratch file. */
export const out = (extension: string): Row => ["-o", join(folder, `out.${extension}`)];

function write(name: string, rows: Row[]): string {
  const path = join(folder, name);
  writeFileSync(path, rows.map((row) => `${row.join(" ")}\n`).join(""));
  return path;
}

/** A graph of that shape, with a table of each kind for its nodes. */
export function filesOf(shape: string, nodes: number): Files {
  const edges = shapes[shape](nodes);
  const prefix = `${shape}-${nodes}`;
  const ofNodes = (name: string, value: (node: number) => number): string =>
    write(
      `${prefix}-${name}.txt`,
      listOf(nodes, (node) => [node, `${name}${value(node)}`]).filter((_, node) => name !== "class" || node % 3 > 0),
    );
  const pairs = edges.slice(0, nodes).map(([u, v]) => [u, v]);
  const vectorsOf = (name: string, count: number): string =>
    write(`${prefix}-${name}.emb`, [[count, 16], ...listOf(count, (node) => [node, ...vectorOf(node, nodes)])]);
  return {
    graph: write(`${prefix}.txt`, edges),
    pairs: write(`${prefix}-pairs.txt`, pairs),
    labels: ofNodes("class", (node) => Math.floor((CLASSES * node) / nodes)),
    types: ofNodes("type", (node) => node % 2),
    parts: ofNodes("part", (node) => Math.floor(node / 10)),
    clusters: ofNodes("cluster", (node) => node % CLASSES),
    vectors: vectorsOf("all", nodes),
    old: vectorsOf("old", 0.9 * nodes),
  };
}

/** Noise, with one column raised for the node's class. */
function vectorOf(node: number, nodes: number): string[] {
  const raised = Math.floor((CLASSES * node) / nodes);
  return listOf(16, (column) => (random.uniform() + Number(column === raised)).toFixed(4));
}

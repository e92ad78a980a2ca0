// Matching a graph with types to an embedding in a format that keeps none, such as .emb. If a user and an item are
// both 100, the row 100 is one of them, and only its place and its vector say which.
import type { Embedding } from "../../core/embedding.ts";
import { type Csr, type NodeTypes, undirected } from "../../core/graph/csr.ts";
import { prefixed } from "../../core/graph/typed-ids.ts";
import { neighboursOf } from "./neighbour-weights.ts";

/** Rows that give the usual cosine with a side. The mean of this many is within about 0.02. */
const BASELINE_ROWS = 256;
const [UNCLAIMED, DISPUTED] = [-1, -2];

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, value, j) => sum + value * y[j], 0);
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** For each row, the type of the nearest row that has a sure one, looking backward (`step` 1) or forward (-1). */
function nearestTypes(owners: Int32Array, of: NodeTypes["of"], step: 1 | -1): Int32Array {
  const types = new Int32Array(owners.length);
  for (let row = step > 0 ? 0 : owners.length - 1, last = -1; row >= 0 && row < owners.length; row += step) {
    if (owners[row] >= 0) last = of[owners[row]];
    types[row] = last;
  }
  return types;
}

/** Gives each row that two nodes claim to one of them. */
function settleDisputes(
  model: Embedding,
  graph: Csr,
  { of }: NodeTypes,
  claims: Int32Array,
  owners: Int32Array,
  rivals: number[][],
): void {
  const edges = undirected(graph);
  const [before, after] = [nearestTypes(owners, of, 1), nearestTypes(owners, of, -1)];
  const samples = [0, 1].map((type) => {
    const rows = claims.filter((row, node) => row >= 0 && of[node] !== type);
    return rows.filter((_, at) => at % Math.ceil(rows.length / BASELINE_ROWS) === 0);
  });
  // How much nearer the row is to the node's neighbours than to others of their side: about 0 if the node is new.
  const evidence = (node: number, row: number): number => {
    const meanCosine = (rows: number[]): number =>
      rows.reduce((sum, other) => sum + cosine(model.row(row), model.row(other)), 0) / (rows.length || 1);
    const others = (rows: Iterable<number>): number[] => [...rows].filter((other) => other >= 0 && other !== row);
    const near = others([...neighboursOf(edges, node).keys()].map((neighbour) => claims[neighbour]));
    return (meanCosine(near) - meanCosine(others(samples[of[node]]))) * Math.sqrt(near.length);
  };
  for (const [first, second] of rivals) {
    const row = claims[first];
    // Rows of a type stand together, so only those where the types meet need their vectors looked at.
    const isAmongOneType = before[row] === after[row] && before[row] >= 0;
    const isFirst = isAmongOneType ? of[first] === before[row] : evidence(first, row) > evidence(second, row);
    owners[row] = isFirst ? first : second;
  }
}

/** The row of each node, or -1. `bare` holds the graph's ids without their prefixes. */
export function matchUntyped(model: Embedding, graph: Csr, bare: readonly string[], types: NodeTypes): Int32Array {
  const claims = Int32Array.from(bare, (id, node) => {
    const row = model.idTable.indexOf(prefixed(types.names[types.of[node]], id));
    return row >= 0 ? row : model.idTable.indexOf(id);
  });
  const owners = new Int32Array(model.size).fill(UNCLAIMED);
  const rivals: number[][] = [];
  claims.forEach((row, node) => {
    if (row < 0 || owners[row] === DISPUTED) return;
    if (owners[row] >= 0) rivals.push([owners[row], node]);
    owners[row] = owners[row] >= 0 ? DISPUTED : node;
  });
  if (rivals.length > 0) settleDisputes(model, graph, types, claims, owners, rivals);
  return claims.map((row, node) => (row >= 0 && owners[row] === node ? row : -1));
}

import { arcSources } from "./arcs.ts";
import { type Arcs, assemble, type Rows } from "./assemble.ts";

export type { Arcs, Rows };

/** The type of each node, as an index into `names`. */
export interface NodeTypes {
  names: string[];
  of: Uint16Array;
}

/**
 * A graph without its ids: plain data that can be posted to a job. Rows are sorted and hold no repeats.
 * An undirected edge stands in both its rows; a self loop stands once.
 */
export interface Csr extends Rows {
  nodeCount: number;
  directed: boolean;
  types: NodeTypes | null;
}

/** The transpose, whose rows come out sorted. */
export function transpose({ offsets, targets, weights, times }: Rows, columnCount: number = offsets.length - 1): Rows {
  const out: Rows = {
    offsets: new Uint32Array(columnCount + 1),
    targets: new Uint32Array(targets.length),
    weights: weights && new Float32Array(targets.length),
    ...(times && { times: new Float64Array(targets.length) }),
  };
  for (let arc = 0; arc < targets.length; arc++) out.offsets[targets[arc] + 1]++;
  for (let column = 0; column < columnCount; column++) out.offsets[column + 1] += out.offsets[column];
  const next = out.offsets.slice();
  for (let row = 0; row + 1 < offsets.length; row++) {
    for (let arc = offsets[row]; arc < offsets[row + 1]; arc++) {
      const place = next[targets[arc]]++;
      out.targets[place] = row;
      if (weights && out.weights) out.weights[place] = weights[arc];
      if (times && out.times) out.times[place] = times[arc];
    }
  }
  return out;
}

/** A graph of `arcs`. Repeats in one direction add their weights. */
export function csrFromArcs(nodeCount: number, arcs: Arcs, directed: boolean): Csr {
  const { rows } = assemble(nodeCount, [arcs], directed, arcs.weights !== null);
  return { ...rows, nodeCount, directed, types: null };
}

/** The same graph with direction dropped. An edge takes the larger weight and the later time of its two directions. */
export function undirected(graph: Csr): Csr {
  if (!graph.directed) return graph;
  const { nodeCount, targets, weights, times, types } = graph;
  return { ...csrFromArcs(nodeCount, { sources: arcSources(graph), targets, weights, times }, false), types };
}

/** Where `target` stands in the row of `source`, or -1. */
export function findArc({ offsets, targets }: Rows, source: number, target: number): number {
  let low = offsets[source];
  let high = offsets[source + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (targets[middle] === target) return middle;
    if (targets[middle] < target) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** The total weight of each row. */
export function rowSums({ offsets, weights }: Rows): Float64Array {
  const sums = new Float64Array(offsets.length - 1);
  for (let row = 0; row < sums.length; row++) {
    if (!weights) sums[row] = offsets[row + 1] - offsets[row];
    else for (let arc = offsets[row]; arc < offsets[row + 1]; arc++) sums[row] += weights[arc];
  }
  return sums;
}

/** How many arcs start or end at each node, whatever their weight. */
export function degreesOf({ nodeCount, offsets, targets, directed }: Csr): Uint32Array {
  const degrees = new Uint32Array(nodeCount).map((_, node) => offsets[node + 1] - offsets[node]);
  if (directed) for (let arc = 0; arc < targets.length; arc++) degrees[targets[arc]]++;
  return degrees;
}

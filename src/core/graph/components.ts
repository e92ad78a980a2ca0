import { range } from "../arrays.ts";
import type { Csr } from "./csr.ts";

/** Union-find over the numbers below `size`. */
export class DisjointSets {
  private readonly parents: Uint32Array;

  constructor(size: number) {
    this.parents = range(size);
  }

  /** The smallest member of the set of `item`. */
  find(item: number): number {
    const { parents } = this;
    let at = item;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Joins two sets, and says whether they were apart. */
  join(a: number, b: number): boolean {
    const rootA = this.find(a);
    const rootB = this.find(b);
    if (rootA === rootB) return false;
    this.parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    return true;
  }
}

export interface Components {
  /** The component of each node, numbered by first node. */
  of: Uint32Array;
  sizes: number[];
}

/** So many arcs of each node already join most of the largest component (Sutton, Ben-Nun and Barak 2018). */
const FIRST_ARCS = 2;

/** Connected components, ignoring direction. */
export function components({ nodeCount, offsets, targets, directed }: Csr): Components {
  const sets = new DisjointSets(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    const end = Math.min(offsets[node + 1], offsets[node] + FIRST_ARCS);
    for (let arc = offsets[node]; arc < end; arc++) sets.join(node, targets[arc]);
  }
  // An undirected edge stands in both its rows, so the rows of one set can be skipped. An arc's end is likely in the largest.
  const skipped = targets[targets.length >> 1];
  for (let node = 0; node < nodeCount; node++) {
    if (offsets[node + 1] - offsets[node] <= FIRST_ARCS) continue;
    if (!directed && sets.find(node) === sets.find(skipped)) continue;
    for (let arc = offsets[node] + FIRST_ARCS; arc < offsets[node + 1]; arc++) sets.join(node, targets[arc]);
  }
  const of = new Uint32Array(nodeCount);
  const sizes: number[] = [];
  for (let node = 0; node < nodeCount; node++) {
    const root = sets.find(node);
    of[node] = root === node ? sizes.push(0) - 1 : of[root];
    sizes[of[node]]++;
  }
  return { of, sizes };
}

/** The graph of the nodes that `isKept`, which must be whole components, and their numbers in `graph`. */
export function keepComponents(graph: Csr, isKept: (node: number) => boolean): { kept: Csr; nodes: Uint32Array } {
  const nodes = range(graph.nodeCount).filter(isKept);
  if (nodes.length === graph.nodeCount) return { kept: graph, nodes };
  const numbers = new Uint32Array(graph.nodeCount);
  const offsets = new Uint32Array(nodes.length + 1);
  for (const [index, node] of nodes.entries()) {
    numbers[node] = index;
    offsets[index + 1] = offsets[index] + graph.offsets[node + 1] - graph.offsets[node];
  }
  const isInside = (_: number, arc: number): boolean => isKept(graph.targets[arc]);
  const targets = graph.targets.filter(isInside).map((node) => numbers[node]);
  const weights = graph.weights?.filter(isInside) ?? null;
  const timed = graph.times && { times: graph.times.filter(isInside) };
  const types = graph.types && { ...graph.types, of: graph.types.of.filter((_, node) => isKept(node)) };
  return { kept: { ...graph, nodeCount: nodes.length, offsets, targets, weights, ...timed, types }, nodes };
}

// HARP's hybrid coarsening: star collapsing, which keeps second-order proximity, then edge collapsing, which keeps first.

import { range } from "../../../core/arrays.ts";
import { type Csr, csrFromArcs, undirected } from "../../../core/graph/csr.ts";
import { linkedCount } from "../../../core/graph/edgeless.ts";
import type { Random } from "../../../core/random.ts";

export interface Coarsening {
  /** The weights between two groups add up, and edges inside a group vanish. */
  graph: Csr;
  /** The coarse node of each fine node. Groups are numbered by first member, so `parents[node] <= node`. */
  parents: Uint32Array;
}

/** Each node's partner in a matching, which is itself if it has none. */
type Partners = Uint32Array;

/** A graph with no more linked nodes than this is coarse enough. */
const COARSEST = 100;
/** A level must have at most this share of the linked nodes of the last, so that all levels together stay linear. */
const LEAST_SHRINKING = 0.8;

/** Pairs up nodes that have the same neighbours, such as the leaves of a hub. */
export function starPartners({ nodeCount, offsets, targets }: Csr): Partners {
  const partners = range(nodeCount);
  const rowOf = (node: number): Uint32Array => targets.subarray(offsets[node], offsets[node + 1]);
  const waiting = new Map<number, number>();
  for (let node = 0; node < nodeCount; node++) {
    const row = rowOf(node);
    if (row.length === 0) continue;
    let hash = 0;
    for (let i = 0; i < row.length; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ (row[i] + 1), 0x9e3779b1);
    const other = waiting.get(hash);
    if (other === undefined) waiting.set(hash, node);
    else if (rowOf(other).length === row.length && rowOf(other).every((target, i) => target === row[i])) {
      [partners[node], partners[other]] = [other, node];
      waiting.delete(hash);
    }
  }
  return partners;
}

/** A maximal matching. In random order, each node takes the free neighbour that is most tightly tied to it. */
export function edgePartners({ nodeCount, offsets, targets, weights }: Csr, random: Random): Partners {
  const partners = range(nodeCount);
  for (const node of random.permutation(nodeCount)) {
    if (partners[node] !== node) continue;
    let [best, tightest] = [node, 0];
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      const other = targets[arc];
      // Sparing the hubs leaves more to match, and keeps communities apart for longer.
      const tie = (weights ? weights[arc] : 1) / (offsets[other + 1] - offsets[other]);
      if (tie > tightest && other !== node && partners[other] === other) [best, tightest] = [other, tie];
    }
    [partners[node], partners[best]] = [best, node];
  }
  return partners;
}

function collapse({ nodeCount, offsets, targets, weights, directed }: Csr, partners: Partners): Coarsening {
  const parents = new Uint32Array(nodeCount);
  let groups = 0;
  for (let node = 0; node < nodeCount; node++)
    parents[node] = partners[node] < node ? parents[partners[node]] : groups++;
  const [from, to, sums] = [
    new Uint32Array(targets.length),
    new Uint32Array(targets.length),
    new Float32Array(targets.length),
  ];
  let count = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      from[count] = parents[node];
      to[count] = parents[targets[arc]];
      sums[count] = weights ? weights[arc] : 1;
      if (from[count] !== to[count] && sums[count] > 0) count++;
    }
  }
  const arcs = { sources: from.subarray(0, count), targets: to.subarray(0, count), weights: sums.subarray(0, count) };
  // An undirected graph already lists both directions.
  return { graph: { ...csrFromArcs(groups, arcs, true), directed }, parents };
}

/** One level: up to four nodes become one. */
export function coarsen(graph: Csr, random: Random): Coarsening {
  const stars = collapse(graph, starPartners(undirected(graph)));
  const edges = collapse(stars.graph, edgePartners(undirected(stars.graph), random));
  return { graph: edges.graph, parents: stars.parents.map((star) => edges.parents[star]) };
}

/** Ever coarser versions of `graph`, finest first. A small graph has none. */
export function hierarchy(graph: Csr, random: Random): Coarsening[] {
  const levels: Coarsening[] = [];
  for (let linked = linkedCount(graph); linked > COARSEST; ) {
    const level = coarsen(levels.at(-1)?.graph ?? graph, random);
    const left = linkedCount(level.graph);
    if (left === 0 || left > LEAST_SHRINKING * linked) break;
    levels.push(level);
    linked = left;
  }
  return levels;
}

// Disjoint groups of nodes, and the graph in which each group is one node.
import { range } from "../../core/arrays.ts";
import { type Rows, rowSums, transpose } from "../../core/graph/csr.ts";

/** The group of each node. Groups are numbered from 0, and none is empty. */
export interface Partition {
  of: Uint32Array;
  count: number;
}

/** For each group: its nodes, the sum of their degrees, and the edges among them. */
export interface Totals {
  sizes: Float64Array;
  volumes: Float64Array;
  inner: Float64Array;
}

/** It is an object, as V8 inlines the methods of two classes into one loop, and not two closures. */
export interface Objective {
  /** What a group with these totals is worth, in nats. */
  score(size: number, volume: number, inner: number): number;
}

/** A graph whose nodes stand for groups of the original's nodes. Weights count edges, and rows are not sorted. */
export interface Level extends Rows, Totals {}

/** A graph as a level in which each node is its own group. */
export function firstLevel(graph: Rows): Level {
  const volumes = rowSums(graph);
  return { ...graph, volumes, sizes: volumes.map(() => 1), inner: new Float64Array(volumes.length) };
}

/** Numbers the groups in the order of their first nodes. Every label is below the number of nodes. */
export function toPartition(labels: Uint32Array): Partition {
  const numbers = new Int32Array(labels.length).fill(-1);
  let count = 0;
  const of = labels.map((label) => {
    if (numbers[label] < 0) numbers[label] = count++;
    return numbers[label];
  });
  return { of, count };
}

export function oneGroup(size: number): Partition {
  return { of: new Uint32Array(size), count: 1 };
}

/** The partition of the nodes that follows from a partition of their groups. */
export function regroup({ of }: Partition, ofGroups: Partition): Partition {
  return { of: of.map((group) => ofGroups.of[group]), count: ofGroups.count };
}

/** Row g lists the nodes of group g, in order. */
export function nodesByGroup({ of, count }: Partition): Rows {
  const offsets = range(of.length + 1);
  return transpose({ offsets, targets: of, weights: null }, count);
}

/** Adds up the weight of some nodes' edges by the group at the other end. */
export class EdgesByGroup {
  readonly weights: Float64Array;
  /** The first `count` are the groups that have a weight. */
  readonly groups: Uint32Array;
  count = 0;

  constructor(groupCount: number) {
    this.weights = new Float64Array(groupCount);
    this.groups = new Uint32Array(groupCount + 1);
  }

  /** Whether a group is new cannot be predicted, so this does not branch on it. */
  add({ offsets, targets, weights }: Rows, node: number, groupOf: Uint32Array): void {
    const { weights: sums, groups } = this;
    let { count } = this;
    for (let arc = offsets[node], end = offsets[node + 1]; arc < end; arc++) {
      const group = groupOf[targets[arc]];
      const before = sums[group];
      groups[count] = group;
      count += Number(before === 0);
      sums[group] = before + (weights ? weights[arc] : 1);
    }
    this.count = count;
  }

  clear(): void {
    while (this.count > 0) this.weights[this.groups[--this.count]] = 0;
  }
}

/** The graph of the groups. */
export function contract(level: Level, partition: Partition): Level {
  const { of, count } = partition;
  const members = nodesByGroup(partition);
  const [sizes, volumes, inner] = [0, 0, 0].map(() => new Float64Array(count));
  const room = Math.min(level.targets.length, count * count);
  const [offsets, targets, weights] = [new Uint32Array(count + 1), new Uint32Array(room), new Float32Array(room)];
  const edgesTo = new EdgesByGroup(count);
  let arcs = 0;
  for (let group = 0; group < count; group++) {
    for (let at = members.offsets[group]; at < members.offsets[group + 1]; at++) {
      const node = members.targets[at];
      sizes[group] += level.sizes[node];
      volumes[group] += level.volumes[node];
      inner[group] += level.inner[node];
      edgesTo.add(level, node, of);
    }
    inner[group] += edgesTo.weights[group] / 2;
    for (let i = 0; i < edgesTo.count; i++) {
      if (edgesTo.groups[i] === group) continue;
      targets[arcs] = edgesTo.groups[i];
      weights[arcs++] = edgesTo.weights[edgesTo.groups[i]];
    }
    edgesTo.clear();
    offsets[group + 1] = arcs;
  }
  return { offsets, targets: targets.subarray(0, arcs), weights: weights.subarray(0, arcs), sizes, volumes, inner };
}

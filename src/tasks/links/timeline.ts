// A graph in kernel memory that can be read as it stood at any moment: each node's edges stand oldest first.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { countByKey, lowerBound, orderByKey } from "../../core/arrays.ts";
import { arcSources, withoutSelfLoops } from "../../core/graph/arcs.ts";
import type { Csr } from "../../core/graph/csr.ts";

/** A cut that hides nothing. */
export const NO_CUT = 2 ** 32 - 1;
/** The most neighbours of a basket that are followed, as for any hub. */
const BASKET_ROOM = 512;
/** Stands for a weight of 0, which kernels divide by. */
const LEAST_WEIGHT = 2 ** -100;

/** For each time, how many of the times are earlier. */
function rankTimes(times: Float64Array): Uint32Array {
  const sorted = times.slice().sort();
  const ranks = new Uint32Array(times.length);
  for (let i = 0; i < times.length; i++) ranks[i] = lowerBound(sorted, times[i]);
  return ranks;
}

/**
 * A row has an entry for every edge at its node, or for every arc into or out of it. Time is told by a clock that counts
 * edges: an entry's clock is the number of arcs that are older. So the unit of time, and pauses, do not matter.
 */
export class Timeline {
  readonly runtime: Runtime;
  /** Without self loops. */
  readonly graph: Csr;
  readonly unit: Matrix | null;
  readonly offsets: Uint32Array;
  readonly targets: Uint32Array;
  readonly clocks: Uint32Array | null;
  /** 1 for an arc out of the row's node. Null without direction. */
  readonly outgoing: Uint8Array | null;
  /** The clock after the last edge. */
  readonly present: number;
  /** The kernels' `Timeline`. */
  readonly fields: Uint32Array;
  private readonly arrivals: Uint32Array | null;
  private readonly weights: Float32Array | null;

  /**
   * `vectors` holds the nodes' vectors, scaled to length 1. With times they are not used: they were learnt from edges that
   * some cuts hide.
   */
  constructor(given: Csr, vectors: Matrix) {
    const { runtime } = vectors;
    const graph = withoutSelfLoops(given);
    const unit = graph.times ? null : vectors;
    [this.runtime, this.graph, this.unit] = [runtime, graph, unit];
    const { nodeCount, directed, times, weights, types } = graph;
    const arcs = graph.targets.length;
    const room = (directed ? 2 : 1) * arcs + BASKET_ROOM;
    // One more row, after the last node's, holds a basket.
    this.offsets = runtime.alloc(Uint32Array, nodeCount + 2);
    this.targets = runtime.alloc(Uint32Array, room);
    this.clocks = times ? runtime.alloc(Uint32Array, room) : null;
    this.outgoing = directed ? runtime.alloc(Uint8Array, room).fill(1) : null;
    this.arrivals = directed ? runtime.alloc(Uint32Array, room) : null;
    this.weights = weights && runtime.alloc(Float32Array, room).fill(1);
    this.present = arcs;
    this.fillRows();
    const meanLogWeights = weights && runtime.alloc(Float32Array, room);
    if (directed || weights) this.fillRunningTotals(meanLogWeights);
    const typeOf = runtime.copy(types?.of ?? new Uint16Array(nodeCount));
    const arrays = [this.offsets, this.targets, this.clocks, this.arrivals, this.outgoing, this.weights];
    const addresses = [...arrays, meanLogWeights, typeOf, unit?.data].map((array) => array?.byteOffset ?? 0);
    this.fields = runtime.copy(Uint32Array.of(...addresses, unit?.stride ?? 0, nodeCount, this.present));
  }

  /** Where the entries of `node` that are older than `cut` end. */
  end(node: number, cut: number): number {
    const { offsets, clocks } = this;
    const [low, high] = [offsets[node], offsets[node + 1]];
    if (!clocks || cut >= this.present) return high;
    return lowerBound(clocks, cut, low, high);
  }

  /** For each node, how many edges or arcs led to it before `cut`. */
  popularity(cut: number): Uint32Array {
    const { offsets, arrivals } = this;
    const counts = new Uint32Array(this.graph.nodeCount);
    for (let node = 0; node < counts.length; node++) {
      const end = this.end(node, cut);
      if (end > offsets[node]) counts[node] = arrivals ? arrivals[end - 1] : end - offsets[node];
    }
    return counts;
  }

  /** Makes a source that has just linked to `nodes`, in their order, and returns its number. No edge leads back to it. */
  setBasket(nodes: Uint32Array): number {
    const { offsets, clocks, present } = this;
    const basket = this.graph.nodeCount;
    const kept = nodes.filter((node) => offsets[node + 1] > offsets[node]).subarray(-BASKET_ROOM);
    this.targets.set(kept, offsets[basket]);
    clocks?.set(
      kept.map((_, i) => Math.max(0, present - kept.length + i)),
      offsets[basket],
    );
    offsets[basket + 1] = offsets[basket] + kept.length;
    return basket;
  }

  private fillRows(): void {
    const { graph, offsets, targets, clocks, outgoing, weights } = this;
    const { nodeCount, times } = graph;
    offsets.set(graph.offsets);
    if (outgoing) {
      const arriving = countByKey(graph.targets, nodeCount);
      for (let node = 0, before = 0; node < nodeCount; node++) {
        before += arriving[node];
        offsets[node + 1] += before;
      }
    }
    offsets[nodeCount + 1] = offsets[nodeCount];
    const sources = arcSources(graph);
    const ranks = times && rankTimes(times);
    const order = ranks && orderByKey(ranks, ranks.length);
    const next = offsets.slice();
    const add = (row: number, other: number, arc: number): number => {
      const entry = next[row]++;
      targets[entry] = other;
      if (clocks && ranks) clocks[entry] = ranks[arc];
      if (weights && graph.weights) weights[entry] = Math.max(graph.weights[arc], LEAST_WEIGHT);
      return entry;
    };
    for (let i = 0; i < sources.length; i++) {
      const arc = order ? order[i] : i;
      add(sources[arc], graph.targets[arc], arc);
      if (outgoing) outgoing[add(graph.targets[arc], sources[arc], arc)] = 0;
    }
  }

  private fillRunningTotals(meanLogWeights: Float32Array | null): void {
    const { offsets, outgoing, arrivals, weights } = this;
    for (let node = 0; node < this.graph.nodeCount; node++) {
      for (let entry = offsets[node], arrived = 0, logs = 0, weighed = 0; entry < offsets[node + 1]; entry++) {
        arrived += outgoing ? 1 - outgoing[entry] : 0;
        if (weights && weights[entry] > LEAST_WEIGHT) [logs, weighed] = [logs + Math.log(weights[entry]), weighed + 1];
        if (arrivals) arrivals[entry] = arrived;
        if (meanLogWeights) meanLogWeights[entry] = logs / (weighed || 1);
      }
    }
  }
}

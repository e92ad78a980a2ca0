import { loadRows } from "../../compute/linalg/products.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { range } from "../../core/arrays.ts";
import { filterArcs } from "../../core/graph/arcs.ts";
import type { Csr, Rows } from "../../core/graph/csr.ts";
import { integer, real, type Settings } from "../../core/options.ts";
import { Random } from "../../core/random.ts";
import { MAX_WALK_LENGTH, type WalkSource } from "./block.ts";

export const walkOptions = {
  numWalks: integer(1, 1_000_000, 80, "walks that start at each node"),
  walkLength: integer(1, MAX_WALK_LENGTH, 10, "nodes in each walk"),
};

export const biasOptions = {
  p: real(1e-9, 1e9, 1, "return parameter: above 1, walks seldom step back"),
  q: real(1e-9, 1e9, 1, "in-out parameter: above 1, walks stay close; below 1, they move away"),
};

export type WalkSettings = Settings<typeof walkOptions> & Partial<Settings<typeof biasOptions>>;

/** Walks per chunk: enough for their cache misses to overlap. */
const WALK_GRAIN = 64;

export function withoutZeroWeights(rows: Rows): Rows {
  return rows.weights?.includes(0) ? filterArcs(rows, (_source, _target, weight) => weight > 0) : rows;
}

/** The alias tables of weighted rows in kernel memory, whose weights become shares of their row. */
export function aliasTables(runtime: Runtime, offsets: Uint32Array, weights: Float32Array): Uint32Array {
  const aliases = runtime.alloc(Uint32Array, 2 * weights.length);
  runtime.parallel("aliasRows", offsets.length - 1, 1024, offsets, weights, aliases);
  return aliases;
}

/**
 * The walks of DeepWalk or, with p and q, of node2vec (Grover and Leskovec 2016): after t → v, the step to x has
 * its weight times 1/p if x is t, 1 if there is an arc t → x, and 1/q otherwise. A walk stops at a dead end.
 * Walks start from each of `origins` (default: every node) in a shuffled order, `numWalks` times over.
 */
export function randomWalks(
  runtime: Runtime,
  graph: Csr,
  { numWalks, walkLength, p = 1, q = 1 }: WalkSettings,
  seed: number,
  origins: Uint32Array = range(graph.nodeCount),
): WalkSource {
  const { offsets, targets, weights } = loadRows(runtime, withoutZeroWeights(graph));
  const walker = runtime.alloc(Uint8Array, runtime.call("walkerBytes"));
  const aliases = weights && aliasTables(runtime, offsets, weights);
  runtime.call("setWalker", walker, offsets, targets, weights, aliases, graph.directed, p, q);
  const order = new Random(seed).shuffle(runtime.copy(origins));
  return {
    count: numWalks * order.length,
    longest: walkLength,
    fill(block, first, end) {
      block.reserve(end - first, walkLength);
      const { count, nodes, ends } = block;
      runtime.parallel(
        "fillWalks",
        count,
        WALK_GRAIN,
        walker,
        order,
        order.length,
        first,
        walkLength,
        seed,
        nodes,
        ends,
      );
    },
  };
}

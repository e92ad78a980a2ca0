// A graph in kernel memory, to measure how the two nodes of a pair are joined.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { loadRows } from "../../compute/linalg/products.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import type { Scratch } from "../../compute/runtime/scratch.ts";
import { withoutLoopsOrWeights } from "../../core/graph/arcs.ts";
import { type Csr, type Rows, transpose, undirected } from "../../core/graph/csr.ts";
import type { Pairs } from "../../learn/pair-features.ts";

/**
 * Where each measure stands in a pair's row. The resource allocation of a path is the product of 1 ÷ degree over its inner nodes;
 * `allocation` sums it over the shortest paths, and is 0 if none was found. Four counts start at `directedShared`.
 */
export const MEASURES = {
  distance: 0,
  allocation: 1,
  shared: 2,
  threeStepAllocation: 3,
  directedShared: 4,
  cosine: 8,
  width: 9,
} as const;

/** The kernels work on three `Spread`s at a time, each with a header of this size. */
const SPREADS = 3;
const SPREAD_BYTES = 16;

export class Neighbourhoods {
  /** Without direction, weights or self loops. */
  readonly joined: Rows;
  readonly outward: Rows;
  /** Null unless the graph is directed. */
  readonly inward: Rows | null;
  private readonly network: Uint32Array;
  private readonly spreads: [masses: Scratch, lists: Scratch];
  readonly runtime: Runtime;

  /** `unit` holds the nodes' vectors, scaled to length 1. */
  constructor(
    readonly graph: Csr,
    private readonly unit: Matrix,
  ) {
    const { runtime } = unit;
    this.runtime = runtime;
    const { nodeCount, directed } = graph;
    const arcs = { ...graph, weights: null, times: undefined };
    this.joined = loadRows(runtime, withoutLoopsOrWeights(undirected(arcs)));
    this.outward = directed ? loadRows(runtime, withoutLoopsOrWeights(arcs)) : this.joined;
    this.inward = directed ? loadRows(runtime, transpose(this.outward)) : null;
    const { joined, outward, inward } = this;
    const shares = runtime.alloc(Float32Array, nodeCount);
    for (let node = 0; node < nodeCount; node++) shares[node] = 1 / (joined.offsets[node + 1] - joined.offsets[node]);
    const arrayBytes = 4 * (nodeCount + 8);
    const fields = [joined.offsets, joined.targets, shares, outward.offsets, outward.targets];
    const addresses = [...fields, inward?.offsets, inward?.targets].map((array) => array?.byteOffset ?? 0);
    this.network = runtime.copy(Uint32Array.of(...addresses, arrayBytes));
    this.spreads = [
      runtime.scratch(SPREADS * arrayBytes, { zeroed: true }),
      runtime.scratch(SPREADS * (SPREAD_BYTES + arrayBytes)),
    ];
  }

  /** A row of MEASURES for each pair, in kernel memory. It is fastest when the pairs of a source stand together. */
  measure({ sources, targets }: Pairs): Float32Array {
    const { runtime, network, spreads, unit } = this;
    const out = runtime.alloc(Float32Array, sources.length * MEASURES.width);
    const [from, to] = [runtime.copy(sources), runtime.copy(targets)];
    runtime.parallel("measurePairs", sources.length, 256, network, ...spreads, unit.data, unit.stride, from, to, out);
    return out;
  }
}

// A truncated factorisation gives each of its columns to one component. So a component that wins none is left at zero,
// and a crowd of small, dense ones can win them all. Such components get their vectors by propagation instead: random
// rows, averaged over their edges. Neighbours come out alike, and separate components nearly orthogonal.

import { Matrix } from "../../../compute/linalg/matrix.ts";
import { putRows } from "../../../compute/linalg/row-source.ts";
import { filterArcs } from "../../../core/graph/arcs.ts";
import { components, keepComponents } from "../../../core/graph/components.ts";
import type { Csr } from "../../../core/graph/csr.ts";
import { SMALL_RATIO } from "../../propagation/core.ts";
import { smoothRows } from "../../propagation/diffuse.ts";

/** Enough to make a component of ten nodes nearly one point, and few enough to leave a larger one its groups. */
const ROUNDS = 8;
/** A component has a column to itself, or its worth in shares of several, or nearly nothing: this lies between. */
const LEAST_COLUMNS = 0.5;
/** Their length beside the median covered row. At 1 they mislead a classifier: NetMF on CiteSeer loses 0.015. */
const LENGTH_SHARE = 0.2;

/**
 * The graph without the edges of its fragments: components too small for their share of the nodes to earn them one of
 * `columns`. The largest `kept` fragments stay, to compete for columns. By default that leaves half the columns to the
 * rest: NetMF on CiteSeer loses 0.03 of Micro-F1 if none stay, and HOPE on Cora with 100 cliques loses 0.23 if all do.
 */
export function withoutFragments(graph: Csr, columns: number, kept: number = columns >> 1): Csr {
  const { of, sizes } = components(graph);
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  const linked = sizes.reduce((sum, size) => sum + (size > 1 ? size : 0), 0);
  const least = Math.min(largest / SMALL_RATIO, linked / columns);
  const fragments = [...sizes.keys()].filter((component) => sizes[component] > 1 && sizes[component] < least);
  if (fragments.length <= kept) return graph;
  const isDropped = new Uint8Array(sizes.length);
  for (const component of fragments.sort((a, b) => sizes[b] - sizes[a]).slice(kept)) isDropped[component] = 1;
  return filterArcs(graph, (source) => !isDropped[of[source]]);
}

/**
 * Gives rows to the components that the columns of `factor` do not cover, in place. Returns the share of the usual
 * length that each row should keep, for a caller that goes on to normalise them.
 */
export function placeUncovered(factor: Matrix, graph: Csr, seed: number): Float32Array {
  const { runtime, rows, columns, stride, data } = factor;
  const { of, sizes } = components(graph);
  const shares = new Float32Array(rows).fill(1);
  if (sizes.filter((size) => size > 1).length < 2) return shares;
  const inverses = factor.columnLengths().map((length) => (length > 0 ? 1 / length : 0));
  const held = new Float64Array(sizes.length);
  for (let node = 0; node < rows; node++) {
    for (let j = 0; j < columns; j++) held[of[node]] += (data[node * stride + j] * inverses[j]) ** 2;
  }
  const isCovered = (node: number): boolean => held[of[node]] >= LEAST_COLUMNS;
  const { kept, nodes } = keepComponents(graph, (node) => !isCovered(node) && sizes[of[node]] > 1);
  if (nodes.length === 0) return shares;
  const lengths = factor
    .rowLengths()
    .filter((length, node) => length > 0 && isCovered(node))
    .sort();
  runtime.scoped(() => {
    const placed = new Matrix(runtime, nodes.length, columns).randomise(1, seed);
    smoothRows(placed, kept, ROUNDS);
    placed.normaliseRows(LENGTH_SHARE * (lengths[lengths.length >> 1] ?? 1));
    putRows(factor, nodes, placed);
  });
  for (const node of nodes) shares[node] = LENGTH_SHARE;
  return shares;
}

// Whether linked nodes have alike features, measured on a sample of the edges.
import type { Matrix } from "../../compute/linalg/matrix.ts";
import { cross } from "../../compute/linalg/products.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { type Csr, rowSums } from "../../core/graph/csr.ts";
import { Random } from "../../core/random.ts";
import type { Features } from "./encode.ts";

/** Sorted by source. */
export interface LinkedPairs {
  sources: Uint32Array;
  targets: Uint32Array;
  weights: Float32Array;
}

/** Enough to measure a correlation to within 0.005. */
const SAMPLED_ARCS = 100_000;
/** In standard errors. Unrelated features reached 2.5 on the graphs tried. The second is for one of a thousand tests. */
const [SIGNIFICANT, SIGNIFICANT_OF_MANY] = [3.5, 4.5];
/** A smaller correlation is of no use, however sure. */
const LEAST_CORRELATION = 0.03;

/**
 * Linked nodes that both have features. A pair counts less the higher its ends' degrees are. Where a neighbour has no features or
 * another type, one of its own neighbours stands in, so that items are compared through their users.
 */
export function samplePairs(graph: Csr, known: Uint8Array): LinkedPairs {
  const { offsets, targets, weights, types } = graph;
  const roots = rowSums(graph).map(Math.sqrt);
  const random = new Random(0);
  const arePeers = (node: number, other: number): boolean => known[other] === 1 && types?.of[node] === types?.of[other];
  const anyNeighbour = (node: number): number =>
    targets[offsets[node] + Math.floor(random.uniform() * (offsets[node + 1] - offsets[node]))];
  const [from, to, shares]: number[][] = [[], [], []];
  const arcCount = known.reduce((sum, flag, node) => sum + flag * (offsets[node + 1] - offsets[node]), 0);
  for (let node = 0; node < known.length; node++) {
    for (let arc = offsets[node]; known[node] && arc < offsets[node + 1]; arc++) {
      if (random.uniform() * arcCount > SAMPLED_ARCS) continue;
      const next = targets[arc];
      const other = arePeers(node, next) ? next : anyNeighbour(next);
      if (other === node || (other === next && other > node) || !arePeers(node, other)) continue;
      from.push(node);
      to.push(other);
      shares.push((weights?.[arc] ?? 1) / (roots[node] * roots[next]));
    }
  }
  return { sources: Uint32Array.from(from), targets: Uint32Array.from(to), weights: Float32Array.from(shares) };
}

function dot({ dense, denseColumns, sparse }: Features, node: number, vector: Float64Array): number {
  const { offsets, targets, weights } = sparse;
  let sum = 0;
  for (let j = 0, at = node * denseColumns; j < denseColumns; j++) sum += dense[at + j] * vector[j];
  for (let at = offsets[node]; at < offsets[node + 1]; at++) sum += weights[at] * vector[denseColumns + targets[at]];
  return sum;
}

/** Whether the covariance of linked nodes, summed over all features, is further above 0 than chance could explain. */
export function areAlike(features: Features, means: Float64Array, pairs: LinkedPairs): boolean {
  const { dense, denseColumns, sparse } = features;
  const meanSquare = means.reduce((sum, mean) => sum + mean * mean, 0);
  const own = new Float64Array(means.length);
  let [sum, squares] = [0, 0];
  pairs.sources.forEach((node, pair) => {
    const [other, start, end] = [pairs.targets[pair], sparse.offsets[node], sparse.offsets[node + 1]];
    for (let j = 0; j < denseColumns; j++) own[j] = dense[node * denseColumns + j];
    for (let at = start; at < end; at++) own[denseColumns + sparse.targets[at]] = sparse.weights[at];
    const covariance =
      dot(features, other, own) - dot(features, node, means) - dot(features, other, means) + meanSquare;
    for (let at = start; at < end; at++) own[denseColumns + sparse.targets[at]] = 0;
    sum += pairs.weights[pair] * covariance;
    squares += (pairs.weights[pair] * covariance) ** 2;
  });
  return sum > SIGNIFICANT * Math.sqrt(squares);
}

export interface Correlations {
  /** Of each component with the same one of a neighbour, or 0 if chance could explain it. */
  own: number[];
  /** Whether a neighbour's value of the component says anything of a node, through that component or another. */
  isTelling: boolean[];
}

/** `scores` has a row for each node, and columns of mean 0 and variance 1. */
export function correlate(scores: Matrix, { sources, targets, weights }: LinkedPairs): Correlations {
  const { runtime, columns } = scores;
  if (sources.length === 0) return { own: new Array(columns).fill(0), isTelling: new Array(columns).fill(false) };
  const sums = runtime.scoped(() =>
    cross(pickRows(scores, sources).scaleRows(weights), pickRows(scores, targets)).toArray(),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const error = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0)) / total;
  const between = (i: number, j: number): number => (sums[i * columns + j] + sums[j * columns + i]) / 2 / total;
  const exceeds = (value: number, errors: number): boolean =>
    Math.abs(value) > Math.max(LEAST_CORRELATION, errors * error);
  const own = Array.from({ length: columns }, (_, i) => (exceeds(between(i, i), SIGNIFICANT) ? between(i, i) : 0));
  const isTelling = own.map(
    (value, i) => value !== 0 || own.some((_, j) => exceeds(between(i, j), SIGNIFICANT_OF_MANY)),
  );
  return { own, isTelling };
}

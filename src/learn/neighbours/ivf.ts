// The approximate search: an inverted file (IVF). Each row belongs to the cell of its nearest k-means centre, and a
// query scans only the cells near it.

import { Matrix } from "../../compute/linalg/matrix.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { refineClusters } from "../clustering/k-means.ts";
import { type Effort, type Metric, NeighbourIndex } from "./neighbour-index.ts";

export interface Ivf {
  index: NeighbourIndex;
  centres: Float32Array;
  /** The cell of every row, in the index or not. */
  cellOf: Uint32Array;
}

export interface Tuning {
  effort: Effort;
  /** As measured on the sample. */
  recall: number;
  /**
   * For dot products: the k-th scores, over the query's length, that only `FAR_SHARES` of the sample fell below. The
   * recall says little of a query that lies as far from its results, and cells guide such a query poorly.
   */
  lowScores: number[];
}

export const EXACT: Tuning = { effort: {}, recall: 1, lowScores: [] };

/** Up to this many rows, cells save too little to be worth any miss: a query takes about 15 µs at 128 dimensions. */
export const EXACT_ROWS = 4096;
/** Cells for each √rows. On com-dblp, half as many lowered recall at equal cost, and twice as many doubled the build. */
const CELLS_PER_ROOT = 2;
/** Twice the sample and 6 iterations gave no better recall there. */
const [SAMPLE_ROWS_PER_CELL, ITERATIONS] = [24, 4];
/** Enough queries to measure a recall of 0.98 within about 0.004. */
const RECALL_QUERIES = 1000;
/** Searching the first share exactly adds about a tenth to the mean query on com-dblp, as does widening the second. */
const FAR_SHARES = [0.003, 0.03];
/** The budgets that `tuneEffort` tries. Steps of a quarter waste an eighth of the search on average. */
const [FIRST_BUDGET, BUDGET_STEP] = [1000, 1.25];
/** The budget at which `effortFor` has a reach of 2, which misses nothing. */
const FULL_REACH_BUDGET = 600_000;
/** Cells must meet the recall within this share of the rows: they take twice as long to scan a row as an exact search. */
const MOST_SCANNED = 0.5;

/** The rows that can be a result, and have any. */
function indexableRows(points: Matrix, metric: Metric, among: Uint32Array = range(points.rows)): Uint32Array {
  const lengths = points.rowLengths();
  return metric === "euclidean" ? among : among.filter((row) => lengths[row] > 0);
}

function sampleOf(rows: Uint32Array, count: number, random: Random): Uint32Array {
  return random.shuffle(rows.slice()).subarray(0, count);
}

/** Rough k-means centres of `rows`. For dot products they are directions, which makes cells more even. */
function findCentres(points: Matrix, metric: Metric, rows: Uint32Array, random: Random): Float32Array {
  const { runtime, columns } = points;
  if (rows.length === 0) return new Float32Array(columns);
  const count = Math.min(rows.length, Math.ceil(CELLS_PER_ROOT * Math.sqrt(rows.length)));
  // Four iterations over an eighth of the rows cost half as much as assigning all of them.
  const size = Math.min(SAMPLE_ROWS_PER_CELL * count, rows.length >> 3);
  const scaled = (matrix: Matrix): Matrix => (metric === "dot" ? matrix.normaliseRows() : matrix);
  return runtime.scoped(() => {
    const sample = scaled(pickRows(points, sampleOf(rows, Math.max(count, size), random)));
    const { centres } = refineClusters(sample, sample.slice(0, count).toArray(), { maxIterations: ITERATIONS });
    return scaled(Matrix.from(runtime, centres, columns)).toArray();
  });
}

/** An index with cells of `points`, or of its rows `among`. Centre the points first for Euclidean distances. */
export function buildIvf(points: Matrix, metric: Metric, random: Random, among?: Uint32Array): Ivf {
  const rows = indexableRows(points, metric, among);
  const centres = findCentres(points, metric, rows, random);
  const index = new NeighbourIndex(points.runtime, points.columns, metric, centres);
  const cellOf = index.assign(points);
  return { index: index.insert(points, rows, cellOf), centres, cellOf };
}

/**
 * The effort that scans at most `budget` rows a query. The reach ends easy queries sooner: it is fitted to the pairs
 * that gave the best recall for their time on com-dblp, DBLP and BlogCatalog, from 0.3 at 2,000 to 0.5 at 10,000.
 */
export function effortFor(budget: number): Required<Effort> {
  return { budget: Math.ceil(Math.min(budget, 2 ** 30)), reach: 0.3 * Math.cbrt(budget / 2000) };
}

/** The share of one query's `exact` scores that `found` matches. A tie with the last counts, as among equal rows. */
function recallOf(found: Float32Array, exact: Float32Array): number {
  const last = exact[exact.length - 1];
  return found.filter((score) => score >= last - 1e-6 * Math.abs(last)).length / exact.length;
}

/**
 * The least effort that finds the share `target` of the `k` nearest rows, with two standard errors to spare, on a
 * sample of the rows `queries` of `points`. Where cells do not help, it is exact.
 */
export function tuneEffort(
  index: NeighbourIndex,
  points: Matrix,
  queries: Uint32Array,
  { k, target, random }: { k: number; target: number; random: Random },
): Tuning {
  const sample = sampleOf(indexableRows(points, index.metric, queries), RECALL_QUERIES, random);
  const exact = index.search(points, k, { chosen: sample, own: sample }).scores;
  const listOf = (scores: Float32Array, query: number): Float32Array => scores.subarray(query * k, (query + 1) * k);
  const lengths = points.rowLengths();
  const lastScores = Float32Array.from(sample, (row, query) => listOf(exact, query)[k - 1] / lengths[row]).sort();
  const lowScores = FAR_SHARES.map((share) => lastScores[Math.floor(share * sample.length)]);
  const recalls = new Float64Array(sample.length);
  const mean = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const most = Math.ceil(MOST_SCANNED * index.size);
  const last = sample.length > 0 && target < 1 ? Math.max(most, FULL_REACH_BUDGET) : 0;
  for (let budget = FIRST_BUDGET; budget < last; budget *= BUDGET_STEP) {
    // More effort loses nothing, so only the queries that still miss a row are asked again.
    const open = range(sample.length).filter((query) => recalls[query] < 1);
    const chosen = open.map((query) => sample[query]);
    const effort = effortFor(budget);
    const bounded = { ...effort, budget: Math.min(effort.budget, most) };
    const { scores } = index.search(points, k, { chosen, own: chosen, ...bounded });
    for (const [i, query] of open.entries()) recalls[query] = recallOf(listOf(scores, i), listOf(exact, query));
    const recall = mean(recalls);
    const error = Math.sqrt(mean(recalls.map((value) => (value - recall) ** 2)) / sample.length);
    if (recall - 2 * error >= target) return { effort, recall, lowScores };
  }
  return EXACT;
}

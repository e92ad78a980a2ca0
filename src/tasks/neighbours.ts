// The nearest rows of every row, by Euclidean distance. Centre the points first: the search uses dot products.
import type { Random } from "../base/random.ts";
import { transpose } from "../graph/csr.ts";
import { Matrix } from "../linalg/matrix.ts";
import { chosenRows, pickRows } from "../linalg/row-source.ts";
import { refineClusters, sampleRows } from "./k-means.ts";
import { distanceBiases, everyRow, rowDistance, Shortlists, topK } from "./top-k.ts";

/** The `k` nearest other rows of each row, nearest first. */
export interface Nearest {
  k: number;
  indices: Int32Array;
  distances: Float32Array;
}

type OnProgress = (fraction: number) => void;

/** Up to this many rows, trying all pairs takes a few seconds at most. */
export const EXACT_ROWS = 20_000;
/** The cells in which a row looks for neighbours. */
const PROBES = 4;
const SAMPLE_ROWS_PER_CELL = 24;
/** Only so many mean cells' worth of one cell are candidates, lest a heap of equal rows make the search quadratic. */
const CELL_LIMIT = 8;

function measured(points: Matrix, rows: Uint32Array, k: number, indices: Int32Array): Nearest {
  const distances = new Float32Array(indices.length);
  for (let at = 0; at < indices.length; at++) {
    distances[at] = rowDistance(points, rows[Math.floor(at / k)], points, indices[at]);
  }
  return { k, indices, distances };
}

function searchAll(points: Matrix, rows: Uint32Array, k: number, onProgress?: OnProgress): Int32Array {
  return topK(chosenRows(points, rows), points, k, { biases: distanceBiases(points), own: rows, onProgress }).indices;
}

/** The exact neighbours of `rows`. `k` must be less than the number of points. */
export function exactNearest(points: Matrix, rows: Uint32Array, k: number, onProgress?: OnProgress): Nearest {
  return measured(points, rows, k, searchAll(points, rows, k, onProgress));
}

/** Rough k-means centres: a few steps from random rows are enough to cut space into cells. */
function cellCentres(points: Matrix, count: number, random: Random): Matrix {
  const centres = points.runtime.scoped(() => {
    const start = pickRows(points, random.permutation(points.rows).subarray(0, count)).toArray();
    const sample = sampleRows(points, SAMPLE_ROWS_PER_CELL * count, random);
    return refineClusters(sample, start, { maxIterations: 4 }).centres;
  });
  return Matrix.from(points.runtime, centres, points.columns);
}

/** An inverted file: each row belongs to its nearest cell, and is compared with the rows of its nearest few. */
function searchCells(points: Matrix, k: number, random: Random, onProgress?: OnProgress): Int32Array {
  const { rows } = points;
  const centres = cellCentres(points, Math.max(PROBES, Math.ceil(Math.min(1.5 * Math.sqrt(rows), rows / k))), random);
  const probes = topK(points, centres, PROBES, {
    biases: distanceBiases(centres),
    onProgress: (fraction) => onProgress?.(0.3 * fraction),
  }).indices;
  const rowsByCell = (count: number): ((cell: number) => Uint32Array) => {
    const cells = Uint32Array.from(probes.filter((_, at) => at % PROBES < count));
    const byRow = { offsets: everyRow(rows + 1).map((row) => row * count), targets: cells, weights: null };
    const { offsets, targets } = transpose(byRow, centres.rows);
    return (cell) => targets.subarray(offsets[cell], offsets[cell + 1]);
  };
  const [membersOf, visitorsOf] = [rowsByCell(1), rowsByCell(PROBES)];
  const lists = new Shortlists(points, rows, k, { biases: distanceBiases(points), own: everyRow(rows) });
  for (let cell = 0; cell < centres.rows; cell++) {
    const members = membersOf(cell).subarray(0, Math.ceil((CELL_LIMIT * rows) / centres.rows));
    lists.offer(chosenRows(points, visitorsOf(cell)), visitorsOf(cell), members);
    onProgress?.(0.3 + (0.7 * (cell + 1)) / centres.rows);
  }
  return lists.finish().indices;
}

/** The neighbours of every row, found in time n√n. A few may be missed, so distances are upper bounds. */
export function approximateNearest(points: Matrix, k: number, random: Random, onProgress?: OnProgress): Nearest {
  const indices = points.runtime.scoped(() => searchCells(points, k, random, onProgress));
  const short = everyRow(points.rows).filter((row) => indices[row * k + k - 1] < 0);
  const found = searchAll(points, short, k);
  for (const [i, row] of short.entries()) indices.set(found.subarray(i * k, (i + 1) * k), row * k);
  return measured(points, everyRow(points.rows), k, indices);
}

/** The neighbours of every row: exact up to `EXACT_ROWS` rows. `k` must be less than the number of rows. */
export function nearestRows(points: Matrix, k: number, random: Random, onProgress?: OnProgress): Nearest {
  if (points.rows <= EXACT_ROWS) return exactNearest(points, everyRow(points.rows), k, onProgress);
  return approximateNearest(points, k, random, onProgress);
}

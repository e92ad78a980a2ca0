// Chooses the number of clusters with the best mean silhouette (Rousseeuw 1987), on a sample of fixed size.
import type { Random } from "../base/random.ts";
import type { Matrix } from "../linalg/matrix.ts";
import { multiply, transposed } from "../linalg/products.ts";
import { pickRows } from "../linalg/row-source.ts";
import { refineClusters, seedRows } from "./k-means.ts";

export interface ChosenK {
  k: number;
  silhouette: number;
  /** The most clusters that were tried. */
  limit: number;
}

const CLUSTERED_ROWS = 4096;
const JUDGED_ROWS = 1500;
const MOST_CLUSTERS = 100;
/** Each k of the first sweep is this much above the last. */
const GROWTH = 1.2;

/** The distances between all pairs of rows. */
function distanceTable(points: Matrix): Matrix {
  const table = multiply(points, transposed(points));
  const { data, stride, rows } = table;
  const squares = new Float32Array(rows).map((_, row) => data[row * stride + row]);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < rows; j++) {
      data[i * stride + j] = Math.sqrt(Math.max(0, squares[i] + squares[j] - 2 * data[i * stride + j]));
    }
  }
  return table;
}

/** The mean of (b − a) ÷ max(a, b): a is a row's mean distance within its cluster, and b to the next nearest. */
export function meanSilhouette({ data, stride, rows }: Matrix, of: Uint32Array, k: number): number {
  const sizes = new Uint32Array(k);
  const sums = new Float64Array(k);
  let total = 0;
  for (let row = 0; row < rows; row++) sizes[of[row]]++;
  for (let row = 0; row < rows; row++) {
    const own = of[row];
    sums.fill(0);
    for (let other = 0; other < rows; other++) sums[of[other]] += data[row * stride + other];
    const within = sums[own] / (sizes[own] - 1);
    let next = Infinity;
    for (let c = 0; c < k; c++) if (c !== own && sizes[c] > 0) next = Math.min(next, sums[c] / sizes[c]);
    // Undefined for a row that is alone in its cluster, or when there is no other cluster: it counts as 0.
    total += (next - within) / Math.max(next, within) || 0;
  }
  return total / rows;
}

function sweep(limit: number): number[] {
  const counts = [];
  for (let k = 2; k < limit; k = Math.max(k + 1, Math.floor(k * GROWTH))) counts.push(k);
  return [...counts, limit];
}

/** Sweeps k in growing steps, then tries every k around the best. There must be 3 rows or more. */
export function chooseK(points: Matrix, random: Random, onProgress?: (fraction: number) => void): ChosenK {
  const { runtime, rows } = points;
  const limit = Math.min(MOST_CLUSTERS, Math.ceil(rows / 2), Math.ceil(2 * Math.sqrt(rows)));
  return runtime.scoped(() => {
    const sample = pickRows(points, random.permutation(rows).subarray(0, CLUSTERED_ROWS));
    const distances = distanceTable(sample.slice(0, Math.min(sample.rows, JUDGED_ROWS)));
    const seeds = pickRows(sample, seedRows(sample, limit, random));
    const tried = new Map<number, number>();
    const bestOf = (counts: number[], from: number, to: number): number => {
      for (const [index, k] of counts.entries()) {
        if (!tried.has(k)) {
          const { of } = refineClusters(sample, seeds.slice(0, k).toArray(), { maxIterations: 15 });
          tried.set(k, meanSilhouette(distances, of, k));
        }
        onProgress?.(from + ((to - from) * (index + 1)) / counts.length);
      }
      return counts.reduce((best, k) => ((tried.get(k) as number) > (tried.get(best) as number) ? k : best));
    };
    const coarse = sweep(limit);
    const peak = coarse.indexOf(bestOf(coarse, 0, 0.6));
    const [low, high] = [coarse[peak - 1] ?? 2, coarse[peak + 1] ?? limit];
    const k = bestOf(
      Array.from({ length: high - low + 1 }, (_, step) => low + step),
      0.6,
      1,
    );
    return { k, silhouette: tried.get(k) as number, limit };
  });
}

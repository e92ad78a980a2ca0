// Chooses the number of clusters with the best mean silhouette (Rousseeuw 1987), on a sample of fixed size.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { multiply, transposed } from "../../compute/linalg/products.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { countByKey } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { type Clustering, overcluster, ROUGH_ITERATIONS, refineClusters } from "./k-means.ts";
import { mergeClusters } from "./ward.ts";

export interface ChosenK {
  k: number;
  silhouette: number;
  /** The most clusters that were tried. */
  limit: number;
  /** What the silhouette does at k. If it is flat, or rises with no clear knee, no number of clusters stands out. */
  shape: "peak" | "knee" | "flat" | "rising";
}

const CLUSTERED_ROWS = 4096;
const JUDGED_ROWS = 1500;
const MOST_CLUSTERS = 100;
/** Each k of the first sweep is this much above the last. */
const GROWTH = 1.2;
/** A silhouette that ends at this share of its best, or more, has no peak. */
const NO_PEAK = 0.9;
/** The usual bound (Kaufman and Rousseeuw) below which a silhouette shows no structure by its value alone. */
const WEAK = 0.25;
/** A weak peak counts only if the typical k scores below this share of it. On com-dblp it scores 0.8. */
const STANDS_OUT = 0.7;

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
  const sizes = countByKey(of.subarray(0, rows), k);
  const sums = new Float64Array(k);
  let total = 0;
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

/**
 * Graphs have groups within groups, so their silhouette may creep up for ever. Then the answer is its knee: the k
 * that stands highest above the line from the first k to the last. This is that line's slope in log k, or else 0.
 */
function trendOf(silhouettes: number[], limit: number): number {
  const last = silhouettes[silhouettes.length - 1];
  const isRising = last > silhouettes[0] && last >= NO_PEAK * Math.max(...silhouettes);
  // A little less than the line, so that a curve with no knee gives the last k rather than the first.
  return isRising ? (0.99 * (last - silhouettes[0])) / Math.log(limit / 2) : 0;
}

function isFlat(silhouettes: number[]): boolean {
  const sorted = silhouettes.toSorted((a, b) => a - b);
  const best = sorted[sorted.length - 1];
  return best >= 0 && best < WEAK && sorted[sorted.length >> 1] >= STANDS_OUT * best;
}

/** Sweeps k in growing steps, then tries every k around the best. There must be 3 rows or more. */
export function chooseK(points: Matrix, random: Random, onProgress?: (fraction: number) => void): ChosenK {
  const { runtime, rows } = points;
  const limit = Math.min(MOST_CLUSTERS, Math.ceil(rows / 2), Math.ceil(2 * Math.sqrt(rows)));
  const coarse = sweep(limit);
  return runtime.scoped(() => {
    const sample = pickRows(points, random.permutation(rows).subarray(0, CLUSTERED_ROWS));
    const distances = distanceTable(sample.slice(0, Math.min(sample.rows, JUDGED_ROWS)));
    // Each k starts from the next finer clustering, merged down: quicker and surer than seeding it anew.
    const made = new Map([[Infinity, overcluster(sample, limit, random)]]);
    const tried = new Map<number, number>();
    const silhouetteOf = (k: number): number => {
      if (!tried.has(k)) {
        const finer = made.get(Math.min(...[...made.keys()].filter((count) => count > k))) as Clustering;
        const clustering = refineClusters(sample, mergeClusters(sample, finer, k), { maxIterations: ROUGH_ITERATIONS });
        made.set(k, clustering);
        tried.set(k, meanSilhouette(distances, clustering.of, k));
        onProgress?.(Math.min(0.99, tried.size / coarse.length / 1.3));
      }
      return tried.get(k) as number;
    };
    const curve = coarse.toReversed().map(silhouetteOf).reverse();
    const slope = trendOf(curve, limit);
    const merit = (k: number): number => silhouetteOf(k) - slope * Math.log(k);
    const bestOf = (counts: number[]): number => counts.reduce((best, k) => (merit(k) > merit(best) ? k : best));
    const chosen = (k: number, shape: ChosenK["shape"]): ChosenK => {
      onProgress?.(1);
      return { k, silhouette: silhouetteOf(k), limit, shape };
    };
    // The highest point of a flat curve is noise, and often k = 2. More clusters at a like score tell the user more.
    if (isFlat(curve))
      return chosen(coarse[curve.findLastIndex((value) => value >= STANDS_OUT * Math.max(...curve))], "flat");
    const peak = coarse.indexOf(bestOf(coarse));
    const [low, high] = [coarse[peak - 1] ?? 2, coarse[peak + 1] ?? limit];
    const k = bestOf(Array.from({ length: high - low + 1 }, (_, step) => low + step));
    if (slope === 0) return chosen(k, "peak");
    return chosen(k, k === limit || silhouetteOf(k) < WEAK ? "rising" : "knee");
  });
}

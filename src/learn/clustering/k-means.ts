// k-means: greedy k-means++ seeding (Arthur and Vassilvitskii 2007), then Lloyd's iteration with Hamerly's bounds
// (2010), which skip the rows that cannot have changed cluster. Centre the points first: distances come from dot products.

import { Matrix } from "../../compute/linalg/matrix.ts";
import { multiply, transposed } from "../../compute/linalg/products.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { countByKey, range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { NeighbourIndex } from "../neighbours/neighbour-index.ts";
import { distanceOf } from "../neighbours/top-k.ts";
import { rowDistance } from "../vectors.ts";
import { mergeClusters } from "./ward.ts";

export interface Clustering {
  /** The cluster of each row. With fewer distinct rows than clusters, some stay empty. */
  of: Uint32Array;
  /** One unpadded row for each cluster. */
  centres: Float32Array;
  /** The sum of squared distances from rows to their centres. */
  inertia: number;
}

export interface KMeansOptions {
  /** Seedings to try, keeping the best. Default: up to 10, as many as are cheap. */
  restarts?: number;
  maxIterations?: number;
  onProgress?: (fraction: number) => void;
}

/** Candidates for each seed: as many as one product takes at no extra cost. */
const TRIALS = 8;
const SPARE_SEEDS = 64;
const MOST_TO_MERGE = 400;
export const ROUGH_ITERATIONS = 10;
const SAMPLE_ROWS = 16_384;
const SAMPLE_ROWS_PER_CLUSTER = 24;
/** Restarts are added until one pass of each takes this many multiply-adds together. */
const RESTART_WORK = 3e7;
/** The centres have converged when their squared moves sum to this share of a column's variance, as in scikit-learn. */
const TOLERANCE = 1e-4;

/** A random sample of at most `count` rows. */
export function sampleRows(points: Matrix, count: number, random: Random): Matrix {
  return points.rows <= count ? points : pickRows(points, random.permutation(points.rows).subarray(0, count).sort());
}

/** Rows drawn in proportion to `weights`, which sum to `total`. */
function drawRows(weights: Float64Array, total: number, random: Random): Uint32Array {
  const marks = Float64Array.from({ length: TRIALS }, () => random.uniform() * total).sort();
  const rows = new Uint32Array(TRIALS);
  for (let trial = 0, row = 0, passed = weights[0]; trial < TRIALS; trial++) {
    while (passed <= marks[trial] && row + 1 < weights.length) passed += weights[++row];
    rows[trial] = row;
  }
  return rows;
}

/** Picks the trial that lowers `gaps`, the squared distances to the nearest seed, the most; and lowers them. */
function takeBestTrial(
  points: Matrix,
  squares: Float32Array,
  trials: Uint32Array,
  gaps: Float64Array,
): [number, number] {
  const { data, stride } = multiply(points, transposed(pickRows(points, trials)));
  const gapWith = (row: number, trial: number): number => {
    const gap = squares[row] + squares[trials[trial]] - 2 * data[row * stride + trial];
    return Math.max(0, Math.min(gap, gaps[row]));
  };
  const totals = new Float64Array(trials.length);
  for (let row = 0; row < gaps.length; row++) {
    for (let trial = 0; trial < totals.length; trial++) totals[trial] += gapWith(row, trial);
  }
  const best = totals.indexOf(Math.min(...totals));
  for (let row = 0; row < gaps.length; row++) gaps[row] = gapWith(row, best);
  return [trials[best], totals[best]];
}

/** The rows that seed `k` clusters, unpadded. */
function seedCentres(points: Matrix, k: number, random: Random): Float32Array {
  const squares = points.rowLengths().map((length) => length * length);
  const gaps = new Float64Array(points.rows).fill(Infinity);
  const seeds = new Uint32Array(k);
  for (let index = 0, total = 0; index < k; index++) {
    const trials = index === 0 ? Uint32Array.of(random.below(points.rows)) : drawRows(gaps, total, random);
    [seeds[index], total] = points.runtime.scoped(() => takeBestTrial(points, squares, trials, gaps));
  }
  return points.runtime.scoped(() => pickRows(points, seeds).toArray());
}

class Lloyd {
  private readonly of: Uint32Array;
  private readonly lengths: Float32Array;
  /** For each row, a lower bound on how much farther the second centre is than its own. */
  private readonly slack: Float32Array;
  /** Kept up as rows move, in float64. The extra last cluster holds the rows that have none yet. */
  private readonly sums: Float64Array;
  private readonly sizes: Int32Array;
  /** The centres have converged when their squared moves sum to no more than this. */
  readonly tolerance: number;

  constructor(
    private readonly points: Matrix,
    private readonly centres: Matrix,
  ) {
    this.of = new Uint32Array(points.rows).fill(centres.rows);
    this.lengths = points.rowLengths();
    this.slack = new Float32Array(points.rows).fill(-1);
    this.sums = new Float64Array((centres.rows + 1) * points.columns);
    this.sizes = new Int32Array(centres.rows + 1);
    this.tolerance = (TOLERANCE * this.totalSquares()) / points.rows / points.columns;
  }

  /** Gives each row whose bound has run out its nearest centre. */
  assign(): void {
    const { points, centres, slack, of } = this;
    let count = 0;
    const unsure = new Uint32Array(points.rows);
    for (let row = 0; row < points.rows; row++) if (slack[row] < 0) unsure[count++] = row;
    const { indices, scores } = points.runtime.scoped(() =>
      NeighbourIndex.of(centres, "euclidean").search(points, 2, { chosen: unsure.subarray(0, count) }),
    );
    for (let i = 0; i < count; i++) {
      const row = unsure[i];
      slack[row] = distanceOf(scores[2 * i + 1]) - distanceOf(scores[2 * i]);
      if (indices[2 * i] !== of[row]) this.move(row, indices[2 * i]);
    }
  }

  /** Moves each centre to the mean of its rows, and returns the sum of the squared moves. */
  recentre(): number {
    const { centres, sums, sizes, slack, of } = this;
    this.fillEmptyClusters();
    const moves = new Float64Array(centres.rows).map((_, cluster) => {
      const centre = centres.row(cluster);
      let square = 0;
      for (let j = 0; j < centre.length && sizes[cluster] > 0; j++) {
        const mean = Math.fround(sums[cluster * centre.length + j] / sizes[cluster]);
        square += (mean - centre[j]) * (mean - centre[j]);
        centre[j] = mean;
      }
      return Math.sqrt(square);
    });
    const [largest, second = 0] = moves.toSorted().reverse();
    const losses = moves.map((move) => move + (move === largest ? second : largest));
    for (let row = 0; row < slack.length; row++) slack[row] -= losses[of[row]];
    return moves.reduce((sum, move) => sum + move * move, 0);
  }

  result(): Clustering {
    const { centres, sizes } = this;
    const explained = centres.rowLengths().reduce((sum, length, cluster) => sum + sizes[cluster] * length * length, 0);
    return { of: this.of, centres: centres.toArray(), inertia: Math.max(0, this.totalSquares() - explained) };
  }

  private totalSquares(): number {
    return this.lengths.reduce((sum, length) => sum + length * length, 0);
  }

  private move(row: number, to: number): void {
    const { sums, sizes, of } = this;
    const { data, stride, columns } = this.points;
    const from = of[row];
    for (let j = 0; j < columns; j++) {
      sums[from * columns + j] -= data[row * stride + j];
      sums[to * columns + j] += data[row * stride + j];
    }
    sizes[from]--;
    sizes[to]++;
    of[row] = to;
  }

  /** An empty cluster takes the row that lies farthest from its centre. */
  private fillEmptyClusters(): void {
    const { points, centres, sizes, of } = this;
    const empty = [...range(centres.rows)].filter((cluster) => sizes[cluster] === 0);
    if (empty.length === 0) return;
    const gaps = Float64Array.from(of, (cluster, row) => rowDistance(points, row, centres, cluster));
    const byGap = range(points.rows).sort((a, b) => gaps[a] - gaps[b]);
    for (const row of byGap.reverse()) {
      if (gaps[row] === 0 || empty.length === 0) return;
      if (sizes[of[row]] < 2) continue;
      this.move(row, empty.pop() as number);
      this.slack[row] = -1;
    }
  }
}

/** Lloyd's iteration from the unpadded centres `start`. */
export function refineClusters(
  points: Matrix,
  start: Float32Array,
  { maxIterations = 300, onProgress }: KMeansOptions = {},
): Clustering {
  return points.runtime.scoped(() => {
    const lloyd = new Lloyd(points, Matrix.from(points.runtime, start, points.columns));
    for (let iteration = 0, first = 0, done = 0; iteration < maxIterations; iteration++) {
      lloyd.assign();
      const moved = lloyd.recentre();
      if (moved <= lloyd.tolerance) break;
      first ||= moved;
      done = Math.max(done, iteration / maxIterations, Math.log(first / moved) / Math.log(first / lloyd.tolerance));
      onProgress?.(done);
    }
    onProgress?.(1);
    return lloyd.result();
  });
}

/** A rough clustering into more clusters than `k`, to be merged down. */
export function overcluster(points: Matrix, k: number, random: Random): Clustering {
  const count = Math.min(points.rows, k + Math.min(k, SPARE_SEEDS));
  const seeds = seedCentres(points, count, random);
  return refineClusters(points, seeds, { maxIterations: ROUGH_ITERATIONS });
}

/** In many dimensions all rows are about as far apart, so k seeds miss some groups. Spare seeds find them. */
function startingCentres(points: Matrix, k: number, random: Random): Float32Array {
  if (k <= MOST_TO_MERGE) return mergeClusters(points, overcluster(points, k, random), k);
  return seedCentres(points, k, random);
}

/** Clusters the rows of `points`. Large inputs are seeded and first clustered on a sample. `k` is at most the rows. */
export function kMeans(points: Matrix, k: number, random: Random, options: KMeansOptions = {}): Clustering {
  const { runtime } = points;
  return runtime.scoped(() => {
    const sample = sampleRows(points, Math.max(SAMPLE_ROWS, SAMPLE_ROWS_PER_CLUSTER * k), random);
    const cheap = Math.min(10, Math.ceil(RESTART_WORK / (sample.rows * sample.stride * Math.max(k, TRIALS))));
    const { restarts = cheap, maxIterations } = options;
    const best = Array.from({ length: restarts }, () => {
      return refineClusters(sample, startingCentres(sample, k, random), { maxIterations });
    }).reduce((held, next) => (next.inertia < held.inertia ? next : held));
    return sample === points ? best : refineClusters(points, best.centres, options);
  });
}

/** Renumbers `k` clusters from the largest to the smallest, equals by their first row, and drops the empty ones. */
export function orderBySize({ of, centres, inertia }: Clustering, k: number): Clustering {
  const columns = centres.length / k;
  const sizes = countByKey(of, k);
  const order = Uint32Array.from(new Set(of)).sort((a, b) => sizes[b] - sizes[a]);
  const numbers = new Uint32Array(k);
  const sorted = new Float32Array(order.length * columns);
  for (const [number, cluster] of order.entries()) {
    numbers[cluster] = number;
    sorted.set(centres.subarray(cluster * columns, (cluster + 1) * columns), number * columns);
  }
  return { of: of.map((cluster) => numbers[cluster]), centres: sorted, inertia };
}

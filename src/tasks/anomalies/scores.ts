// A row's score is its mean distance to its k nearest rows (Angiulli and Pizzuti 2002).

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { buildIvf } from "../../learn/neighbours/ivf.ts";
import type { NeighbourIndex, SearchOptions } from "../../learn/neighbours/neighbour-index.ts";
import { distanceOf, rankRows } from "../../learn/neighbours/top-k.ts";

/** Up to this many rows, trying all pairs takes a few seconds at most. */
export const EXACT_ROWS = 20_000;
/** How many of the first ranks the search of a larger input tries to make certain. */
const SURE_RANKS = 100;
/** Rows that are measured against all others in one go, and the most such goes at the end. */
const BATCH = 250;
const LAST_BATCHES = 8;
/** The first search scans this many times √rows for each row: about six cells. Each later one scans 4 times more. */
const FIRST_BUDGET = 3;

/** The mean distance of each of `rows` to the `k` nearest other rows that the index finds. */
export function meanDistances(
  index: NeighbourIndex,
  points: Matrix,
  rows: Uint32Array,
  k: number,
  options: SearchOptions = {},
): Float32Array {
  const { scores } = index.search(points, k, { chosen: rows, own: rows, ...options });
  return new Float32Array(rows.length).map((_, i) => {
    let sum = 0;
    for (let at = i * k; at < (i + 1) * k; at++) sum += distanceOf(scores[at]);
    return sum / k;
  });
}

/** Upper bounds on the scores, of which some are known to be exact. */
class Bounds {
  readonly scores: Float32Array;
  private readonly isExact: Uint8Array;

  constructor(
    private readonly index: NeighbourIndex,
    private readonly points: Matrix,
    private readonly k: number,
  ) {
    this.scores = new Float32Array(points.rows).fill(Infinity);
    this.isExact = new Uint8Array(points.rows);
  }

  lower(rows: Uint32Array, options: SearchOptions): void {
    const found = meanDistances(this.index, this.points, rows, this.k, { ...options, reach: 2 });
    for (let i = 0; i < rows.length; i++) this.scores[rows[i]] = Math.min(this.scores[rows[i]], found[i]);
  }

  measure(rows: Uint32Array): void {
    for (const [i, score] of meanDistances(this.index, this.points, rows, this.k).entries()) {
      this.scores[rows[i]] = score;
      this.isExact[rows[i]] = 1;
    }
  }

  /** Up to `count` rows, highest first, whose bounds leave open that they are within the first `ranks`. */
  suspects(ranks: number, count: number): Uint32Array {
    const { scores, isExact } = this;
    const bar =
      scores
        .filter((_, row) => isExact[row] === 1)
        .sort()
        .at(-ranks) ?? -Infinity;
    const open = range(scores.length).filter((row) => isExact[row] === 0 && scores[row] > bar);
    return rankRows(scores, open).subarray(0, count);
  }

  /** How many exact scores no open bound exceeds. */
  certainRanks(): number {
    const { scores, isExact } = this;
    const highest = scores.reduce((held, score, row) => (isExact[row] === 0 ? Math.max(held, score) : held), 0);
    return scores.filter((score, row) => isExact[row] === 1 && score >= highest).length;
  }
}

/**
 * Scores in time n√n. A search of a few cells can only overstate a score, so no anomaly is missed; the rows that might
 * rank first are searched ever more widely, and at last exactly. Also returns how many of the first ranks are certain.
 */
export function boundedScores(job: Job, points: Matrix, k: number, random: Random): [Float32Array, number] {
  job.progress("indexing", 0);
  const { index, cellOf } = buildIvf(points, "euclidean", random);
  const bounds = new Bounds(index, points, k);
  const first = Math.ceil(FIRST_BUDGET * Math.sqrt(points.rows)) + 4 * k;
  bounds.lower(range(points.rows), { cellOf, budget: first, onProgress: (done) => job.progress("searching", done) });
  for (let budget = 4 * first; budget < points.rows / 2; budget *= 4) {
    job.progress("confirming", Math.log(budget / first) / Math.log(points.rows / first));
    bounds.measure(bounds.suspects(SURE_RANKS, BATCH));
    // No round costs more than a third of the first.
    bounds.lower(bounds.suspects(SURE_RANKS, Math.ceil((points.rows * first) / budget / 3)), { cellOf, budget });
  }
  for (let batch = 0; batch < LAST_BATCHES; batch++) bounds.measure(bounds.suspects(SURE_RANKS, BATCH));
  job.progress("confirming", 1);
  return [bounds.scores, bounds.certainRanks()];
}

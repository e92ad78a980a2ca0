// A row's score is its mean distance to its k nearest rows (Angiulli and Pizzuti 2002).
import type { Random } from "../base/random.ts";
import type { Matrix } from "../linalg/matrix.ts";
import type { Job } from "../runtime/job.ts";
import { approximateNearest, exactNearest, type Nearest } from "./neighbours.ts";
import { everyRow } from "./top-k.ts";

/** After an approximate search, this many of the highest scores are measured exactly. */
export const CONFIRMED_ROWS = 1000;

function meanDistances({ k, distances }: Nearest): Float32Array {
  return new Float32Array(distances.length / k).map(
    (_, row) => distances.subarray(row * k, (row + 1) * k).reduce((sum, distance) => sum + distance) / k,
  );
}

/** The rows by falling score; of equal scores, the lower row first. */
export function rankRows(scores: Float32Array): Uint32Array {
  return everyRow(scores.length).sort((a, b) => scores[b] - scores[a] || a - b);
}

export function exactAnomalyScores(job: Job, points: Matrix, k: number): Float32Array {
  return meanDistances(exactNearest(points, everyRow(points.rows), k, (done) => job.progress("searching", done)));
}

/**
 * Approximate scores are upper bounds, so no anomaly is missed, and a row whose exact score tops every remaining
 * bound has its true rank. Returns the scores and how many of the first ranks are certain in that way.
 */
export function boundedAnomalyScores(job: Job, points: Matrix, k: number, random: Random): [Float32Array, number] {
  const scores = meanDistances(approximateNearest(points, k, random, (done) => job.progress("searching", done)));
  const order = rankRows(scores);
  const suspects = order.subarray(0, CONFIRMED_ROWS);
  const exact = meanDistances(exactNearest(points, suspects, k, (done) => job.progress("confirming", done)));
  for (const [i, row] of suspects.entries()) scores[row] = exact[i];
  const bar = scores[order[CONFIRMED_ROWS]] ?? 0;
  return [scores, exact.filter((score) => score >= bar).length];
}

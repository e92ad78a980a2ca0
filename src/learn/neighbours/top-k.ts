// The results of a search, and ranking by score.

import { range } from "../../core/arrays.ts";

/** The `k` best candidates of each query, best first. With too few candidates, a row ends in -1 and -Infinity. */
export interface TopK {
  k: number;
  indices: Int32Array;
  scores: Float32Array;
}

/** The distance that a Euclidean score stands for. */
export function distanceOf(score: number): number {
  return Math.sqrt(Math.abs(2 * score));
}

/** The rows `among` by falling score; of equal scores, the lower row first. */
export function rankRows(scores: Float32Array, among: Uint32Array = range(scores.length)): Uint32Array {
  return among.toSorted((a, b) => scores[b] - scores[a] || a - b);
}

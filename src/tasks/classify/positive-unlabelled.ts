// Ranks rows by their likeness to a list of examples. There are no counter-examples, so all other rows stand in.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import { Random } from "../../core/random.ts";
import {
  type ClassifierSettings,
  otherRows,
  type Predicted,
  scaledPenalty,
} from "../../learn/classification/classifier.ts";
import { binaryLogOdds, fitBinary, sigmoid } from "../../learn/classification/logistic.ts";
import { rankRows } from "../../learn/neighbours/top-k.ts";

/** The share of held-out examples that came within the first `top` ranks. */
export interface Recall {
  top: number;
  recall: number;
  byChance: number;
  /** Null without a graph. */
  byDegree: number | null;
}

/** Shares of the ranking at which recall is measured. */
const CUTS = [0.01, 0.05, 0.2];

/** How many of `heldOut` are among the `top` of `candidates`, on average over the orders of tied rows. */
export function foundWithin(scores: Float32Array, candidates: Uint32Array, heldOut: Uint32Array, top: number): number {
  const sorted = Float32Array.from(candidates, (row) => scores[row]).sort();
  const bar = sorted[sorted.length - top];
  const above = sorted.length - 1 - sorted.lastIndexOf(bar);
  const tiedShare = (top - above) / (sorted.lastIndexOf(bar) - sorted.indexOf(bar) + 1);
  return heldOut.reduce((sum, row) => sum + (scores[row] > bar ? 1 : scores[row] === bar ? tiedShare : 0), 0);
}

function scoreAgainst(vectors: Matrix, examples: Uint32Array, penalty: number): Float32Array {
  const truth = new Uint8Array(vectors.rows);
  for (const row of examples) truth[row] = 1;
  return vectors.runtime.scoped(() => binaryLogOdds(fitBinary(vectors, truth, penalty), vectors));
}

/** Each fold's examples go back among the other rows, for training too, just as undiscovered ones are. */
function crossValidateRecall(
  job: Job,
  vectors: Matrix,
  examples: Uint32Array,
  degrees: Float32Array | null,
  { folds: wanted, regularization, seed }: Required<ClassifierSettings>,
): Recall[] {
  const folds = Math.min(wanted, examples.length);
  const order = new Random(seed).shuffle(examples.slice());
  const tops = new Set(CUTS.map((cut) => Math.ceil(cut * (vectors.rows - examples.length))));
  const recalls = [...tops].map((top) => ({ top, recall: 0, byChance: 0, byDegree: degrees && 0 }));
  for (let fold = 0; fold < folds; fold++) {
    const heldOut = order.filter((_, place) => place % folds === fold);
    const known = order.filter((_, place) => place % folds !== fold);
    const candidates = otherRows(vectors.rows, known);
    const scores = scoreAgainst(vectors, known, regularization);
    for (const cut of recalls) {
      cut.recall += foundWithin(scores, candidates, heldOut, cut.top) / order.length;
      cut.byChance += (heldOut.length * cut.top) / candidates.length / order.length;
      if (degrees)
        cut.byDegree = (cut.byDegree ?? 0) + foundWithin(degrees, candidates, heldOut, cut.top) / order.length;
    }
    job.progress("ranking", (fold + 1) / (folds + 1));
  }
  return recalls;
}

/** The rows other than `examples`, likeliest first. One example is too few to measure recall. */
export function rankPositiveUnlabelled(
  job: Job,
  vectors: Matrix,
  examples: Uint32Array,
  degrees: Float32Array | null,
  settings: ClassifierSettings & { top?: number },
): { predicted: Predicted; recalls: Recall[] } {
  const regularization = settings.regularization ?? scaledPenalty(vectors);
  const recalls =
    examples.length < 2 ? [] : crossValidateRecall(job, vectors, examples, degrees, { ...settings, regularization });
  const scores = scoreAgainst(vectors, examples, regularization);
  const rows = rankRows(scores, otherRows(vectors.rows, examples)).slice(0, settings.top);
  const probabilities = Float32Array.from(rows, (row) => sigmoid(scores[row]));
  job.progress("ranking", 1);
  return { predicted: { rows, classes: new Uint32Array(rows.length), probabilities }, recalls };
}

// The protocol of the graph classification papers: stratified cross-validation, with the classifier's penalty chosen
// by a second cross-validation inside each training set.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { integer, real, type Settings } from "../../core/options.ts";
import { Random } from "../../core/random.ts";
import { type Membership, pickMembers } from "../../learn/classification/classes.ts";
import { scaledPenalty } from "../../learn/classification/classifier.ts";
import { decorrelate } from "../../learn/classification/decorrelate.ts";
import { scoreSplits, splitSeedOption, stratifiedFolds } from "../../learn/classification/scores.ts";
import { type Summary, summarise } from "../../learn/metrics.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";

export const graphScoreOptions = {
  folds: integer(2, 1000, 10, "folds of the cross-validation"),
  repeats: integer(1, 1000, undefined, "times to cross-validate, each with other folds (default: 1 to 10, by size)"),
  regularization: real(1e-9, 1e9, undefined, "strength of the L2 penalty, 1 ÷ C (default: chosen in each fold)"),
  seed: splitSeedOption,
};

/** Multiples of the penalty that suits the size of the vectors. A tie goes to the strongest. */
const PENALTIES = [16, 4, 1, 1 / 4, 1 / 16];
const INNER_FOLDS = 5;
/** The best penalty hardly moves with more rows than this. */
const MOST_VALIDATED = 4096;

/** On a few hundred graphs the choice of folds moves the accuracy by 0.02, so they are tested 2,000 times in all. */
export function usualRepeats(graphs: number): number {
  return Math.min(10, Math.ceil(2000 / graphs));
}

/** The penalty that cross-validates best on the rows `train`. No other row is looked at. */
function choosePenalty(features: Matrix, membership: Membership, train: Uint32Array, random: Random): number {
  return features.runtime.scoped(() => {
    const rows = random.shuffle(train.slice()).subarray(0, MOST_VALIDATED);
    const [inner, classes] = [pickRows(features, rows), pickMembers(membership, rows)];
    const splits = stratifiedFolds(classes, INNER_FOLDS, random);
    const suited = scaledPenalty(inner);
    const scores = PENALTIES.map((factor) => scoreSplits(inner, classes, splits, factor * suited).microF1);
    return suited * PENALTIES[scores.indexOf(Math.max(...scores))];
  });
}

interface Input {
  /** Row i has the class of row i of `membership`. */
  vectors: Vectors;
  membership: Membership;
  settings: Settings<typeof graphScoreOptions>;
}

/** The accuracy of each fold of each repeat. */
function scoreGraphs(job: Job, { vectors, membership, settings }: Input): Summary {
  const features = decorrelate(loadVectors(job.runtime, vectors));
  const { folds, repeats = usualRepeats(features.rows), regularization, seed } = settings;
  const runs: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const random = new Random(seed, repeat);
    for (const split of stratifiedFolds(membership, folds, random)) {
      const penalty = regularization ?? choosePenalty(features, membership, split.train, random);
      runs.push(scoreSplits(features, membership, [split], penalty).microF1);
      job.progress("scoring", runs.length / (folds * repeats));
    }
  }
  return summarise(runs);
}

export default defineJob("evaluate-graphs", scoreGraphs);

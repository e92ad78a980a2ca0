// Predicts the classes of unlabelled rows, and estimates by cross-validation how often it is right.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { chosenRows, pickRows } from "../../compute/linalg/row-source.ts";
import type { Job } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { type F1, F1Tally } from "../metrics.ts";
import { sampleMoments } from "../moments.ts";
import { classesOf, classSizes, isMultiLabel, type Membership } from "./classes.ts";
import { fitLogistic, forEachPrediction, sigmoid } from "./logistic.ts";
import type { Labelled } from "./match-labels.ts";
import { likeliest, scoreSplits, stratifiedFolds } from "./scores.ts";

export interface ClassifierSettings {
  folds: number;
  regularization?: number;
  seed: number;
}

export interface CrossValidation extends F1 {
  folds: number;
  /** The Micro-F1 of always answering the commonest class. */
  baseline: number;
}

/** Parallel arrays: a row, a class and its probability. A row's classes stand together, best first. */
export interface Predicted {
  rows: Uint32Array;
  classes: Uint32Array;
  probabilities: Float32Array;
}

/** The mean squared length of centred vectors that a penalty of 1 suits. */
const SUITED_SQUARE = 6;

/** A penalty that follows the size of the vectors, so that scaling an embedding changes no prediction. */
export function scaledPenalty(features: Matrix): number {
  return sampleMoments(features).variances.reduce((sum, variance) => sum + variance) / SUITED_SQUARE || 1;
}

/** The rows below `count` that are not in `rows`. */
export function otherRows(count: number, rows: Uint32Array): Uint32Array {
  const taken = new Uint8Array(count);
  for (const row of rows) taken[row] = 1;
  return range(count).filter((row) => taken[row] === 0);
}

/** The likeliest class and, where rows may have several, every other that is likelier than not. */
function decisionFor(multiLabel: boolean): (logOdds: Float32Array) => number[] {
  return (logOdds) => likeliest(logOdds, multiLabel ? Math.max(1, logOdds.filter((odds) => odds > 0).length) : 1);
}

function baselineOf(membership: Membership): number {
  const commonest = likeliest(Float32Array.from(classSizes(membership)), 1);
  const tally = new F1Tally(membership.classCount);
  for (let row = 0; row + 1 < membership.offsets.length; row++) tally.add(classesOf(membership, row), commonest);
  return tally.scores().microF1;
}

/** The cross-validated F1 of the very predictions that `predictClasses` makes: it is not told how many labels a row has. */
function crossValidate(
  features: Matrix,
  membership: Membership,
  { folds, regularization, seed }: Required<ClassifierSettings>,
): CrossValidation {
  const splits = stratifiedFolds(membership, folds, new Random(seed));
  const scores = scoreSplits(features, membership, splits, regularization, decisionFor(isMultiLabel(membership)));
  return { ...scores, folds: splits.length, baseline: baselineOf(membership) };
}

/** With one label a row, the probabilities of its classes are scaled to sum to 1. `top` fixes how many are given. */
export function predictClasses(
  job: Job,
  vectors: Matrix,
  { rows, membership }: Omit<Labelled, "names">,
  settings: ClassifierSettings & { top?: number },
): { predicted: Predicted; validation: CrossValidation } {
  const features = pickRows(vectors, rows);
  job.progress("classifying", 0);
  const regularization = settings.regularization ?? scaledPenalty(features);
  const validation = crossValidate(features, membership, { ...settings, regularization });
  job.progress("classifying", 0.8);
  const model = fitLogistic(features, membership, regularization);
  const multiLabel = isMultiLabel(membership);
  const decide = decisionFor(multiLabel);
  const unlabelled = otherRows(vectors.rows, rows);
  const found: Record<keyof Predicted, number[]> = { rows: [], classes: [], probabilities: [] };
  forEachPrediction(model, chosenRows(vectors, unlabelled), (logOdds, row) => {
    // The floor keeps the sum above zero for a row that is far from every class.
    const chanceOf = (odds: number): number => sigmoid(Math.max(odds, -700));
    const total = multiLabel ? 1 : logOdds.reduce((sum, odds) => sum + chanceOf(odds), 0);
    for (const index of settings.top ? likeliest(logOdds, settings.top) : decide(logOdds)) {
      found.rows.push(unlabelled[row]);
      found.classes.push(index);
      found.probabilities.push(chanceOf(logOdds[index]) / total);
    }
  });
  job.progress("classifying", 1);
  const predicted = {
    rows: Uint32Array.from(found.rows),
    classes: Uint32Array.from(found.classes),
    probabilities: Float32Array.from(found.probabilities),
  };
  return { predicted, validation };
}

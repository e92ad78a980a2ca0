// How well labels can be told from vectors: over random splits, as in the papers, or by cross-validation.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { chosenRows, pickRows } from "../../compute/linalg/row-source.ts";
import type { Job } from "../../compute/worker/job.ts";
import { NodevecError } from "../../core/errors.ts";
import { named } from "../../core/option-names.ts";
import { integer, reals, type Settings, taskSeedOption } from "../../core/options.ts";
import { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { type F1, F1Tally, type Summary, summarise } from "../metrics.ts";
import { rankRows } from "../neighbours/top-k.ts";
import { classesOf, type Membership, pickMembers } from "./classes.ts";
import { decorrelate } from "./decorrelate.ts";
import { fitLogistic, forEachPrediction, regularizationOption } from "./logistic.ts";

export const splitSeedOption = { ...taskSeedOption, about: "picks the random splits" };

export const nodeScoreOptions = {
  ratios: reals(0, 1, [0.1, 0.5, 0.9], "shares of the labelled nodes to train on"),
  repeats: integer(1, 10_000, 10, "random splits for each ratio"),
  regularization: regularizationOption,
  seed: splitSeedOption,
};

export interface RowSplit {
  train: Uint32Array;
  test: Uint32Array;
}

export interface RatioScores {
  ratio: number;
  microF1: Summary;
  macroF1: Summary;
}

/** Picks the classes of a row from their log-odds. `count` is how many it truly has. */
export type Decision = (logOdds: Float32Array, count: number) => number[];

/** Up to this many, a pass for each is quicker than a sort. */
const FEW_CLASSES = 16;

/** The `count` likeliest classes, best first. */
export function likeliest(logOdds: Float32Array, count: number): number[] {
  if (count > FEW_CLASSES) return [...rankRows(logOdds).subarray(0, count)];
  const chosen: number[] = [];
  while (chosen.length < Math.min(count, logOdds.length)) {
    let best = -1;
    for (let c = 0; c < logOdds.length; c++) {
      if ((best < 0 || logOdds[c] > logOdds[best]) && !chosen.includes(c)) best = c;
    }
    chosen.push(best);
  }
  return chosen;
}

/** Refuses a ratio that leaves one side of a split of `rows` empty. */
export function checkRatios(rows: number, ratios: number[]): void {
  for (const ratio of ratios) {
    if (ratio * rows >= 1 && ratio < 1) continue;
    const side = ratio < 1 ? "train" : "test";
    throw new NodevecError(
      `A ratio of ${ratio} of ${counted(rows, "labelled node")} leaves none to ${side} on. Pass other ${named("ratios")}.`,
    );
  }
}

export function ratioSplit(rows: number, ratio: number, seed: number, repeat: number): RowSplit {
  const order = new Random(seed, repeat).permutation(rows);
  const cut = Math.floor(ratio * rows);
  return { train: order.subarray(0, cut).sort(), test: order.subarray(cut).sort() };
}

/** Splits whose test sets cover the rows once, each with its share of every class (of a row's first, if several). */
export function stratifiedFolds(membership: Membership, folds: number, random: Random): RowSplit[] {
  const { offsets, classes, classCount } = membership;
  const stratumOf = (row: number): number => (offsets[row] < offsets[row + 1] ? classes[offsets[row]] : classCount);
  const order = random.permutation(offsets.length - 1).sort((a, b) => stratumOf(a) - stratumOf(b));
  return Array.from({ length: Math.min(folds, order.length) }, (_, fold) => ({
    train: order.filter((_, place) => place % folds !== fold).sort(),
    test: order.filter((_, place) => place % folds === fold).sort(),
  }));
}

/** Trains on each split and scores all their test rows together. Over `stratifiedFolds`, this is cross-validation. */
export function scoreSplits(
  features: Matrix,
  membership: Membership,
  splits: RowSplit[],
  regularization: number,
  decide: Decision = likeliest,
): F1 {
  const tally = new F1Tally(membership.classCount);
  for (const { train, test } of splits) {
    features.runtime.scoped(() => {
      const model = fitLogistic(pickRows(features, train), pickMembers(membership, train), regularization);
      forEachPrediction(model, chosenRows(features, test), (logOdds, row) => {
        const truth = classesOf(membership, test[row]);
        tally.add(truth, decide(logOdds, truth.length));
      });
    });
  }
  return tally.scores();
}

/** The papers' protocol. Row i of `features`, which it overwrites, has the classes of row i of `membership`. */
export function scoreNodes(
  job: Job,
  features: Matrix,
  membership: Membership,
  { ratios, repeats, regularization, seed }: Settings<typeof nodeScoreOptions>,
): RatioScores[] {
  checkRatios(features.rows, ratios);
  decorrelate(features);
  return ratios.map((ratio, index) => {
    const runs = Array.from({ length: repeats }, (_, repeat) => {
      const scores = scoreSplits(
        features,
        membership,
        [ratioSplit(features.rows, ratio, seed, repeat)],
        regularization,
      );
      job.progress("scoring", (index * repeats + repeat + 1) / (ratios.length * repeats));
      return scores;
    });
    const microF1 = summarise(runs.map((run) => run.microF1));
    return { ratio, microF1, macroF1: summarise(runs.map((run) => run.macroF1)) };
  });
}

// How well an embedding of a split's residual graph finds the hidden edges.

import { type Job, partOf } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { choice, integer, real, type Settings } from "../../core/options.ts";
import { Random } from "../../core/random.ts";
import type { Fit } from "../../embed/methods/method.ts";
import { binaryLogOdds, fitBinary, regularizationOption } from "../../learn/classification/logistic.ts";
import { splitSeedOption } from "../../learn/classification/scores.ts";
import { type RankingScores, rankingScores, type Summary, summarise } from "../../learn/metrics.ts";
import { EDGE_FEATURES, type Pairs, pairDots, pairFeatures } from "../../learn/pair-features.ts";
import { firstUnusable } from "../../learn/vectors.ts";
import { type Examples, type LinkSplit, splitEdges } from "../links/edge-split.ts";

/** A classifier on an edge feature; the plain dot product; or the score that the method itself gives an arc. */
const SCORINGS = [...EDGE_FEATURES, "dot", "own"] as const;
export type Scoring = (typeof SCORINGS)[number];

export const linkScoreOptions = {
  feature: choice(
    [...SCORINGS, "all"],
    undefined,
    "how a pair is scored (default: hadamard; if directed, also concatenation and own)",
  ),
  hide: real(0.001, 0.999, 0.5, "share of the edges to hide, as far as the graph stays connected"),
  repeats: integer(1, 1000, 3, "random splits, each embedded anew"),
  regularization: regularizationOption,
  seed: { ...splitSeedOption, about: "picks the random splits and seeds the method" },
};
export type LinkScoreSettings = Settings<typeof linkScoreOptions>;

export interface SplitScores extends RankingScores {
  /** On a directed graph, the share of hidden one-way arcs that score above their reverse; a tie counts half. */
  direction: number | null;
}

export interface FeatureScores {
  feature: Scoring;
  auc: Summary;
  averagePrecision: Summary;
  direction: Summary | null;
}

export interface LinkScores {
  /** The share of joined pairs that each split hid. */
  hiddenShare: number;
  /** The edges (arcs, if directed) that the first split hid. */
  hiddenEdges: number;
  scores: FeatureScores[];
}

type PairScorer = (pairs: Pairs) => Float32Array;

function reversed({ sources, targets }: Pairs): Pairs {
  return { sources: targets, targets: sources };
}

function ownScorer({ scores }: Fit, directed: boolean): PairScorer {
  if (!scores)
    throw new NodevecError("This method has no score of its own.", {
      cures: [{ options: { feature: "dot" }, effect: "score by dot product" }],
    });
  if (directed) return (pairs) => pairDots(scores, pairs);
  return (pairs) => {
    const back = pairDots(scores, reversed(pairs));
    return pairDots(scores, pairs).map((score, i) => score + back[i]);
  };
}

/** A function that scores any pairs, trained on the split's training examples if it needs training. */
function pairScorer(fit: Fit, { train, residual }: LinkSplit, scoring: Scoring, regularization: number): PairScorer {
  const ends = { source: fit.vectors, target: fit.vectors };
  if (scoring === "own") return ownScorer(fit, residual.directed);
  if (scoring === "dot") return (pairs) => pairDots(ends, pairs);
  const model = fitBinary(pairFeatures(ends, train, scoring), train.truth, regularization);
  return (pairs) => binaryLogOdds(model, pairFeatures(ends, pairs, scoring));
}

function directionScore(test: Examples, scores: Float32Array, score: PairScorer): number | null {
  const { sources, targets, truth } = test;
  // The two arcs of a pair stand side by side.
  const areTwins = (i: number, j: number): boolean => sources[i] === targets[j] && targets[i] === sources[j];
  const oneWay = range(truth.length).filter((i) => truth[i] === 1 && !areTwins(i, i - 1) && !areTwins(i, i + 1));
  if (oneWay.length === 0) return null;
  const back = score({ sources: oneWay.map((i) => targets[i]), targets: oneWay.map((i) => sources[i]) });
  return oneWay.reduce((sum, i, at) => sum + (1 + Math.sign(scores[i] - back[at])) / 2, 0) / oneWay.length;
}

/** Scores `fit`, an embedding of the split's residual graph, on the hidden edges. */
export function scoreSplit(fit: Fit, split: LinkSplit, scoring: Scoring, regularization: number): SplitScores {
  return fit.vectors.runtime.scoped(() => {
    const score = pairScorer(fit, split, scoring, regularization);
    const scores = score(split.test);
    if (firstUnusable(scores) >= 0)
      throw new NodevecError("The vectors are too large to score pairs with. Embed again.");
    const direction = split.residual.directed ? directionScore(split.test, scores, score) : null;
    return { ...rankingScores(scores, split.test.truth), direction };
  });
}

function scoringsOf(feature: LinkScoreSettings["feature"], fit: Fit, directed: boolean): Scoring[] {
  if (feature !== undefined && feature !== "all") return [feature];
  const usual: Scoring[] = directed ? ["hadamard", "concatenation", "own"] : ["hadamard"];
  return (feature === "all" ? SCORINGS : usual).filter((scoring) => scoring !== "own" || fit.scores);
}

/** Split number `repeat` of a connected graph. It depends on nothing else, so every method meets the same splits. */
export function nthSplit(
  graph: Csr,
  { hide, seed }: Pick<LinkScoreSettings, "hide" | "seed">,
  repeat: number,
): LinkSplit {
  return splitEdges(graph, hide, new Random(seed, repeat));
}

/** Embeds a residual graph, with `seed` if it is random. */
export type Embedder = (job: Job, residual: Csr, seed: number) => Promise<Fit>;

/** The whole protocol, on a graph from `largestComponent`. `embed` is shown nothing but residual graphs. */
export async function scoreLinks(
  job: Job,
  graph: Csr,
  embed: Embedder,
  settings: LinkScoreSettings,
): Promise<LinkScores> {
  const { feature, repeats, regularization, seed } = settings;
  const runs = new Map<Scoring, SplitScores[]>();
  let hidden = { hiddenShare: 0, hiddenEdges: 0 };
  for (let repeat = 0; repeat < repeats; repeat++) {
    const split = nthSplit(graph, settings, repeat);
    const part = partOf(job, "evaluating", repeat / repeats, (repeat + 0.9) / repeats);
    if (repeat === 0) {
      part.note = job.note;
      hidden = { hiddenShare: split.hiddenShare, hiddenEdges: split.test.truth.indexOf(0) };
    }
    await job.runtime.scoped(async () => {
      const fit = await embed(part, split.residual, (seed + repeat) >>> 0);
      for (const scoring of scoringsOf(feature, fit, graph.directed)) {
        runs.set(scoring, [...(runs.get(scoring) ?? []), scoreSplit(fit, split, scoring, regularization)]);
      }
    });
    job.progress("evaluating", (repeat + 1) / repeats);
  }
  const scores = [...runs].map(([scoring, all]) => {
    const directions = all.flatMap((run) => run.direction ?? []);
    return {
      feature: scoring,
      auc: summarise(all.map((run) => run.auc)),
      averagePrecision: summarise(all.map((run) => run.averagePrecision)),
      direction: directions.length > 0 ? summarise(directions) : null,
    };
  });
  return { ...hidden, scores };
}

// The names of the features by which candidates are ranked, in the order that the kernel writes them. Counts and sums are
// logarithms to base 2, and a sum over paths is first divided by the largest among the source's candidates.

import { strideOf } from "../../compute/linalg/matrix.ts";
import type { Csr } from "../../core/graph/csr.ts";
import type { Linear } from "../../learn/classification/mlp.ts";

const BASIC = [
  ...["degree", "sourceDegree", "commonNeighbours", "commonShare"],
  ...["twoStepScale", "threeStepScale", "cosine", "meanWeight"],
] as const;
/** Two-step paths weigh 1 ÷ the degree of the node between, 1 ÷ its root, 1, or more as the first edge is heavier. */
const PATHS = [
  ...["twoStepWalk", "twoStepRoot", "twoStepCount", "twoStepWeighted"],
  ...["threeStepWalk", "threeStepRoot", "threeStepCount", "threeStepWeighted"],
] as const;
/** By the directions of the first two arcs. A third arc always leads onwards. */
const DIRECTED_PATHS = [
  ...["twoStepOutOut", "twoStepOutIn", "twoStepInOut", "twoStepInIn"],
  ...["threeStepOutOut", "threeStepOutIn", "threeStepInOut", "threeStepInIn"],
] as const;
/** With the source's edges faded at three half-lives, or by the age of the path; then what others linked to next. */
const RECENT_PATHS = [
  ...["twoStepShort", "twoStepMedium", "twoStepLong", "twoStepFresh"],
  ...["threeStepShort", "threeStepMedium", "threeStepLong", "threeStepFresh"],
  ...["nextShort", "nextMedium", "besideShort", "besideMedium"],
] as const;
const DIRECTION = ["reverseArc", "inDegree", "outDegree", "sourceInDegree"] as const;
/** The candidate's edges among the latest 1/256 to 1/4 of the graph's, and the ages of its latest and first. */
const TREND = ["trend256", "trend64", "trend16", "trend4", "latestAge", "firstAge"] as const;

type Lists = [typeof BASIC, typeof PATHS, typeof DIRECTED_PATHS, typeof RECENT_PATHS, typeof DIRECTION, typeof TREND];
export type RankingFeature = Lists[number][number];
type Weights = Partial<Record<RankingFeature, number>>;

export function rankingFeatures({ directed, times }: Csr): RankingFeature[] {
  const ifDirected = (names: readonly RankingFeature[]): readonly RankingFeature[] => (directed ? names : []);
  const ifTimed = (names: readonly RankingFeature[]): readonly RankingFeature[] => (times ? names : []);
  return [
    BASIC,
    PATHS,
    ifDirected(DIRECTED_PATHS),
    ifTimed(RECENT_PATHS),
    ifDirected(DIRECTION),
    ifTimed(TREND),
  ].flat();
}

/** The floats in a row of features, with its padding. */
export function rankingWidth(graph: Csr): number {
  return strideOf(rankingFeatures(graph).length);
}

function linear(graph: Csr, byName: Weights, bias: number): Linear {
  const weights = new Float32Array(rankingWidth(graph));
  weights.set(rankingFeatures(graph).map((name) => byName[name] ?? 0));
  return { weights, bias };
}

/** For a graph with too few edges to learn from: resource allocation over two and three steps, and the cosine. */
export function rankingPrior(graph: Csr): Linear {
  return linear(graph, { twoStepWalk: 0.2, commonNeighbours: 0.7, threeStepWalk: 0.3, cosine: 1, reverseArc: 3 }, -9);
}

/** A chance nearly in proportion to the edges that lead to the candidate. */
export function popularityRule(graph: Csr): Linear {
  return linear(graph, { [graph.directed ? "inDegree" : "degree"]: Math.LN2 }, -Math.log(1 + graph.targets.length));
}

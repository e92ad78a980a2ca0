// Which principal components of each block go into a vector, and how much each weighs.
//
// No label says whether the graph or the features matter. But a regularised classifier leans on the heavy columns first,
// and reaches the light ones if those fail. So the few directions that show a pattern are heavy, and the many that may be
// noise are light. The figures were chosen on four public graphs, shuffled copies of them, and the generated graphs of
// scripts/check/node-features.py.
import type { Correlations } from "./likeness.ts";

/**
 * A vector is four blocks side by side: the features spread over the graph, the node's own, the mean of its neighbours'
 * own, and the graph's embedding. They stay apart because linked nodes need not be alike.
 */
export type Blocks<Value = number> = Record<"spread" | "own" | "hop" | "graph", Value>;

export interface Evidence {
  /** The variances of the principal components of the node's own features, descending and above 0. */
  own: Float64Array;
  /** For each of those, the most that it would have by chance if the features were independent. */
  byChance: Float64Array;
  /** For the first of those. */
  correlations: Correlations;
  /** The variances of the components of the spread features: none if linked nodes are not alike. */
  spread: Float64Array;
  /** Those of the graph's embedding, one for each dimension. */
  graph: Float64Array;
  /** As `countGroups` gives it. */
  groups: number;
}

/** Weights are variances, where the leading components of a graph with groups have 1. */
const WEIGHTS = {
  /** Of features that are few or show a pattern, and of many that show none. */
  patterned: 0.5,
  flat: 0.03,
  /** The share that a component keeps beside those that stand out. */
  ownRest: 0.15,
  graphRest: 0.1,
  /** Of a graph with no groups. */
  randomGraph: 0.004,
  /** Of one with a few groups beside far richer features. At full weight, that of `actor` cost 1.5 points. */
  poorerGraph: 0.01,
  /** Times the square of the correlation along edges, which is about 0.6 among cited papers. */
  spread: 30,
  /** As shares of the own block's weight. */
  hop: 0.3,
  untoldHop: 0.02,
};
/** Up to the first, features are single measurements. From the second, they are a vocabulary or an embedding. */
const [FEW_COMPONENTS, MANY_COMPONENTS] = [16, 96];
/** With 64 heavy components of the spread features, the citation graphs lost a point. */
const LEADING_SPREAD = 32;
/** The features and the graph each get at least this share of the columns, since either may be what a user asks about. */
const LEAST_SHARE = 0.16;

/** 0 up to `low` and 1 from `high`, and linear in the logarithm between them. */
function ramp(value: number, low: number, high: number): number {
  return Math.min(1, Math.log(Math.max(value, low) / low) / Math.log(high / low));
}

function between(from: number, to: number, part: number): number {
  return from * (to / from) ** part;
}

/** The variances as shares of the mean of the first `count`. */
function relative(variances: Float64Array, count: number = 4): number[] {
  const leading = variances.subarray(0, count);
  const mean = leading.reduce((sum, variance) => sum + variance, 0) / leading.length;
  return Array.from(variances, (variance) => (mean > 0 ? variance / mean : 0));
}

/** From 0 to 1. A component stands out if features vary together in it, or if it is far above the others, as after an earlier PCA. */
function patternsOf({ own, byChance }: Evidence): Float64Array {
  return own.map((variance, at) =>
    Math.max(ramp(variance / byChance[at], 1.02, 1.3), ramp(variance / own[own.length >> 1], 6, 15)),
  );
}

function ownWeights(evidence: Evidence): number[] {
  const { own } = evidence;
  const least = between(WEIGHTS.patterned, WEIGHTS.flat, ramp(own.length, FEW_COMPONENTS, MANY_COMPONENTS));
  const patterns = patternsOf(evidence);
  const top = between(least, WEIGHTS.patterned, Math.max(...patterns));
  return relative(own).map((share, at) => share * Math.max(least, patterns[at] > 0 ? top : top * WEIGHTS.ownRest));
}

/** The components that tell groups apart. An embedding of roles, or of a graph whose weights make its groups, shows its own. */
function tellingCount({ graph, groups }: Evidence): number {
  // On random graphs, the first component had up to 2.1 times the variance of the sixteenth.
  const standing = graph.filter((variance) => variance > 3 * (graph[15] ?? graph.at(-1))).length;
  return Math.max(standing, groups > 0 ? groups + 1 : 0);
}

function graphWeights(evidence: Evidence): number[] {
  const count = tellingCount(evidence);
  if (count === 0) return relative(evidence.graph).map((share) => share * WEIGHTS.randomGraph);
  // Where the two are unrelated, one must give way: it is the graph if the features have many more patterns than it has groups.
  const patterns = evidence.correlations.isTelling.includes(true) ? 0 : patternsOf(evidence).filter(Boolean).length;
  const level = between(1, WEIGHTS.poorerGraph, ramp(patterns / count, 1.5, 3.5));
  return relative(evidence.graph, Math.min(count, 8)).map(
    (share, at) => level * Math.min(share, 1) * (at < count ? 1 : WEIGHTS.graphRest),
  );
}

/** The mean of the three largest correlations along edges, or 0 if none is positive. */
export function likenessOf({ own }: Correlations): number {
  const largest = own.toSorted((a, b) => b - a).slice(0, 3);
  return largest.reduce((sum, value) => sum + Math.max(0, value), 0) / largest.length;
}

/** The first components of each block, as many as are among the `dimensions` heaviest. */
function heaviest(dimensions: number, weights: Blocks<number[]>): Blocks<number[]> {
  const least = Math.ceil(LEAST_SHARE * dimensions);
  // A few features are kept whole in every block, since a label may need an exact sum of them.
  const areFew = 8 * weights.own.length <= dimensions;
  // The order settles ties. It also keeps hop, which is made from the own block, from being the wider of the two.
  const candidates = (["own", "graph", "spread", "hop"] as const).flatMap((block) =>
    weights[block].map((_, at) => {
      const isAssured = at < least && (areFew || block === "own" || block === "graph");
      return { block, rank: isAssured ? Number.MAX_VALUE / (at + 1) : Math.max(...weights[block].slice(at)) };
    }),
  );
  const kept = candidates.sort((a, b) => b.rank - a.rank).slice(0, dimensions);
  const of = (block: keyof Blocks): number[] =>
    weights[block].slice(0, kept.filter((own) => own.block === block).length);
  return { spread: of("spread"), own: of("own"), hop: of("hop"), graph: of("graph") };
}

/** The variance of each column of each block, up to a common factor, and what was found, for the user. */
export function chooseLayout(dimensions: number, evidence: Evidence): { weights: Blocks<number[]>; finding: string } {
  const { correlations } = evidence;
  const own = ownWeights(evidence);
  const likeness = likenessOf(correlations);
  const untold = own.length <= 2 * FEW_COMPONENTS ? WEIGHTS.untoldHop : 0;
  const weights = heaviest(dimensions, {
    spread: relative(evidence.spread).map(
      (share, at) => share * WEIGHTS.spread * likeness ** 2 * (at < LEADING_SPREAD ? 1 : WEIGHTS.ownRest),
    ),
    own,
    hop: correlations.isTelling.map((isTelling, at) => own[at] * (isTelling ? WEIGHTS.hop : untold)),
    graph: graphWeights(evidence),
  });
  const unlike = correlations.isTelling.includes(true)
    ? "Linked nodes have related features"
    : "The edges show no clear pattern in the features";
  const found =
    weights.spread.length > 0 ? `Linked nodes have alike features (correlation ${likeness.toFixed(2)})` : unlike;
  return { weights, finding: tellingCount(evidence) > 0 ? found : `${found}, and the graph shows no groups` };
}

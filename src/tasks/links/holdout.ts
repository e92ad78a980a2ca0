// The edges that the predictor hides from its own embedding, to learn from.

import { NodevecError } from "../../core/errors.ts";
import { arcSources, filterArcs } from "../../core/graph/arcs.ts";
import { type Csr, findArc, undirected } from "../../core/graph/csr.ts";
import { edgelessNodes } from "../../core/graph/edgeless.ts";
import type { Random } from "../../core/random.ts";
import { type Examples, examplesOf, joinExamples, splitEdges, splitLatest, withTruth } from "./edge-split.ts";
import { sampleNonEdges } from "./non-edges.ts";

/** Hold out few edges, so that features on the training graph match those on the full graph. */
const HIDDEN_SHARE = 0.1;
/** This gives the AUC a standard error of about 0.001, and keeps learning to a second or two. */
const MOST_HIDDEN = 20_000;

/** With fewer later edges than this, there is more to learn from edges hidden at random. */
const FEWEST_LATEST = 20;

export interface EdgeHoldout {
  /** The graph without the hidden edges. */
  residual: Csr;
  /** The hidden edges, and about as many random non-edges. */
  examples: Examples;
  /** How many of the first examples the AUC is taken on. Default: all. */
  scored?: number;
  /** Whether the graph is so nearly a forest that its few edges on cycles cannot stand for the rest. */
  isNearlyForest: boolean;
}

function hiddenShareOf(graph: Csr): number {
  return Math.min(HIDDEN_SHARE, (MOST_HIDDEN * (graph.directed ? 1 : 2)) / graph.targets.length);
}

/** A split hides both arcs of a pair or neither. To learn how often an arc is returned, this hides some single ones. */
function hideReturns({ residual, examples, isNearlyForest }: EdgeHoldout, share: number, random: Random): EdgeHoldout {
  const { targets } = residual;
  const sources = arcSources(residual);
  const isHidden = new Uint8Array(targets.length);
  for (let arc = 0; arc < targets.length; arc++) {
    const back = random.uniform() < share ? findArc(residual, targets[arc], sources[arc]) : -1;
    if (back >= 0 && !isHidden[back]) isHidden[arc] = 1;
  }
  const hidden = (ends: Uint32Array): Uint32Array => ends.filter((_, arc) => isHidden[arc]);
  return {
    isNearlyForest,
    residual: filterArcs(residual, (_source, _target, _weight, arc) => !isHidden[arc]),
    examples: joinExamples(withTruth({ sources: hidden(sources), targets: hidden(targets) }, 1), examples),
  };
}

/**
 * Null if the graph has nothing to learn from. A hidden bridge would leave its ends with no path, and teach that far nodes
 * link, so only edges on cycles are hidden: a forest has none. A clique has no non-edges to tell them from.
 */
export function holdOutEdges(graph: Csr, random: Random): EdgeHoldout | null {
  // `hideReturns` hides as many arcs again.
  const share = hiddenShareOf(graph) / (graph.directed ? 2 : 1);
  try {
    const { residual, test: examples, hiddenShare } = splitEdges(graph, share, random);
    const holdout = { residual, examples, isNearlyForest: hiddenShare < share / 2 };
    return graph.directed ? hideReturns(holdout, 2 * share, random) : holdout;
  } catch (error) {
    if (error instanceof NodevecError) return null;
    throw error;
  }
}

/**
 * Holds out the latest edges of a graph with times, or a longer stretch if the latest mostly bring new nodes. Null if
 * too few join nodes that were known before.
 */
export function holdOutLatest(graph: Csr, random: Random): EdgeHoldout | null {
  for (let share = hiddenShareOf(graph); share < 0.5; share *= 2) {
    const { residual, later } = splitLatest(graph, share);
    if (later.sources.length < FEWEST_LATEST) continue;
    // Many edges may share the last time.
    const some = random.permutation(later.sources.length).subarray(0, MOST_HIDDEN);
    const edges = { sources: some.map((i) => later.sources[i]), targets: some.map((i) => later.targets[i]) };
    // A node that is not yet known would be too easy to rule out. A type of their own keeps those from being drawn.
    const { names, of } = graph.types ?? { names: [""], of: new Uint16Array(graph.nodeCount) };
    const types = { names: [...names, ""], of: of.slice() };
    for (const node of edgelessNodes(residual)) types.of[node] = names.length;
    const [nonEdges] = sampleNonEdges({ ...undirected(graph), types }, [edges], random);
    if (nonEdges.sources.length === 0) return null;
    return { residual, examples: examplesOf(edges, nonEdges), isNearlyForest: false };
  }
  return null;
}

/**
 * Also hides random edges from before the cut, to learn from but not to score. The latest edges may come from a few busy
 * nodes, and would teach that no other node links: on MovieLens, the AUC for each user's next ratings would be 0.76.
 */
export function hideEarlierToo(latest: EdgeHoldout, random: Random): EdgeHoldout {
  const earlier = holdOutEdges({ ...latest.residual, times: undefined }, random);
  if (!earlier) return latest;
  return {
    residual: filterArcs(latest.residual, (source, target) => findArc(earlier.residual, source, target) >= 0),
    examples: joinExamples(latest.examples, earlier.examples),
    scored: latest.examples.truth.length,
    isNearlyForest: false,
  };
}

// Fits a link model: hold out edges, embed the rest, and learn to find them, both among pairs and in top lists.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { pickRows } from "../../compute/linalg/row-source.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import { withoutSelfLoops } from "../../core/graph/arcs.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { named } from "../../core/option-names.ts";
import { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import type { Features } from "../../embed/features/encode.ts";
import { fitWithFeatures } from "../../embed/features/fit.ts";
import type { MethodConfig } from "../../embed/methods/config.ts";
import type { Linear } from "../../learn/classification/mlp.ts";
import { rankingScores } from "../../learn/metrics.ts";
import type { Pairs } from "../../learn/pair-features.ts";
import { describeScores, fitRanking, priorRanking } from "./fit-ranking.ts";
import { type FittedLinks, rankingCount, rankingGroup } from "./fitted.ts";
import { heldOutLists } from "./held-out-lists.ts";
import { type EdgeHoldout, hideEarlierToo, holdOutEdges, holdOutLatest } from "./holdout.ts";
import { Neighbourhoods } from "./neighbourhoods.ts";
import { PairFeatures, priorFor } from "./pair-features.ts";
import { fitPairModel, priorPairModel } from "./pair-model.ts";
import { Ranker } from "./ranker.ts";
import { Timeline } from "./timeline.ts";

export interface FitInput {
  /** With its sides as types, if it is bipartite. */
  graph: Csr;
  config: MethodConfig;
  features?: Features;
  seed: number;
  /** The length of the lists whose held-out scores are reported. */
  top: number;
  /** For a model that answers one question only. What that does not need is left unlearnt; the answer is the same. */
  only?: "pairs" | { sourceTypes: number[] };
}

/** Each step draws from a stream of its own, so that leaving one out changes no other. */
const STREAMS = { holdout: 0, pairs: 1, earlier: 2, lists: 3 };

const NOTHING_TO_LEARN =
  "No held-out AUC: a tree or a clique has no edge to hide and learn from. Links are scored by a fixed rule.";
const TIMES_UNUSED = "The times are not used: too few of the later edges join nodes that had an edge before.";

interface UnitVectors {
  unit: Matrix;
  /** What to expect of pairs with these vectors, before any is seen. */
  prior: Linear;
}

/** The vectors whose cosine is a feature of pairs and of top lists. Every vector that a model uses is made here. */
async function unitVectors(job: Job, graph: Csr, { config, features }: FitInput): Promise<UnitVectors> {
  const { vectors, likeness } = await fitWithFeatures(job, graph, config, features);
  return { unit: vectors.normaliseRows(), prior: priorFor(likeness) };
}

/** A row for each pair, in the pairs' order. They are measured by source, so that a hub is not searched anew for each. */
function featuresBySource(features: PairFeatures, { sources, targets }: Pairs): Matrix {
  const order = range(sources.length).sort((a, b) => sources[a] - sources[b]);
  const places = new Uint32Array(order.length);
  for (const [place, pair] of order.entries()) places[pair] = place;
  const sorted = { sources: order.map((pair) => sources[pair]), targets: order.map((pair) => targets[pair]) };
  return pickRows(features.of(sorted), places);
}

function learnPairs(
  job: Job,
  holdout: EdgeHoldout,
  { unit, prior }: UnitVectors,
  seed: number,
): Pick<FittedLinks, "pairModel" | "auc"> {
  const { residual, examples, isNearlyForest, scored = examples.truth.length } = holdout;
  const rows = featuresBySource(new PairFeatures(new Neighbourhoods(residual, unit)), examples);
  const { pairModel, logOdds } = fitPairModel(rows, examples.truth, new Random(seed, STREAMS.pairs), prior);
  const { auc } = rankingScores(logOdds.subarray(0, scored), examples.truth.subarray(0, scored));
  const kind = `${residual.times ? "latest" : "hidden"} ${residual.directed ? "arc" : "edge"}`;
  const hidden = `${residual.times ? "the " : ""}${counted(examples.truth.indexOf(0), kind)}`;
  const doubt = isNearlyForest
    ? " The graph is nearly a tree and could spare no more, so expect less on new links."
    : "";
  job.note(`Held-out AUC ${auc.toFixed(3)}, on ${hidden} against random non-edges.${doubt}`);
  return { auc, pairModel };
}

/** `timeline` lacks the held-out edges, or has times by which to hide them. */
function learnLists(
  job: Job,
  holdout: EdgeHoldout,
  timeline: Timeline,
  { graph, seed, top, only }: FitInput,
): Pick<FittedLinks, "rankings" | "heldOut"> {
  const ranker = new Ranker(timeline);
  const { typeOf } = ranker.pairing;
  const groups = range(rankingCount(graph));
  const learnt = Array.from(groups, (group) => {
    const isWanted = !only || (only !== "pairs" && only.sourceTypes.some((type) => rankingGroup(type) === group));
    const sources = range(isWanted ? graph.nodeCount : 0).filter((node) => rankingGroup(typeOf[node]) === group);
    const random = new Random(seed, STREAMS.lists + group);
    job.progress("learning", group / groups.length);
    return fitRanking(ranker, heldOutLists(holdout, timeline, random.shuffle(sources)), top, random);
  });
  job.progress("learning", 1);
  const heldOut = learnt.flatMap(({ scores }) => scores ?? []);
  for (const scores of heldOut) job.note(describeScores(scores));
  return { rankings: learnt.map(({ ranking }) => ranking), heldOut };
}

function priorLists(graph: Csr): Pick<FittedLinks, "rankings" | "heldOut"> {
  return { rankings: Array.from({ length: rankingCount(graph) }, () => priorRanking(graph)), heldOut: [] };
}

function stored(unit: Matrix): FittedLinks["vectors"] {
  return { values: unit.toArray(), dimensions: unit.columns };
}

async function fitWithoutTimes(job: Job, edges: Csr, input: FitInput): Promise<FittedLinks> {
  const { runtime } = job;
  const graph = { ...input.graph, times: undefined };
  const holdout = holdOutEdges(edges, new Random(input.seed, STREAMS.holdout));
  // These vectors serve the answers too: a second embedding, of the whole graph, adds under 0.002 to the AUC.
  const vectors = await unitVectors(job, holdout?.residual ?? graph, input);
  const { unit, prior } = vectors;
  if (!holdout) {
    job.note(NOTHING_TO_LEARN);
    return { graph, vectors: stored(unit), pairModel: priorPairModel(graph, prior), auc: null, ...priorLists(graph) };
  }
  const pairs = runtime.scoped(() => learnPairs(job, holdout, vectors, input.seed));
  const lists =
    input.only === "pairs" ? priorLists(graph) : learnLists(job, holdout, new Timeline(holdout.residual, unit), input);
  return { graph, vectors: stored(unit), ...pairs, ...lists };
}

async function fitWithTimes(job: Job, holdout: EdgeHoldout, input: FitInput): Promise<FittedLinks> {
  const { graph, only, seed } = input;
  const forPairs = hideEarlierToo(holdout, new Random(seed, STREAMS.earlier));
  const earlier = await unitVectors(job, forPairs.residual, input);
  const pairs = job.runtime.scoped(() => learnPairs(job, forPairs, earlier, seed));
  const lists = job.runtime.scoped(() => {
    if (only === "pairs") return priorLists(graph);
    if (input.features)
      job.note(`With times, node features count for pairs only. For top lists, pass ${named("time", false)}.`);
    return learnLists(job, holdout, new Timeline(graph, earlier.unit), input);
  });
  // The newest nodes have no vector yet. With times, only pairs use the vectors.
  const { unit } = !only || only === "pairs" ? await unitVectors({ ...job, note: () => {} }, graph, input) : earlier;
  return { graph, vectors: stored(unit), ...pairs, ...lists };
}

function fitLinksJob(job: Job, input: FitInput): Promise<FittedLinks> {
  const edges = withoutSelfLoops(input.graph);
  const latest = edges.times && holdOutLatest(edges, new Random(input.seed, STREAMS.holdout));
  if (latest) return fitWithTimes(job, latest, input);
  if (edges.times) job.note(TIMES_UNUSED);
  return fitWithoutTimes(job, { ...edges, times: undefined }, input);
}

export default defineJob("fit-links", fitLinksJob);

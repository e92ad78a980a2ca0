import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { requireEdges } from "../../core/graph/edgeless.ts";
import { type Graph, type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { choice, integer, resolveOptions, type Settings } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import type { EmbeddingCluster } from "../../embed/distributed/cluster.ts";
import { type DescribedGraph, type FeatureOptions, splitFeatureOptions } from "../../embed/features/describe.ts";
import { encodeFeatures } from "../../embed/features/encode.ts";
import { workOf } from "../../embed/fit.ts";
import { logisticWork } from "../../learn/classification/logistic.ts";
import { matchLabels } from "../../learn/classification/match-labels.ts";
import { checkRatios, nodeScoreOptions } from "../../learn/classification/scores.ts";
import { EDGE_FEATURES } from "../../learn/pair-features.ts";
import { linkScoreOptions } from "../evaluate-links/scores.ts";
import { largestComponent } from "../links/edge-split.ts";
import type { Outcome, Problem } from "./compare.job.ts";
import compareJob from "./compare.job.ts";
import { type GridSearch, listRuns, type Run } from "./grid-search.ts";
import { type Comparison, summariseRuns } from "./summary.ts";
import { describeWithoutLabels } from "./without-labels.ts";

export const compareOptions = {
  ratios: { ...nodeScoreOptions.ratios, about: "with labels: shares of the labelled nodes to train on" },
  repeats: integer(1, 1000, undefined, "random splits (default: 10 with labels, else 3)"),
  hide: { ...linkScoreOptions.hide, about: "without labels: share of the edges to hide" },
  feature: choice([...EDGE_FEATURES, "dot", "own"], "hadamard", "without labels: how a pair is scored"),
  regularization: nodeScoreOptions.regularization,
};

/** Does all the runs, anywhere and in any order, and gives their outcomes in the order of `runs`. */
export type Runner = (problem: Problem, runs: Run[], options: RunOptions) => Promise<Outcome[]>;

/** Other machines that do the work. The package nodevec-cluster makes one. */
export interface Cluster extends EmbeddingCluster {
  compare: Runner;
}

type ProblemOptions = Partial<Settings<typeof compareOptions>> & { labels?: LabelsInput; seed?: number };
export type CompareOptions = ProblemOptions &
  FeatureOptions &
  GridSearch &
  RunOptions & { cluster?: Cluster; runner?: Runner };

/** What the runs are scored on: classification if there are labels, else link prediction. */
function problemOf(
  graph: Graph,
  { labels, seed, ...given }: ProblemOptions,
  note?: RunOptions["onNote"],
  described?: DescribedGraph,
): Problem {
  const { feature } = resolveOptions(compareOptions, given, "compare");
  requireEdges(graph.csr);
  if (labels) {
    const settings = resolveOptions(nodeScoreOptions, { ...given, seed }, "With labels, compare");
    const { rows, membership } = matchLabels(graph, toLabels(labels), note);
    checkRatios(rows.length, settings.ratios);
    return { task: "nodes", graph: graph.csr, labelled: { rows, membership }, settings, features: described?.features };
  }
  const settings = resolveOptions(linkScoreOptions, { ...given, feature, seed }, "Without labels, compare");
  const { component, nodes } = largestComponent(graph.csr);
  if (nodes.length < graph.nodeCount) {
    note?.(`Using the largest component: ${counted(nodes.length, "node")} of ${graph.nodeCount}.`);
  }
  const features =
    described &&
    encodeFeatures(
      described.encoders,
      described.table,
      Int32Array.from(nodes, (node) => described.rows[node]),
    );
  return { task: "links", graph: component, settings, features };
}

/** Does one run on this machine, in a job of its own, so that none inherits another's memory. */
export function doRun(problem: Problem, { config }: Run, options: RunOptions = {}): Promise<Outcome> {
  const { graph, settings } = problem;
  const rows = problem.task === "links" ? graph.targets.length : problem.labelled.rows.length;
  const scoring = settings.repeats * logisticWork(rows * Number(config.settings.dimensions), 1);
  return runJob(compareJob, { problem, config }, options, { work: workOf(graph, config) + scoring });
}

/** One at a time, so that each has every thread and their times can be compared. */
async function runInTurn(problem: Problem, runs: Run[], options: RunOptions): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const progress = (fraction: number): void =>
    options.onProgress?.({ stage: "comparing", fraction: (outcomes.length + fraction) / runs.length });
  // A grid would repeat its method's notes at every point.
  const said = new Set<string>();
  const onNote = (text: string): void => {
    if (!said.has(text)) options.onNote?.(text);
    said.add(text);
  };
  for (const run of runs) {
    const outcome = await doRun(problem, run, {
      ...options,
      onProgress: ({ fraction }) => progress(fraction),
      onNote,
    });
    progress(1);
    outcomes.push(outcome);
  }
  return outcomes;
}

/** Scores several methods, or a grid of their options, on the same splits. */
export async function compare(input: GraphInput, options: CompareOptions = {}): Promise<Comparison> {
  const [run, all] = splitOptions(options);
  const [request, own] = splitFeatureOptions(all);
  const { labels: givenLabels, ratios, repeats, hide, feature, regularization, cluster, runner, ...search } = own;
  const runs = listRuns(search);
  const labels = givenLabels && toLabels(givenLabels);
  const given = { labels, ratios, repeats, hide, feature, regularization, seed: search.seed };
  const graph = await toGraph(input);
  const described = request && describeWithoutLabels(graph, request, labels, run.onNote);
  const problem = problemOf(described?.graph ?? graph, given, run.onNote, described);
  const outcomes = await (runner ?? cluster?.compare ?? runInTurn)(problem, runs, run);
  return { ...summariseRuns(problem.task, runs, outcomes), ...(described && { labelColumns: described.labelColumns }) };
}

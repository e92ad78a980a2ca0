import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import { refuseLeak } from "../../embed/features/leak.ts";
import { isMultiLabel } from "../../learn/classification/classes.ts";
import { logisticWork } from "../../learn/classification/logistic.ts";
import { matchLabels } from "../../learn/classification/match-labels.ts";
import { nodeScoreOptions, type RatioScores } from "../../learn/classification/scores.ts";
import { vectorsOf } from "../../learn/vectors.ts";
import evaluateNodesJob from "./evaluate-nodes.job.ts";

export type EvaluateNodesOptions = Partial<Settings<typeof nodeScoreOptions>> & RunOptions;

export interface NodeEvaluation {
  /** Labelled nodes that have a vector. */
  nodes: number;
  classes: number;
  /** If so, each test node was given as many labels as it truly has. */
  multiLabel: boolean;
  scores: RatioScores[];
}

/** Scores an embedding by how well logistic regression on a share of the labels predicts the rest. */
export async function evaluateNodes(
  embedding: Embedding,
  labels: LabelsInput,
  options: EvaluateNodesOptions = {},
): Promise<NodeEvaluation> {
  const [run, given] = splitOptions(options);
  const settings = resolveOptions(nodeScoreOptions, given, "evaluate nodes");
  const known = toLabels(labels);
  refuseLeak(embedding, known);
  const { rows, membership, names } = matchLabels(embedding, known, run.onNote);
  const vectors = vectorsOf(embedding, rows);
  const fits = settings.repeats * settings.ratios.reduce((sum, ratio) => sum + ratio);
  const plan = { work: fits * logisticWork(vectors.values.length, names.length) };
  const scores = await runJob(evaluateNodesJob, { vectors, membership, settings }, run, plan);
  return { nodes: rows.length, classes: names.length, multiLabel: isMultiLabel(membership), scores };
}

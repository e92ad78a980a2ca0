import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { classSizes, isMultiLabel, type Membership } from "../../learn/classification/classes.ts";
import { logisticWork } from "../../learn/classification/logistic.ts";
import { matchLabels } from "../../learn/classification/match-labels.ts";
import type { Summary } from "../../learn/metrics.ts";
import { vectorsOf } from "../../learn/vectors.ts";
import type { CollectionInput } from "../embed-graphs/collection-input.ts";
import { embedGraphs } from "../embed-graphs/embed-graphs.ts";
import evaluateGraphsJob, { graphScoreOptions, usualRepeats } from "./evaluate-graphs.job.ts";

export type EvaluateGraphsOptions = Partial<Settings<typeof graphScoreOptions>> & RunOptions;

export interface GraphEvaluation {
  /** Labelled graphs that have a vector. */
  graphs: number;
  classes: number;
  folds: number;
  repeats: number;
  /** Over all folds of all repeats. */
  accuracy: Summary;
  /** The accuracy of always answering the commonest class. */
  baseline: number;
}

function checkClasses(membership: Membership, graphs: number, folds: number): void {
  const all = counted(graphs, "labelled graph");
  if (isMultiLabel(membership)) throw new NodevecError("Some graphs have several labels. Give each one class.");
  if (graphs < folds)
    throw new NodevecError(`${all} cannot make ${folds} folds.`, {
      cures: [{ options: { folds: graphs }, effect: "leave one out at a time" }],
    });
  if (membership.classCount > graphs / 2) {
    throw new NodevecError(`${all} have ${membership.classCount} different labels. Give classes, not measurements.`);
  }
}

/** The cross-validated accuracy of logistic regression on graph vectors. A collection is first embedded by default. */
export async function evaluateGraphs(
  input: Embedding | CollectionInput,
  labels: LabelsInput,
  options: EvaluateGraphsOptions = {},
): Promise<GraphEvaluation> {
  const [run, given] = splitOptions(options);
  const settings = resolveOptions(graphScoreOptions, given, "evaluate graphs");
  const { folds, seed } = settings;
  const embedding = input instanceof Embedding ? input : await embedGraphs(input, { ...run, seed });
  const { rows, membership, names } = matchLabels(embedding, toLabels(labels), run.onNote);
  checkClasses(membership, rows.length, folds);
  const repeats = settings.repeats ?? usualRepeats(rows.length);
  const vectors = vectorsOf(embedding, rows);
  const work = folds * repeats * logisticWork(vectors.values.length, names.length);
  const order = { vectors, membership, settings };
  const accuracy = await runJob(evaluateGraphsJob, order, run, { work });
  const baseline = classSizes(membership).reduce((a, b) => Math.max(a, b)) / rows.length;
  return { graphs: rows.length, classes: names.length, folds, repeats, accuracy, baseline };
}

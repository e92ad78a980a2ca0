import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { degreesOf, undirected } from "../../core/graph/csr.ts";
import { type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { integer, real, resolveOptions, type Settings } from "../../core/options.ts";
import { refuseLeak } from "../../embed/features/leak.ts";
import { matchNodes } from "../../embed/growth/match-nodes.ts";
import { isMultiLabel } from "../../learn/classification/classes.ts";
import type { CrossValidation } from "../../learn/classification/classifier.ts";
import { logisticWork } from "../../learn/classification/logistic.ts";
import { checkFound, findRows, matchLabels } from "../../learn/classification/match-labels.ts";
import { splitSeedOption } from "../../learn/classification/scores.ts";
import { vectorsOf } from "../../learn/vectors.ts";
import classifyJob from "./classify.job.ts";
import type { Recall } from "./positive-unlabelled.ts";

export const classifyOptions = {
  top: integer(1, 2 ** 32 - 1, undefined, "labels to give for each node or, for a bare list, nodes to give"),
  folds: integer(2, 1000, 5, "folds of the cross-validation"),
  regularization: real(1e-9, 1e9, undefined, "strength of the L2 penalty, 1 ÷ C (default: scaled to the vectors)"),
  seed: splitSeedOption,
};

export type ClassifyOptions = Partial<Settings<typeof classifyOptions>> &
  RunOptions & {
    /** With a bare list of ids: the graph, to compare with ranking by degree. */
    graph?: GraphInput;
  };

export interface Prediction {
  id: string;
  label: string;
  probability: number;
}

export interface Classification {
  /** For the unlabelled nodes, in the embedding's order; for a bare list, for all other nodes, likeliest first. */
  predictions: Prediction[];
  /** Labelled or listed nodes that have a vector. */
  known: number;
  multiLabel: boolean;
  /** Null for a bare list. */
  validation: CrossValidation | null;
  /** For a bare list of two ids or more: cross-validated recall at a few depths of the ranking. */
  recalls: Recall[];
}

/** The label of the predictions for a bare list. */
const LISTED = "listed";

function matchList(embedding: Embedding, ids: string[], note: RunOptions["onNote"]): Uint32Array {
  const rows = Uint32Array.from(findRows(embedding, ids, "listed", note).filter((row) => row >= 0));
  if (rows.length === embedding.size) throw new NodevecError("Every node is on the list, so none is left to rank.");
  return rows;
}

async function degreeOfEachRow(input: GraphInput, embedding: Embedding): Promise<Float32Array> {
  const graph = await toGraph(input);
  const degrees = degreesOf(undirected(graph.csr));
  const ofRows = new Float32Array(embedding.size);
  checkFound(embedding, graph.ids, matchNodes(embedding, graph).oldRows, "graph").forEach((row, node) => {
    if (row >= 0) ofRows[row] = degrees[node];
  });
  return ofRows;
}

/** Predicts labels for the nodes that have none. Given a bare list of ids, ranks all other nodes by likeness to them. */
export async function classify(
  embedding: Embedding,
  labels: LabelsInput,
  options: ClassifyOptions = {},
): Promise<Classification> {
  const [run, { graph, ...given }] = splitOptions(options);
  const settings = resolveOptions(classifyOptions, given, "classify");
  const known = toLabels(labels);
  refuseLeak(embedding, known);
  const isBare = known.size > 0 && [...known.values()].every((list) => list.length === 0);
  if (graph && !isBare)
    throw new NodevecError("The graph serves only a bare list of ids.", {
      cures: [{ options: { graph: undefined }, effect: "predict labels" }],
    });
  const { rows, membership, names } = isBare
    ? { rows: matchList(embedding, [...known.keys()], run.onNote), membership: null, names: [LISTED] }
    : matchLabels(embedding, known, run.onNote);
  const degrees = graph ? await degreeOfEachRow(graph, embedding) : null;
  const input = { vectors: vectorsOf(embedding), rows, membership, degrees, settings };
  const trained = (isBare ? embedding.size : rows.length) * embedding.dimensions;
  const plan = { work: settings.folds * logisticWork(trained, names.length) };
  const { predicted, validation = null, recalls = [] } = await runJob(classifyJob, input, run, plan);
  const predictions = Array.from(predicted.rows, (row, i) => ({
    id: embedding.idTable.at(row),
    label: names[predicted.classes[i]],
    probability: predicted.probabilities[i],
  }));
  const multiLabel = membership !== null && isMultiLabel(membership);
  return { predictions, known: rows.length, multiLabel, validation, recalls };
}

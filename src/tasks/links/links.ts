import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { NodevecError } from "../../core/errors.ts";
import { Graph, type GraphInput, type NodeId } from "../../core/graph/graph.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import type { LinkAnswer, LinkQuestion } from "./answers.ts";
import type { FitInput } from "./fit-links.job.ts";
import { type FitLinksOptions, planFit, runFit } from "./fit-links.ts";
import type { FittedLinks, HeldOutScores } from "./fitted.ts";
import { LinkModel, linkOptions } from "./link-model.ts";
import linksJob from "./links.job.ts";
import { askNodes, askPairs, type Link, type LinkRequest } from "./questions.ts";

type QuestionOptions = Partial<Settings<typeof linkOptions>> & {
  /** The nodes to find links for. Default: all. */
  nodes?: Iterable<NodeId>;
  /** Pairs to score, in place of finding links. */
  pairs?: Iterable<readonly [NodeId, NodeId]>;
};

export type LinksOptions = QuestionOptions & FitLinksOptions;

/** The links are made as they are read, since a large graph has millions. They can be read again. */
export interface PredictedLinks extends Iterable<Link> {
  /** On edges hidden from the predictor. Null for a graph that has none to spare, such as a tree. */
  auc: number | null;
  /** Recall and NDCG of top lists on held-out edges, beside those of popularity, for each type of source. */
  heldOut: readonly HeldOutScores[];
}

/** Roughly the multiply-adds that scoring a pair, and listing a node's links, are worth. */
const WORK = { pair: 30_000, node: 3e6 };

/** Up to this much, some tens of milliseconds, a loaded model answers itself, and is not loaded again in a worker. */
const MOST_LOCAL_WORK = 6e7;

function workOf(question: LinkQuestion): number {
  return "pairs" in question ? WORK.pair * question.pairs.sources.length : WORK.node * question.nodes.length;
}

function predicted({ auc, heldOut }: FittedLinks, { read }: LinkRequest, found: LinkAnswer): PredictedLinks {
  return { auc, heldOut, [Symbol.iterator]: () => read(found) };
}

/** Checks the options of a question. The function that it gives checks the ids, once the graph is known. */
export function checkQuestion({
  nodes,
  pairs,
  ...given
}: QuestionOptions): (graph: Graph, run: RunOptions) => LinkRequest {
  const { top, sourceType } = resolveOptions(linkOptions, given, "links");
  if (!pairs) return (graph) => askNodes(graph, nodes, top, sourceType);
  if (nodes || given.top !== undefined || sourceType !== undefined) {
    const others = `${named(sourceType === undefined ? "top" : "sourceType")} and the nodes`;
    throw new NodevecError(`${named("pairs")} scores just the pairs given. Leave out ${others}, or the pairs.`);
  }
  return (graph, { onNote }) => askPairs(graph, pairs, onNote);
}

/** The buffers in `transfer` are moved to the worker, and are of no use afterwards. */
export async function answer(
  fitted: FittedLinks,
  request: LinkRequest,
  run: RunOptions,
  transfer?: ArrayBuffer[],
): Promise<PredictedLinks> {
  const { question } = request;
  const found = await runJob(linksJob, { fitted, question }, run, { work: workOf(question), transfer });
  return predicted(fitted, request, found);
}

/** What of a model `question` needs. */
export function needsOf(question: LinkQuestion, { types }: Graph): Partial<Pick<FitInput, "top" | "only">> {
  if ("pairs" in question) return { only: "pairs" };
  const sourceTypes = types ? [...new Set(question.nodes.map((node) => types.of[node]))] : [0];
  return { top: question.top, only: { sourceTypes } };
}

/**
 * The likeliest missing links of each node, best first; or, with `pairs`, a score for each pair in its order.
 * Given a graph, it first fits a model as `fitLinks` does.
 */
export async function links(input: GraphInput | LinkModel, options: LinksOptions = {}): Promise<PredictedLinks> {
  const { top, sourceType, nodes, pairs, ...fitOptions } = options;
  const ask = checkQuestion({ top, sourceType, nodes, pairs });
  if (input instanceof LinkModel) {
    const [run, method] = splitOptions(fitOptions);
    resolveOptions({}, method, "With a fitted model, links");
    const { idTable, fitted } = input.stored;
    const request = ask(new Graph(idTable, fitted.graph), run);
    if (workOf(request.question) > MOST_LOCAL_WORK) return answer(fitted, request, run);
    run.signal?.throwIfAborted();
    return predicted(fitted, request, input.answer(request.question));
  }
  const plan = await planFit(input, fitOptions, "links");
  const request = ask(plan.graph, plan.run);
  const { fitted } = await runFit(plan, needsOf(request.question, plan.graph));
  return answer(fitted, request, plan.run, [fitted.vectors.values.buffer as ArrayBuffer]);
}

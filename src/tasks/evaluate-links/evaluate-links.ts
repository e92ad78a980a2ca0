import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { requireEdges } from "../../core/graph/edgeless.ts";
import { Graph, type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { workOf } from "../../embed/fit.ts";
import { type MethodOptions, resolveConfig } from "../../embed/methods/config.ts";
import { logisticWork } from "../../learn/classification/logistic.ts";
import { type Vectors, vectorsFor } from "../../learn/vectors.ts";
import { largestComponent } from "../links/edge-split.ts";
import evaluateLinksJob from "./evaluate-links.job.ts";
import { type LinkScores, linkScoreOptions } from "./scores.ts";

type Embed = (residual: Graph) => Embedding | Promise<Embedding>;

export type EvaluateLinksOptions = Partial<Settings<typeof linkScoreOptions>> &
  MethodOptions &
  RunOptions & {
    /** Embeds each residual graph in place of a method of ours, to score another tool. */
    embed?: Embed;
  };

export interface LinkEvaluation extends LinkScores {
  /** Null for another tool. */
  method: string | null;
  /** The size of the largest component, which alone is used. */
  nodes: number;
  directed: boolean;
}

/** The dimensions assumed in guessing how many threads the classifier can use. */
const USUAL_DIMENSIONS = 128;

/** Hides edges, embeds the rest of the graph, and scores how well the hidden edges are told from non-edges. */
export async function evaluateLinks(input: GraphInput, options: EvaluateLinksOptions = {}): Promise<LinkEvaluation> {
  const [run, { feature, hide, repeats, regularization, seed, embed, ...method }] = splitOptions(options);
  const settings = resolveOptions(linkScoreOptions, { feature, hide, repeats, regularization, seed }, "evaluate links");
  if (embed) resolveOptions({}, method, "With another tool to embed, evaluate links");
  const config = embed ? null : resolveConfig(method, "evaluate links");
  const whole = await toGraph(input);
  requireEdges(whole.csr);
  const { component: graph, nodes } = largestComponent(whole.csr);
  if (nodes.length < whole.nodeCount) {
    run.onNote?.(`Using the largest component, which leaves out ${counted(whole.nodeCount - nodes.length, "node")}.`);
  }
  const embedElsewhere = async (residual: Csr): Promise<Vectors> => {
    const ids = Array.from(nodes, (node) => whole.idTable.at(node));
    return vectorsFor(await (embed as Embed)(new Graph(IdTable.from(ids), residual)), ids);
  };
  const each = (config ? workOf(graph, config) : 0) + logisticWork(graph.targets.length * USUAL_DIMENSIONS, 1);
  const plan = { work: settings.repeats * each, services: { embed: embedElsewhere } };
  const scores = await runJob(evaluateLinksJob, { graph, config, settings }, run, plan);
  return { method: config?.method ?? null, nodes: nodes.length, directed: graph.directed, ...scores };
}

import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { properArcs } from "../../core/graph/arcs.ts";
import { requireEdges } from "../../core/graph/edgeless.ts";
import { Graph, type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { DEFAULT_SEED } from "../../core/options.ts";
import { describeGraph, type FeatureOptions, splitFeatureOptions } from "../../embed/features/describe.ts";
import type { Features } from "../../embed/features/encode.ts";
import { workOf } from "../../embed/fit.ts";
import { type MethodConfig, type MethodOptions, resolveConfig } from "../../embed/methods/config.ts";
import fitLinksJob, { type FitInput } from "./fit-links.job.ts";
import { USUAL_TOP } from "./fit-ranking.ts";
import type { StoredLinks } from "./fitted.ts";
import { type LinkModel, openLinkModel } from "./link-model.ts";
import { findSides } from "./sides.ts";

export type FitLinksOptions = MethodOptions & FeatureOptions & RunOptions;

/** A fit whose options and graph have been checked. */
export interface FitPlan {
  /** With its sides as types, if it is bipartite. */
  graph: Graph;
  config: MethodConfig;
  features?: Features;
  seed: number;
  run: RunOptions;
}

/** Roughly the multiply-adds for each arc that learning from the held-out edges is worth. */
const LEARNING_WORK = 100_000;

/** `owner` is the function that the options were given to. */
export async function planFit(input: GraphInput, options: FitLinksOptions, owner: string): Promise<FitPlan> {
  const [run, own] = splitOptions(options);
  const [request, method] = splitFeatureOptions(own);
  const seed = method.seed ?? DEFAULT_SEED;
  const config = resolveConfig({ ...method, seed }, owner, "cosines");
  const given = await toGraph(input);
  // Before the times are read, so that a graph with no edges is not refused for having no times.
  requireEdges(given.csr);
  const { idTable, csr, times } = given;
  const types = csr.types ?? findSides(properArcs(csr));
  if (types !== csr.types) run.onNote?.("The graph is bipartite, so only links between its two sides count.");
  const graph = new Graph(idTable, { ...csr, types, times });
  const described =
    request && describeGraph(graph, { ...request, settings: { ...request.settings, keepsLabels: true } }, run.onNote);
  return { graph: described?.graph ?? graph, config, features: described?.features, seed, run };
}

export async function runFit(
  { graph, config, features, seed, run }: FitPlan,
  { top = USUAL_TOP, only }: Partial<Pick<FitInput, "top" | "only">> = {},
): Promise<StoredLinks> {
  const { idTable, csr } = graph;
  const work = workOf(csr, config) + LEARNING_WORK * csr.targets.length;
  return {
    idTable,
    fitted: await runJob(fitLinksJob, { graph: csr, config, features, seed, top, only }, run, { work }),
  };
}

/** Learns a model that then lists and scores links synchronously, and can be saved. */
export async function fitLinks(input: GraphInput, options: FitLinksOptions = {}): Promise<LinkModel> {
  const plan = await planFit(input, options, "fitLinks");
  return openLinkModel(await runFit(plan), plan.run);
}

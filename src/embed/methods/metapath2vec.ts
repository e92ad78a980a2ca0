// metapath2vec++: Dong, Chawla and Swami 2017, "Scalable Representation Learning for Heterogeneous Networks".
// Skip-gram on walks whose node types follow a metapath, with each negative drawn from the type of its context.

import type { Job } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import type { Csr, NodeTypes } from "../../core/graph/csr.ts";
import { named } from "../../core/option-names.ts";
import { integer, type Settings, text, withDefault } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { postProcess } from "../post-process.ts";
import { fillFromNeighbours } from "../propagation/fill.ts";
import { bernoulli, tabulate } from "../trainer/family.ts";
import { type MetapathSource, metapathWalks } from "../walks/metapath-walks.ts";
import { deriveMetapaths, type Metapath, parseMetapaths, showMetapaths, typeSizes } from "../walks/metapaths.ts";
import { deepwalk } from "./deepwalk.ts";
import type { Fit, FitOptions } from "./method.ts";
import { defineWalkMethod, fitWalks, planOf, type WalkMethod } from "./walk-method.ts";

/** By default there are this many walks for each node of a type on the metapath, however few they start from. */
const WALKS_PER_NODE = 4;

const base = deepwalk.options;
const options = {
  ...base,
  numWalks: integer(0, 1_000_000, 0, `walks from each node of the first type; 0 for ${WALKS_PER_NODE} a node in all`),
  windowSize: withDefault(base.windowSize, 4),
  negatives: withDefault(base.negatives, 2),
  smooth: withDefault(base.smooth, 4),
  metapath: text(undefined, "the node types that walks follow, as in author,paper,author (default: derived)"),
};
type Chosen = Settings<typeof options>;

function defaultWalkCount(paths: Metapath[], types: NodeTypes): number {
  const sizes = typeSizes(types);
  const nodesOf = (some: number[]): number => some.reduce((sum, type) => sum + sizes[type], 0);
  return Math.ceil((WALKS_PER_NODE * nodesOf([...new Set(paths.flat())])) / nodesOf(paths.map(([first]) => first)));
}

function walks(job: Job, graph: Csr, { metapath, numWalks, walkLength }: Chosen, seed: number): MetapathSource {
  const types = graph.types as NodeTypes;
  const paths = metapath === undefined ? deriveMetapaths(graph, types) : parseMetapaths(metapath, graph, types);
  const origin = metapath === undefined ? `, derived from the graph's types. ${named("metapath")} sets another` : "";
  job.note(`Walks follow ${showMetapaths(paths, types)}${origin}.`);
  const settings = { numWalks: numWalks || defaultWalkCount(paths, types), walkLength };
  return metapathWalks(job.runtime, graph, types, paths, settings, seed);
}

async function run(job: Job, graph: Csr, settings: Chosen, fitOptions: FitOptions): Promise<Fit> {
  const plan = planOf(settings, fitOptions.family ?? tabulate(bernoulli));
  const source = walks(job, graph, settings, plan.seed);
  // Given only the node count, it leaves post-processing undone. That must wait until every node has a vector.
  const fit = (await fitWalks(
    job,
    () => source,
    graph.nodeCount,
    settings,
    { ...plan, types: graph.types?.of },
    fitOptions,
  )) as Fit;
  const unwalked = range(graph.nodeCount).filter((node) => !source.walked[node]);
  const filled = fillFromNeighbours(fit.vectors, graph, unwalked);
  if (filled > 0)
    job.note(`${counted(filled, "node")} that no walk reached took the mean of their neighbours' vectors.`);
  if (settings.smooth === 0) return fit;
  const mean = { shape: [settings.dimensions], data: postProcess(fit.vectors, graph, settings.smooth) };
  return { ...fit, tensors: { ...fit.tensors, mean } };
}

const onWalks = defineWalkMethod({
  summary: "metapath2vec++: skip-gram on walks that follow a pattern of node types",
  options,
  takes: { direction: false, weights: true, needsTypes: true },
  family: () => bernoulli,
  walks,
  typedNegatives: true,
});

export const metapath2vec: WalkMethod<typeof options> = {
  ...onWalks,
  work: (graph, settings) => onWalks.work(graph, { ...settings, numWalks: settings.numWalks || WALKS_PER_NODE }),
  run,
};

import { kernelLimit } from "../compute/worker/memory-limits.ts";
import { prewarmCoordinator, stopPrewarmed } from "../compute/worker/prewarm.ts";
import { type JobPlan, type RunOptions, splitOptions } from "../compute/worker/run.ts";
import { Embedding, type Model } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import type { Csr, NodeTypes } from "../core/graph/csr.ts";
import { degreesOf } from "../core/graph/csr.ts";
import { edgelessNodes, noteEdgeless, requireEdges } from "../core/graph/edgeless.ts";
import { type GraphInput, toGraph } from "../core/graph/graph.ts";
import { IdTable } from "../core/graph/ids.ts";
import { named } from "../core/option-names.ts";
import { counted } from "../core/words.ts";
import { type EmbeddingCluster, refuseLocal } from "./distributed/cluster.ts";
import { fadingOf, halfLifeOf } from "./fading.ts";
import { describeGraph, type FeatureOptions, splitFeatureOptions } from "./features/describe.ts";
import { addDescribedNodes, describeFor, graphPartOf } from "./features/grow.ts";
import { checkFeatureMemory, withFeatures } from "./features/with-features.ts";
import { workOf } from "./fit.ts";
import { type GrowthOptions, growthOf } from "./growth/growth.ts";
import { checkMemory } from "./memory/limits.ts";
import { workloadOf } from "./memory/workload.ts";
import { type MethodConfig, type MethodOptions, resolveConfig, walkConfig } from "./methods/config.ts";
import type { Embedded, FitOptions } from "./methods/method.ts";
import { trainingWork } from "./methods/walk-method.ts";
import { type Prior, refreshConfig } from "./refresh/fit.ts";
import { priorOf } from "./refresh/prior.ts";
import { runEmbed } from "./run-embed.ts";
import { type CorpusSurvey, serveWalks, survey, toCorpus, type WalksInput } from "./walks/corpus.ts";

interface ResultOptions {
  /** Keeps the raw matrices in `embedding.model`, so that it can be saved whole and trained further. Default: false. */
  keepModel?: boolean;
  /** Called a few times a second with the vectors so far, by the methods that train on walks. */
  onSnapshot?: (embedding: Embedding, fraction: number) => void;
}

export type EmbedOptions = MethodOptions &
  RunOptions &
  GrowthOptions &
  FeatureOptions &
  ResultOptions & {
    /** An earlier embedding to refresh: training is brief, and the result lies in the same space. */
    init?: Embedding;
    /** Other machines to train on, from the package nodevec-cluster. */
    cluster?: EmbeddingCluster;
  };

/** Options that need the graph itself. */
const GRAPH_ONLY = ["numWalks", "walkLength", "p", "q", "smooth", "init", "halfLife", "nodeFeatures"] as const;

/** What a run computes: its graph or walks with their ids, its method, and the model that it starts from. */
export interface Subject {
  data: ({ graph: Csr } | { corpus: CorpusSurvey }) & { ids: IdTable };
  config: MethodConfig;
  prior?: Prior;
}

/** Starts the job. */
export type Attempt = (config: MethodConfig, run: RunOptions, plan: Omit<JobPlan, "work">) => Promise<Embedded>;

export interface Checkpoint {
  /** The configuration to run. That of a checkpoint from another version prevails over today's defaults. */
  configFor(config: MethodConfig, given: MethodOptions): MethodConfig;
  /** Makes an attempt that saves as it goes, and that resumes from what an earlier one saved. */
  run(subject: Subject, run: RunOptions, attempt: Attempt): Promise<Embedded>;
}

/** Runs the job, under the checkpoint if there is one, and joins its result to the ids. */
async function embedWith(
  attempt: Attempt,
  subject: Subject,
  rows: { ids: IdTable; types?: NodeTypes | null },
  options: Pick<EmbedOptions, "halfLife"> & ResultOptions & RunOptions,
  checkpoint: Checkpoint | undefined,
): Promise<Embedding> {
  const [run, { onSnapshot, halfLife }] = splitOptions(options);
  const { config } = subject;
  const withVectors = (vectors: Float32Array, model?: Model): Embedding =>
    new Embedding({ ...rows, vectors, dimensions: vectors.length / rows.ids.size, model });
  const snapshot = ({ vectors, fraction }: { vectors: Float32Array; fraction: number }): void =>
    onSnapshot?.(withVectors(vectors), fraction);
  const start: Attempt = (resolved, steering, plan) =>
    attempt(resolved, steering, { ...plan, services: { ...plan.services, snapshot } });
  const { vectors, details, tensors } = await (checkpoint?.run(subject, run, start) ?? start(config, run, {}));
  if (typeof details.loss === "number") run.onNote?.(`Trained ${config.method}: mean loss ${details.loss.toFixed(4)}.`);
  if (config.family) tensors.family = { shape: [config.family.length], data: config.family };
  return withVectors(vectors, {
    method: config.method,
    options: { ...config.settings, ...(halfLife && { halfLife }) } as Model["options"],
    details,
    tensors,
  });
}

/** Gives every node of a graph a vector. Rows are in the order of the graph's ids, and then come nodes that only the features have. */
export async function embed(
  input: GraphInput,
  options: EmbedOptions = {},
  checkpoint?: Checkpoint,
): Promise<Embedding> {
  const [run, { keepModel, onSnapshot, init, onlyNew, cluster, halfLife: wanted, ...own }] = splitOptions(options);
  const [request, given] = splitFeatureOptions(own);
  if (cluster) refuseLocal({ init, checkpoint, onSnapshot, ...run });
  if (onlyNew !== undefined && !init) throw new NodevecError(`${named("onlyNew", onlyNew)} needs ${named("init")}.`);
  const asked = init ? refreshConfig(init, given) : resolveConfig(given, "embed", cluster && "cluster");
  const halfLife = halfLifeOf(wanted, init);
  const resolved = checkpoint?.configFor(asked, given) ?? asked;
  const plain = await toGraph(input);
  const again = init && request && describeFor(init, plain, request, run.onNote);
  const described = again ?? (request && describeGraph(plain, request, run.onNote));
  const source = described?.graph ?? plain;
  const growth = init && growthOf(init, source, { onlyNew, halfLife: wanted }, run.onNote);
  if (init && growth?.onlyNew) {
    const whole = `Give the whole graph to refresh them, or pass ${named("onlyNew", false)} if this is it.`;
    run.onNote?.(`Training on the new edges alone would unlearn the old ones, so old vectors are kept. ${whole}`);
    return addDescribedNodes(init, growth, again, run);
  }
  const chosen = halfLife ? { ...resolved, halfLife: fadingOf(source, halfLife, resolved) } : resolved;
  // Times that are of no use are not copied to the job.
  const graph = halfLife ? source.csr : { ...source.csr, times: undefined };
  const { ids, types } = growth ?? { ids: source.idTable, types: graph.types };
  requireEdges(graph);
  noteEdgeless(edgelessNodes(graph).filter((node) => !described?.features.known[node]).length, run.onNote);
  if (described) checkFeatureMemory(described, chosen.settings.dimensions as number, run.kernelMemory);
  const load = { ...workloadOf(graph), ...(halfLife && { weighted: true }), keepModel, beside: init && 1 };
  const { paged, threads, used } = checkMemory(load, chosen, kernelLimit(run.kernelMemory));
  if (cluster && paged) {
    throw new NodevecError(
      "A worker must hold the model in 4 GiB. Use fewer dimensions, or one machine, which can page.",
    );
  }
  const prior = init && growth && (await priorOf(graphPartOf(init, again), growth, chosen, run));
  const fitOptions: FitOptions = { keepModel, paged, snapshots: Boolean(onSnapshot) };
  const attempt: Attempt = async (config, steering, served) => {
    const task = { graph, config, fitOptions };
    const plan = { ...served, threads, work: workOf(graph, config), bytes: used };
    const running = cluster?.embed(task, steering) ?? runEmbed({ ...task, prior }, steering, plan);
    // The worker for the features boots meanwhile.
    if (described) prewarmCoordinator("features");
    const result = await running;
    // The model keeps the degrees, so that `extend` can tell which nodes have gained edges.
    return { ...result, tensors: { ...result.tensors, degrees: { shape: [ids.size], data: degreesOf(graph) } } };
  };
  const subject = { data: { graph, ids: source.idTable }, config: chosen, prior };
  const ofGraph = embedWith(attempt, subject, { ids, types }, { ...options, halfLife }, checkpoint);
  return described
    ? ofGraph.then((own) => withFeatures(own, described, run, chosen.halfLife)).finally(stopPrewarmed)
    : ofGraph;
}

/** Trains on walks made elsewhere. Rows are in order of first appearance. */
export async function embedWalks(
  input: WalksInput,
  options: Omit<EmbedOptions, "init" | "cluster" | "halfLife" | keyof FeatureOptions> = {},
  checkpoint?: Checkpoint,
): Promise<Embedding> {
  const [run, { keepModel, onSnapshot, ...given }] = splitOptions(options);
  const needsGraph = GRAPH_ONLY.find((name) => (given as EmbedOptions)[name]);
  if (needsGraph) throw new NodevecError(`${named(needsGraph)} needs a graph, and these are walks. Leave it out.`);
  const asked = resolveConfig(given, "Training on given walks", "walks");
  const chosen = checkpoint?.configFor(asked, given) ?? asked;
  const { settings } = walkConfig(chosen, "Training on given walks");
  const ids = new IdTable();
  const source = toCorpus(input);
  const corpus = await survey(source, ids, run.signal);
  run.onNote?.(`Read ${counted(corpus.count, "walk")} over ${counted(ids.size, "node")}.`);
  const load = { nodes: ids.size, arcs: 0, weighted: false, directed: false, longest: corpus.longest, keepModel };
  const { paged, threads } = checkMemory(load, chosen, kernelLimit(run.kernelMemory));
  const { walks, close } = serveWalks(source, ids, corpus.longest);
  const fitOptions: FitOptions = { keepModel, paged, snapshots: Boolean(onSnapshot) };
  const attempt: Attempt = (config, steering, served) => {
    const plan = { ...served, threads, work: trainingWork(corpus.places, settings) };
    return runEmbed({ corpus, config, fitOptions }, steering, { ...plan, services: { ...served.services, walks } });
  };
  return embedWith(attempt, { data: { corpus, ids }, config: chosen }, { ids }, options, checkpoint).finally(close);
}

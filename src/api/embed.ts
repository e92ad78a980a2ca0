import { NodevecError } from "../base/errors.ts";
import { counted, flagOf } from "../base/words.ts";
import { Embedding, type Model } from "../embedding/embedding.ts";
import type { NodeTypes } from "../graph/csr.ts";
import { type GraphInput, toGraph } from "../graph/graph.ts";
import { IdTable } from "../graph/ids.ts";
import type embedJob from "../jobs/embed.job.ts";
import type embedWalksJob from "../jobs/embed-walks.job.ts";
import type refreshJob from "../jobs/refresh.job.ts";
import { type JobPlan, type RunOptions, runJob, splitOptions } from "../jobs/run.ts";
import type { Embedded, Wishes } from "../methods/method.ts";
import { type MethodOptions, type Recipe, recipeOf, walkRecipe, workOf } from "../methods/recipe.ts";
import { trainingWork } from "../methods/walk-method.ts";
import { serveWalks, survey, toCorpus, type WalksInput } from "../walks/corpus.ts";
import { degreesOf } from "./growth.ts";
import { priorOf, refreshRecipe } from "./refresh.ts";

interface ResultOptions {
  /** Keeps the raw matrices in `embedding.model`, so that it can be saved whole and trained further. Default: false. */
  keepModel?: boolean;
  /** Called a few times a second with the vectors so far, by the methods that train on walks. */
  onSnapshot?: (embedding: Embedding, fraction: number) => void;
}

export type EmbedOptions = MethodOptions &
  RunOptions &
  ResultOptions & {
    /** An earlier embedding to refresh: training is brief, and the result lies in the same space. */
    init?: Embedding;
  };

/** Options that need the graph itself. */
const GRAPH_ONLY = ["numWalks", "walkLength", "p", "q", "smooth", "init"] as const;

/** Runs one of the embedding jobs, and dresses its result with ids. */
async function embedWith(
  start: (wishes: Wishes, services: JobPlan["services"]) => Promise<Embedded>,
  rows: { ids: IdTable; types?: NodeTypes | null },
  recipe: Recipe,
  { keepModel, onSnapshot, onNote }: ResultOptions & RunOptions,
): Promise<Embedding> {
  const withVectors = (vectors: Float32Array, model?: Model): Embedding =>
    new Embedding({ ...rows, vectors, dimensions: vectors.length / rows.ids.size, model });
  const snapshot = ({ vectors, fraction }: { vectors: Float32Array; fraction: number }): void =>
    void onSnapshot?.(withVectors(vectors), fraction);
  const { vectors, details, tensors } = await start({ keepModel, snapshots: Boolean(onSnapshot) }, { snapshot });
  if (typeof details.loss === "number") onNote?.(`Trained ${recipe.method}: mean loss ${details.loss.toFixed(4)}.`);
  if (recipe.family) tensors.family = { shape: [recipe.family.length], data: recipe.family };
  return withVectors(vectors, {
    method: recipe.method,
    options: recipe.settings as Model["options"],
    details,
    tensors,
  });
}

/** Gives every node of a graph a vector. Rows are in the order of the graph's ids. */
export async function embed(input: GraphInput, options: EmbedOptions = {}): Promise<Embedding> {
  const [run, { keepModel, onSnapshot, init, ...given }] = splitOptions(options);
  const recipe = init ? refreshRecipe(init, given) : recipeOf(given);
  const source = await toGraph(input);
  const { csr: graph, idTable: ids } = source;
  const prior = init && (await priorOf(init, source, recipe, run));
  const start = async (wishes: Wishes, services: JobPlan["services"]): Promise<Embedded> => {
    const plan = { work: workOf(graph, recipe), services };
    const result = await (prior
      ? runJob<typeof refreshJob>("refresh", { graph, recipe, wishes, prior }, run, plan)
      : runJob<typeof embedJob>("embed", { graph, recipe, wishes }, run, plan));
    return { ...result, tensors: { ...result.tensors, degrees: degreesOf(graph) } };
  };
  return embedWith(start, { ids, types: graph.types }, recipe, options);
}

/** Trains on walks made elsewhere. Rows are in order of first appearance. */
export async function embedWalks(input: WalksInput, options: Omit<EmbedOptions, "init"> = {}): Promise<Embedding> {
  const [run, { keepModel, onSnapshot, ...given }] = splitOptions(options);
  const needsGraph = GRAPH_ONLY.find((name) => (given as EmbedOptions)[name]);
  if (needsGraph) throw new NodevecError(`${flagOf(needsGraph)} needs a graph, and these are walks. Leave it out.`);
  const recipe = recipeOf({ ...given, method: (given.method ?? "auto") === "auto" ? "efge-pois" : given.method });
  const { settings } = walkRecipe(recipe, "--corpus");
  const ids = new IdTable();
  const source = toCorpus(input);
  const corpus = await survey(source, ids, run.signal);
  run.onNote?.(`Read ${counted(corpus.count, "walk")} over ${counted(ids.size, "node")}.`);
  const { walks, close } = serveWalks(source, ids, corpus.longest);
  const work = trainingWork(corpus.places, settings);
  const start = (wishes: Wishes, services: JobPlan["services"]): Promise<Embedded> =>
    runJob<typeof embedWalksJob>("embed-walks", { corpus, recipe, wishes }, run, {
      work,
      services: { ...services, walks },
    });
  return embedWith(start, { ids }, recipe, options).finally(close);
}

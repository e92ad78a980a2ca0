import { Embedding, type Model } from "../embedding/embedding.ts";
import { type GraphInput, toGraph } from "../graph/graph.ts";
import type embedJob from "../jobs/embed.job.ts";
import { type RunOptions, runJob, splitOptions } from "../jobs/run.ts";
import { type MethodOptions, recipeOf, workOf } from "../methods/recipe.ts";

export type EmbedOptions = MethodOptions &
  RunOptions & {
    /** Keeps the raw matrices, for a .safetensors model that can be trained further. Default: false. */
    keepModel?: boolean;
  };

/** Gives every node of a graph a vector. Rows are in the order of the graph's ids. */
export async function embed(input: GraphInput, options: EmbedOptions = {}): Promise<Embedding> {
  const [run, { keepModel = false, ...given }] = splitOptions(options);
  const recipe = recipeOf(given);
  const { csr: graph, idTable: ids } = await toGraph(input);
  const plan = { work: workOf(graph, recipe) };
  const { vectors, dimensions, ...rest } = await runJob<typeof embedJob>(
    "embed",
    { graph, recipe, keepModel },
    run,
    plan,
  );
  const model = { method: recipe.method, options: recipe.settings as Model["options"], ...rest };
  return new Embedding({ ids, vectors, dimensions, types: graph.types, model });
}

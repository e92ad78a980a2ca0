import type { Model } from "../embedding/embedding.ts";
import type { Csr } from "../graph/csr.ts";
import { fitRecipe, type Recipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";

export interface Embedded extends Pick<Model, "details" | "tensors"> {
  vectors: Float32Array;
  dimensions: number;
}

export default async function embedJob(
  job: Job,
  { graph, recipe, keepModel }: { graph: Csr; recipe: Recipe; keepModel: boolean },
): Promise<Embedded> {
  const { vectors, state = {}, details = {} } = await fitRecipe(job, graph, recipe);
  const kept = keepModel ? Object.entries(state) : [];
  const tensors = kept.map(([name, matrix]) => [
    name,
    { shape: [matrix.rows, matrix.columns], data: matrix.toArray() },
  ]);
  return { vectors: vectors.toArray(), dimensions: vectors.columns, details, tensors: Object.fromEntries(tensors) };
}

import type { Csr } from "../graph/csr.ts";
import { type Embedded, exportFit, type Wishes } from "../methods/method.ts";
import { fitRecipe, type Recipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";

export default async function embedJob(
  job: Job,
  { graph, recipe, wishes }: { graph: Csr; recipe: Recipe; wishes: Wishes },
): Promise<Embedded> {
  return exportFit(await fitRecipe(job, graph, recipe, wishes), wishes);
}

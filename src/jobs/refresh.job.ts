import type { Csr } from "../graph/csr.ts";
import { type Embedded, exportFit, type Wishes } from "../methods/method.ts";
import type { Recipe } from "../methods/recipe.ts";
import { type Prior, refit } from "../methods/refresh.ts";
import type { Job } from "../runtime/job.ts";

export default async function refreshJob(
  job: Job,
  { graph, recipe, wishes, prior }: { graph: Csr; recipe: Recipe; wishes: Wishes; prior: Prior },
): Promise<Embedded> {
  return exportFit(await refit(job, graph, recipe, wishes, prior), wishes);
}

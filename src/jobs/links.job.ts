import type { Csr } from "../graph/csr.ts";
import type { Recipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";
import { type LinkAnswer, type LinkQuestion, predictLinks } from "../tasks/links/predict.ts";

interface Input {
  graph: Csr;
  recipe: Recipe;
  question: LinkQuestion;
  seed: number;
}

export default function linksJob(job: Job, { graph, recipe, question, seed }: Input): Promise<LinkAnswer> {
  return predictLinks(job, graph, recipe, question, seed);
}

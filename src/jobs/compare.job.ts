import type { Recipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";
import { type Outcome, type Problem, tryRecipe } from "../tasks/compare/trial.ts";

export default function compareJob(job: Job, input: { problem: Problem; recipe: Recipe }): Promise<Outcome> {
  return tryRecipe(job, input.problem, input.recipe);
}

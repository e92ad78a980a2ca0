import type { Csr } from "../graph/csr.ts";
import { fitRecipe, type Recipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";
import { type Embedder, type LinkScoreSettings, type LinkScores, scoreLinks } from "../tasks/link-scores.ts";
import { loadVectors, type Vectors } from "../tasks/vectors.ts";

interface Input {
  graph: Csr;
  /** Without one, the caller embeds each residual graph. */
  recipe: Recipe | null;
  settings: LinkScoreSettings;
}

export default function evaluateLinksJob(job: Job, { graph, recipe, settings }: Input): Promise<LinkScores> {
  const embed: Embedder = recipe
    ? (part, residual, seed) => fitRecipe(part, residual, { ...recipe, settings: { ...recipe.settings, seed } })
    : async (part, residual) => ({ vectors: loadVectors(job.runtime, await part.ask<Vectors>("embed", residual)) });
  return scoreLinks(job, graph, embed, settings);
}

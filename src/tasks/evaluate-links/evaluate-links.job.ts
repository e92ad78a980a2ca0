import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { fitMethod } from "../../embed/fit.ts";
import type { MethodConfig } from "../../embed/methods/config.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";
import { type Embedder, type LinkScoreSettings, type LinkScores, scoreLinks } from "./scores.ts";

interface Input {
  graph: Csr;
  /** Without one, the caller embeds each residual graph. */
  config: MethodConfig | null;
  settings: LinkScoreSettings;
}

function evaluateLinksJob(
  job: Job<{ embed(residual: Csr): Promise<Vectors> }>,
  { graph, config, settings }: Input,
): Promise<LinkScores> {
  const embed: Embedder = config
    ? (part, residual, seed) => fitMethod(part, residual, { ...config, settings: { ...config.settings, seed } })
    : async (_, residual) => ({ vectors: loadVectors(job.runtime, await job.caller.embed(residual)) });
  return scoreLinks(job, graph, embed, settings);
}

export default defineJob("evaluate-links", evaluateLinksJob);

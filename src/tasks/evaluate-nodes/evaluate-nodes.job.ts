import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Settings } from "../../core/options.ts";
import type { Membership } from "../../learn/classification/classes.ts";
import { type nodeScoreOptions, type RatioScores, scoreNodes } from "../../learn/classification/scores.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";

interface Input {
  vectors: Vectors;
  membership: Membership;
  settings: Settings<typeof nodeScoreOptions>;
}

function evaluateNodesJob(job: Job, { vectors, membership, settings }: Input): RatioScores[] {
  return scoreNodes(job, loadVectors(job.runtime, vectors), membership, settings);
}

export default defineJob("evaluate-nodes", evaluateNodesJob);

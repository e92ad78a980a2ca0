import type { Settings } from "../base/options.ts";
import type { Job } from "../runtime/job.ts";
import type { Membership } from "../tasks/classes.ts";
import { type nodeScoreOptions, type RatioScores, scoreNodes } from "../tasks/node-scores.ts";
import { loadVectors, type Vectors } from "../tasks/vectors.ts";

interface Input {
  vectors: Vectors;
  membership: Membership;
  settings: Settings<typeof nodeScoreOptions>;
}

export default function evaluateNodesJob(job: Job, { vectors, membership, settings }: Input): RatioScores[] {
  return scoreNodes(job, loadVectors(job.runtime, vectors), membership, settings);
}

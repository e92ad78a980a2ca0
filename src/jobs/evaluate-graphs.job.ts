import type { Settings } from "../base/options.ts";
import type { Job } from "../runtime/job.ts";
import type { Membership } from "../tasks/classes.ts";
import type { Summary } from "../tasks/metrics.ts";
import { loadVectors, type Vectors } from "../tasks/vectors.ts";
import { type graphScoreOptions, scoreGraphs } from "../tasks/whole/graph-scores.ts";

interface Input {
  vectors: Vectors;
  membership: Membership;
  settings: Settings<typeof graphScoreOptions>;
}

export default function evaluateGraphsJob(job: Job, { vectors, membership, settings }: Input): Summary {
  return scoreGraphs(job, loadVectors(job.runtime, vectors), membership, settings);
}

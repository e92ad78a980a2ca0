import type { Job } from "../runtime/job.ts";
import type { Membership } from "../tasks/classes.ts";
import { type ClassifierSettings, type CrossValidation, type Predicted, predictClasses } from "../tasks/classify.ts";
import { prioritise, type Recall } from "../tasks/prioritise.ts";
import { loadVectors, type Vectors } from "../tasks/vectors.ts";

interface Input {
  vectors: Vectors;
  rows: Uint32Array;
  /** Null when `rows` are a bare list of examples. */
  membership: Membership | null;
  degrees: Float32Array | null;
  settings: ClassifierSettings & { top?: number };
}

export default function classifyJob(
  job: Job,
  { vectors, rows, membership, degrees, settings }: Input,
): { predicted: Predicted; validation?: CrossValidation; recalls?: Recall[] } {
  const matrix = loadVectors(job.runtime, vectors);
  if (membership) return predictClasses(job, matrix, { rows, membership }, settings);
  return prioritise(job, matrix, rows, degrees, settings);
}

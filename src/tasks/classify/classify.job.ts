import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Membership } from "../../learn/classification/classes.ts";
import {
  type ClassifierSettings,
  type CrossValidation,
  type Predicted,
  predictClasses,
} from "../../learn/classification/classifier.ts";
import { decorrelate } from "../../learn/classification/decorrelate.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";
import { type Recall, rankPositiveUnlabelled } from "./positive-unlabelled.ts";

interface Input {
  vectors: Vectors;
  rows: Uint32Array;
  /** Null when `rows` are a bare list of examples. */
  membership: Membership | null;
  degrees: Float32Array | null;
  settings: ClassifierSettings & { top?: number };
}

function classifyJob(
  job: Job,
  { vectors, rows, membership, degrees, settings }: Input,
): { predicted: Predicted; validation?: CrossValidation; recalls?: Recall[] } {
  const matrix = decorrelate(loadVectors(job.runtime, vectors));
  if (membership) return predictClasses(job, matrix, { rows, membership }, settings);
  return rankPositiveUnlabelled(job, matrix, rows, degrees, settings);
}

export default defineJob("classify", classifyJob);

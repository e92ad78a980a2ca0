import { chosenRows } from "../linalg/row-source.ts";
import type { Job } from "../runtime/job.ts";
import { type TopK, topK } from "../tasks/top-k.ts";
import { loadVectors, type Vectors } from "../tasks/vectors.ts";

interface Input {
  vectors: Vectors;
  /** The rows to find neighbours of. */
  own: Uint32Array;
  among: Uint32Array;
  k: number;
  cosine: boolean;
}

export default function similarJob(job: Job, { vectors, own, among, k, cosine }: Input): TopK {
  const matrix = loadVectors(job.runtime, vectors);
  if (cosine) matrix.normaliseRows();
  return topK(chosenRows(matrix, own), matrix, k, {
    own,
    among,
    onProgress: (done) => job.progress("searching", done),
  });
}

// The heavy part of building an approximate index. The index itself is then filled on the caller's thread.

import { Matrix } from "../../compute/linalg/matrix.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { orderByKey, range } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { buildIvf, type Ivf, type Tuning, tuneEffort } from "../../learn/neighbours/ivf.ts";
import { fetchRows, type RowServices } from "./rows.ts";

interface Input {
  size: number;
  dimensions: number;
  cosine: boolean;
  recall: number;
  seed: number;
}

export interface Cells extends Omit<Ivf, "index"> {
  /** The rows in order of cell. */
  order: Uint32Array;
  tuning: Tuning;
}

/** Recall is measured on lists of this length. */
export const RECALL_TOP = 10;

async function findCells(job: Job<RowServices>, { size, dimensions, cosine, recall, seed }: Input): Promise<Cells> {
  job.progress("indexing", 0);
  const [rows, random] = [range(size), new Random(seed)];
  const points = await fetchRows(job, rows, cosine, new Matrix(job.runtime, size, dimensions));
  job.progress("indexing", 0.1);
  const { index, centres, cellOf } = buildIvf(points, "dot", random);
  job.progress("indexing", 0.6);
  const tuning = tuneEffort(index, points, rows, { k: RECALL_TOP, target: recall, random });
  job.progress("indexing", 1);
  return { centres, cellOf, order: orderByKey(cellOf, index.cellCount), tuning };
}

export default defineJob("cells", findCells);

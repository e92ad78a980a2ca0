// The merge rule. Like GraphWord2Vec's combiner (Gill et al. 2021), it lies between summing and averaging. The changes d
// that the shares made to a vector add up as far as they are orthogonal, and are averaged as far as they agree: their
// sum is scaled by Σ|d|² ÷ |Σd|².

import { Matrix, ROW_GRAIN } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Range } from "./division.ts";
import { loadModel, type RowServices, saveModel, slicesOf } from "./rows.ts";

/**
 * Shares train at this many times the usual rate, and a merge takes at most one over this of their sum. Small changes
 * then add up as on one machine. But an error that every share corrects in full is corrected at most twice over, which
 * is the limit of stability. The scaling alone does not ensure that, since noise hides how far changes agree.
 */
export function paceOf(shares: number): number {
  return Math.max(1, shares / 2);
}

/** Merges some rows of the shares of a round into the model that they started from, and saves those rows. */
export async function mergeShares(
  job: Job<RowServices>,
  rows: Range,
  shares: number,
  dimensions: number,
): Promise<void> {
  const { runtime } = job;
  const most = 1 / paceOf(shares);
  for (const [first, end] of slicesOf(rows, dimensions)) {
    await runtime.scoped(async () => {
      const count = end - first;
      const base = await loadModel(job, new Matrix(runtime, count, dimensions), 0, first);
      const trained = new Matrix(runtime, shares * count, dimensions);
      for (let share = 0; share < shares; share++) {
        await loadModel(job, trained.slice(share * count, (share + 1) * count), 1 + share, first);
      }
      const { stride } = base;
      const scratch = runtime.scratch(3 * 4 * stride);
      const pitch = 4 * count * stride;
      runtime.parallel(
        "mergeVectors",
        2 * count,
        ROW_GRAIN,
        base.data,
        trained.data,
        shares,
        pitch,
        stride,
        most,
        scratch,
      );
      await saveModel(job, base);
    });
  }
}

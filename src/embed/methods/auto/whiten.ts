import type { PageableMatrix } from "../../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../../compute/linalg/matrix.ts";
import { cross, multiply, transposed } from "../../../compute/linalg/products.ts";
import { symmetricEigen } from "../../../compute/linalg/symmetric.ts";
import { rowBytes } from "../../memory/workload.ts";
import { BLOCK_ROWS, type Core } from "../../propagation/core.ts";

/** Rows in the sample for each column. All the rows scored the same. */
const SAMPLED_PER_COLUMN = 16;
/** A direction with less than this share of the greatest variance is lost in float32 rounding. */
const LEAST_VARIANCE = 1e-6;

function sampleSize(columns: number): number {
  return Math.min(4096, Math.max(1024, SAMPLED_PER_COLUMN * columns));
}

/**
 * Multiplies the core's rows X by (XᵀX)^(−power ÷ 2), up to a factor. A power of 1 makes the columns orthonormal. The
 * map is symmetric, so unlike QR or PCA it leaves them interchangeable, as `propagate` needs.
 */
export function whiten(vectors: PageableMatrix, core: Core, power: number): void {
  const { runtime, columns } = vectors;
  runtime.scoped(() => {
    const map = new Matrix(runtime, columns, columns);
    runtime.scoped(() => {
      const sample = core.sampleRows(vectors, sampleSize(columns));
      const { values, vectors: axes } = symmetricEigen(cross(sample, sample));
      const factors = values.map((value) => Math.max(value / values[0] || 0, LEAST_VARIANCE) ** (-power / 2));
      multiply(axes.clone().scaleColumns(factors), transposed(axes), map);
    });
    core.changeRows(vectors, (block) => multiply(block, map));
  });
}

/** The kernel memory that `whiten` takes: the sample and the partial sums of its product, or a block and its product. */
export function whiteningBytes(nodes: number, columns: number): number {
  const sampled = Math.min(nodes, sampleSize(columns));
  const rows = Math.max(sampled + (sampled / 256 + 6) * columns, 2 * Math.min(nodes, BLOCK_ROWS) + columns);
  return rows * rowBytes(columns) + 5e5;
}

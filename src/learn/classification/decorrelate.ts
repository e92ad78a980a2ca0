import type { Matrix } from "../../compute/linalg/matrix.ts";
import { cross, multiply } from "../../compute/linalg/products.ts";
import { forEachBlock, pickRows } from "../../compute/linalg/row-source.ts";
import { symmetricEigen } from "../../compute/linalg/symmetric.ts";

const SAMPLE_ROWS = 2048;
/** Finding the axes takes the cube of the columns, which beyond this can cost more than it saves. */
const MOST_COLUMNS = 512;

/**
 * Rotates the rows onto their principal axes, in place. An L2-penalised classifier predicts the same after a rotation,
 * but its search scales each column alone, and so needs far fewer steps once the columns are uncorrelated.
 */
export function decorrelate(features: Matrix): Matrix {
  const { runtime, rows, columns } = features;
  if (columns > MOST_COLUMNS) return features;
  runtime.scoped(() => {
    const count = Math.min(rows, SAMPLE_ROWS);
    const sample = pickRows(
      features,
      new Uint32Array(count).map((_, index) => (index * rows) / count),
    );
    sample.subtractRow(sample.meanRow());
    const { vectors: axes } = symmetricEigen(cross(sample, sample));
    forEachBlock(features, columns, (block) => block.setColumns(0, multiply(block, axes)));
  });
  return features;
}

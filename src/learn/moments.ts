import { forEachBlock, type RowSource } from "../compute/linalg/row-source.ts";

const MOMENT_ROWS = 1024;

export interface Moments {
  means: Float64Array;
  variances: Float64Array;
}

/** The mean and variance of each column, estimated from evenly spaced rows. */
export function sampleMoments(features: RowSource): Moments {
  const step = Math.ceil(features.rows / MOMENT_ROWS);
  const means = new Float64Array(features.columns);
  const squares = new Float64Array(features.columns);
  let count = 0;
  forEachBlock(features, 0, ({ rows, data, stride }) => {
    for (let row = 0; row < rows; row += step) {
      const share = 1 / ++count;
      for (let j = 0; j < means.length; j++) {
        const gap = data[row * stride + j] - means[j];
        means[j] += gap * share;
        squares[j] += gap * gap * (1 - share);
      }
    }
  });
  return { means, variances: squares.map((sum) => sum / count) };
}

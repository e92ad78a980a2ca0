import { Matrix as Reference } from "ml-matrix";

/** A float64 copy of a kernel matrix. */
export function reference(matrix) {
  return Reference.from1DArray(matrix.rows, matrix.columns, matrix.toArray());
}

export function largestGap(a, b) {
  return Reference.sub(a, b).abs().max();
}

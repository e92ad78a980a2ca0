import { Matrix } from "../../linalg/matrix.ts";

/** Two matrices whose product source × targetᵀ scores the arcs. */
export type Factors = Record<"source" | "target", Matrix>;

/** `dimensions` columns: the source vectors in the first `split`, and the target vectors in the rest. */
export function sideBySide({ source, target }: Factors, split: number, dimensions: number): Matrix {
  return new Matrix(source.runtime, source.rows, dimensions).setColumns(0, source).setColumns(split, target);
}

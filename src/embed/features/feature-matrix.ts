import { zeroRows } from "../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { cross, loadRows, multiply, sparseMultiply } from "../../compute/linalg/products.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { range } from "../../core/arrays.ts";
import { type Rows, transpose } from "../../core/graph/csr.ts";
import type { Features } from "./encode.ts";

/** Subtracts and returns the mean of the rows other than `absent`, which become zero. */
export function centreRows(matrix: Matrix, absent: Uint32Array): Float32Array {
  zeroRows(matrix, absent);
  const { runtime, rows } = matrix;
  const shares = new Float32Array(rows).fill(1 / (rows - absent.length));
  const mean = runtime.scoped(() => cross(Matrix.from(runtime, shares, 1), matrix).toArray());
  zeroRows(matrix.subtractRow(mean), absent);
  return mean;
}

/** The features in kernel memory, as a matrix that is known by its products. Sparse columns stay sparse. */
export class FeatureMatrix {
  readonly rows: number;
  readonly columns: number;
  /** The nodes that have no features. */
  readonly unknown: Uint32Array;
  private readonly dense: Matrix;
  private readonly sparse: Rows;

  constructor(
    readonly runtime: Runtime,
    private readonly features: Features,
  ) {
    const { known, dense, denseColumns, sparse, sparseColumns } = features;
    this.rows = known.length;
    this.columns = denseColumns + sparseColumns;
    this.unknown = range(known.length).filter((node) => !known[node]);
    this.dense = new Matrix(runtime, this.rows, denseColumns).set(dense);
    this.sparse = loadRows(runtime, sparse);
  }

  /** this × `basis`, which has a row for each feature. */
  times(basis: Matrix, out: Matrix = new Matrix(this.runtime, this.rows, basis.columns)): Matrix {
    const { dense, columns } = this;
    if (dense.columns === columns) return multiply(dense, basis, out);
    sparseMultiply(this.sparse, basis.slice(dense.columns, columns), out);
    if (dense.columns > 0) this.runtime.scoped(() => out.blend(1, multiply(dense, basis), 1));
    return out;
  }

  /** A function that writes thisᵀ × `block` to `out`. It holds a transposed copy in kernel memory. */
  transposeTimes(): (block: Matrix, out: Matrix) => void {
    const { dense, columns, features } = this;
    const transposed = loadRows(this.runtime, transpose(features.sparse, features.sparseColumns));
    return (block, out) => {
      if (dense.columns > 0) cross(dense, block, out.slice(0, dense.columns));
      sparseMultiply(transposed, block, out.slice(dense.columns, columns));
    };
  }
}

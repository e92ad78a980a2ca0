import { Matrix } from "./matrix.ts";

/**
 * Rows that are read a block at a time, and so may be computed on the fly. A Matrix is one.
 * `slice` may allocate: its caller frees the block by calling it inside `runtime.scoped`.
 */
export type RowSource = Pick<Matrix, "runtime" | "rows" | "columns" | "slice">;

/** A block holds about this many numbers: enough to share among threads, few enough to stay in cache. */
const BLOCK_FLOATS = 2 ** 20;

/**
 * Calls `visit` on each block of rows, and frees what it allocates. `width` is the widest row that it makes of them.
 */
export function forEachBlock(source: RowSource, width: number, visit: (block: Matrix, start: number) => void): void {
  const step = 32 * Math.ceil(BLOCK_FLOATS / 32 / Math.max(width, source.columns, 32));
  for (let start = 0; start < source.rows; start += step) {
    source.runtime.scoped(() => visit(source.slice(start, Math.min(source.rows, start + step)), start));
  }
}

/** A copy of the rows `chosen` of a matrix. */
export function pickRows(matrix: Matrix, chosen: Uint32Array): Matrix {
  const { runtime, data, stride } = matrix;
  const out = new Matrix(runtime, chosen.length, matrix.columns);
  runtime.scoped(() => runtime.parallel("copyChosenRows", out.rows, 512, data, stride, runtime.copy(chosen), out.data));
  return out;
}

/** The rows `chosen` of a matrix, copied only a block at a time. */
export function chosenRows(matrix: Matrix, chosen: Uint32Array): RowSource {
  const { runtime, columns } = matrix;
  return {
    runtime,
    columns,
    rows: chosen.length,
    slice: (start, end) => pickRows(matrix, chosen.subarray(start, end)),
  };
}

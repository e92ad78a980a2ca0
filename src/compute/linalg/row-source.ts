import { Matrix } from "./matrix.ts";

/** Rows that are computed a block at a time, and never held whole. */
export interface ComputedRows extends Pick<Matrix, "runtime" | "rows" | "columns"> {
  /** Overwrites `block` with the rows from `start` on. What it allocates is freed after the block's use. */
  fill(block: Matrix, start: number): void;
}

export type RowSource = Matrix | ComputedRows;

/** A block holds about this many numbers: enough to share among threads, few enough to stay in cache. */
export const BLOCK_FLOATS = 2 ** 20;
const COPY_GRAIN = 128;

/**
 * Calls `visit` on each block of rows, and frees what it allocates. `width` is the widest row that it makes of them.
 */
export function forEachBlock(source: RowSource, width: number, visit: (block: Matrix, start: number) => void): void {
  const step = 32 * Math.ceil(BLOCK_FLOATS / 32 / Math.max(width, source.columns, 32));
  const { runtime, rows, columns } = source;
  runtime.scoped(() => {
    // Computed blocks share one buffer: zeroing a fresh one takes longer than filling it.
    const isHeld = source instanceof Matrix;
    const buffer = isHeld ? source : new Matrix(runtime, Math.min(rows, step), columns);
    for (let start = 0; start < rows; start += step) {
      const count = Math.min(step, rows - start);
      const block = isHeld ? buffer.slice(start, start + count) : buffer.slice(0, count);
      runtime.scoped(() => {
        if (!isHeld) source.fill(block, start);
        visit(block, start);
      });
    }
  });
}

/** The rows `chosen` of a matrix, copied only a block at a time. */
export function chosenRows({ runtime, columns, data, stride }: Matrix, chosen: Uint32Array): ComputedRows {
  const fill = (block: Matrix, start: number): void => {
    const own = runtime.copy(chosen.subarray(start, start + block.rows));
    runtime.parallel("gatherRows", block.rows, COPY_GRAIN, data, stride, own, block.data);
  };
  return { runtime, columns, rows: chosen.length, fill };
}

/** A copy of the rows `chosen` of a matrix. */
export function pickRows(matrix: Matrix, chosen: Uint32Array): Matrix {
  const out = new Matrix(matrix.runtime, chosen.length, matrix.columns);
  matrix.runtime.scoped(() => chosenRows(matrix, chosen).fill(out, 0));
  return out;
}

/** Overwrites the rows `chosen` of a matrix with those of `block`. */
export function putRows({ runtime, data, stride }: Matrix, chosen: Uint32Array, block: Matrix): void {
  runtime.scoped(() =>
    runtime.parallel("scatterRows", chosen.length, COPY_GRAIN, data, stride, runtime.copy(chosen), block.data),
  );
}

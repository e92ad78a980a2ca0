import type { Runtime } from "../runtime/runtime.ts";
import { Matrix, strideOf } from "./matrix.ts";

/** A slice is small enough to stay in cache between its way in and its way out. */
export const SLICE_BYTES = 1 << 20;

/** A matrix in ordinary memory, laid out like a `Matrix`, that passes through kernel memory a piece at a time. */
export class HostMatrix {
  readonly stride: number;

  constructor(
    readonly runtime: Runtime,
    readonly rows: number,
    readonly columns: number,
    readonly data: Float32Array<ArrayBuffer> = new Float32Array(rows * strideOf(columns)),
  ) {
    this.stride = strideOf(columns);
  }

  /** Overwrites the rows, a slice at a time, with the matrices that `make` returns. What it allocates is freed. */
  fillSlices(make: (first: number, count: number) => Matrix): this {
    const { runtime, rows, stride, data } = this;
    const step = 4 * Math.floor(SLICE_BYTES / 16 / stride);
    for (let first = 0; first < rows; first += step) {
      const count = Math.min(step, rows - first);
      runtime.scoped(() => data.set(make(first, count).data.subarray(0, count * stride), first * stride));
    }
    return this;
  }

  /** Replaces each slice of rows with what `change` makes of it, here or in `out`. */
  changeSlices(change: (slice: Matrix, first: number) => Matrix, out: HostMatrix = this): HostMatrix {
    const { runtime, columns, stride, data } = this;
    return out.fillSlices((first, count) => {
      const slice = new Matrix(runtime, count, columns);
      slice.data.set(data.subarray(first * stride, (first + count) * stride));
      return change(slice, first);
    });
  }

  /** Lets `change` rewrite each strip of columns, from column `first`. A strip takes at most `bytes`, or 8 columns. */
  changeStrips(bytes: number, change: (strip: Matrix, first: number) => void): void {
    const { runtime, rows, columns, stride, data } = this;
    const fitting = bytes / (4 * (rows + 64));
    // Sparse products are fastest on 32 columns at a time.
    const step = fitting >= 32 ? 32 * Math.floor(fitting / 32) : 8 * Math.max(1, Math.floor(fitting / 8));
    for (let first = 0; first < columns; first += step) {
      runtime.scoped(() => {
        const strip = new Matrix(runtime, rows, Math.min(step, columns - first));
        copyColumns(data.subarray(first), stride, strip.data, strip.stride, rows, strip.stride);
        change(strip, first);
        copyColumns(strip.data, strip.stride, data.subarray(first), stride, rows, strip.stride);
      });
    }
  }

  /** Closes up the padding, which ends the matrix, and hands over a buffer that starts with its rows. */
  intoBuffer(): ArrayBuffer {
    const { rows, columns, stride, data } = this;
    for (let row = 1; columns < stride && row < rows; row++) {
      data.copyWithin(row * columns, row * stride, row * stride + columns);
    }
    return data.buffer;
  }
}

/** A matrix in kernel memory, or one that is paged through it. */
export type PageableMatrix = Matrix | HostMatrix;

/** The rows that `make` gives: all at once or, if they are to be paged, a slice at a time. */
export function pageableMatrix(
  runtime: Runtime,
  [rows, columns]: [number, number],
  paged: boolean | undefined,
  make: (first: number, count: number) => Matrix,
): PageableMatrix {
  return paged ? new HostMatrix(runtime, rows, columns).fillSlices(make) : make(0, rows);
}

export function zeroRows({ data, stride }: PageableMatrix, rows: Uint32Array): void {
  for (const row of rows) data.fill(0, row * stride, (row + 1) * stride);
}

function copyColumns(
  from: Float32Array,
  fromStride: number,
  to: Float32Array,
  toStride: number,
  rows: number,
  count: number,
): void {
  for (let row = 0; row < rows; row++)
    to.set(from.subarray(row * fromStride, row * fromStride + count), row * toStride);
}

import type { Runtime } from "../runtime/runtime.ts";

/** Rows per chunk for kernels that do little with each row. */
export const ROW_GRAIN = 1024;

/** The floats between rows of a matrix: kernels take eight at a time. */
export function strideOf(columns: number): number {
  return Math.ceil(columns / 8) * 8;
}

/** A float32 matrix in kernel memory, row after row, padded with zeros to 8 columns and 4 rows. */
export class Matrix {
  readonly stride: number;

  constructor(
    readonly runtime: Runtime,
    readonly rows: number,
    readonly columns: number,
    readonly data: Float32Array = runtime.alloc(Float32Array, Math.ceil(rows / 4) * 4 * strideOf(columns)),
  ) {
    this.stride = strideOf(columns);
  }

  /** A matrix of unpadded `values`. */
  static from(runtime: Runtime, values: Float32Array, columns: number): Matrix {
    return new Matrix(runtime, values.length / columns, columns).set(values);
  }

  row(index: number): Float32Array {
    return this.data.subarray(index * this.stride, index * this.stride + this.columns);
  }

  /** A view of rows `start` to `end`. As the output of a product, it must span a multiple of 4 rows or reach the end. */
  slice(start: number, end: number): Matrix {
    return new Matrix(this.runtime, end - start, this.columns, this.data.subarray(start * this.stride));
  }

  /** As for a `HostMatrix`, so that code can serve both. Here the one slice is the whole matrix. */
  changeSlices(change: (slice: Matrix, first: number) => Matrix): Matrix {
    return change(this, 0);
  }

  changeStrips(_bytes: number, change: (strip: Matrix, first: number) => void): void {
    change(this, 0);
  }

  /** Overwrites the matrix with unpadded `values`. */
  set(values: Float32Array): this {
    const { columns } = this;
    if (columns === this.stride) this.data.set(values);
    else {
      const { data, rows, stride } = this;
      for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) data[i * stride + j] = values[i * columns + j];
    }
    return this;
  }

  /** An unpadded copy outside kernel memory, which a job may return. */
  toArray(): Float32Array {
    const values = new Float32Array(this.rows * this.columns);
    if (this.columns === this.stride) values.set(this.data.subarray(0, values.length));
    else for (let i = 0; i < this.rows; i++) values.set(this.row(i), i * this.columns);
    return values;
  }

  clone(): Matrix {
    const copy = new Matrix(this.runtime, this.rows, this.columns);
    copy.data.set(this.data.subarray(0, this.rows * this.stride));
    return copy;
  }

  /** A copy of `count` columns, from column `first`. */
  copyColumns(first: number, count: number): Matrix {
    return new Matrix(this.runtime, this.rows, count).setColumns(0, this, first);
  }

  /** Copies the columns of `source`, starting with `from`, to columns `at` onwards: as many as fit. */
  setColumns(at: number, source: Matrix, from: number = 0): this {
    const count = Math.min(source.columns - from, this.columns - at);
    const [values, out] = [source.data.subarray(from), this.data.subarray(at)];
    this.runtime.parallel("copyColumnRows", this.rows, ROW_GRAIN, values, source.stride, out, this.stride, count);
    return this;
  }

  /** Fills the matrix with numbers uniform in ±`bound`. */
  randomise(bound: number, seed: number): this {
    this.runtime.parallel("randomRows", this.rows, ROW_GRAIN, this.data, this.columns, this.stride, bound, seed);
    return this;
  }

  /** this = keep × this + factor × other. An `other` of one row is used for every row. */
  blend(keep: number, other: Matrix, factor: number): this {
    const step = other.rows === 1 ? 0 : this.stride;
    this.runtime.parallel("blendRows", this.rows, ROW_GRAIN, this.data, keep, other.data, factor, this.stride, step);
    return this;
  }

  /** The length of each row, outside kernel memory. */
  rowLengths(): Float32Array {
    return this.runtime.scoped(() => {
      const lengths = this.runtime.alloc(Float32Array, this.rows);
      this.runtime.parallel("rowLengths", this.rows, ROW_GRAIN, this.data, this.stride, lengths);
      return lengths.slice();
    });
  }

  scaleRows(factors: Float32Array): this {
    const { runtime } = this;
    runtime.scoped(() =>
      runtime.parallel("scaleRows", this.rows, ROW_GRAIN, this.data, this.stride, runtime.copy(factors)),
    );
    return this;
  }

  scaleColumns(factors: ArrayLike<number>): this {
    const { data, rows, columns, stride } = this;
    for (let row = 0; row < rows; row++) for (let j = 0; j < columns; j++) data[row * stride + j] *= factors[j];
    return this;
  }

  /** The length of each column, outside kernel memory. */
  columnLengths(): Float64Array {
    const { data, rows, columns, stride } = this;
    const sums = new Float64Array(columns);
    for (let row = 0; row < rows; row++) {
      for (let j = 0; j < columns; j++) sums[j] += data[row * stride + j] * data[row * stride + j];
    }
    return sums.map(Math.sqrt);
  }

  /** Scales every row to `length`. Rows of zeros stay so. */
  normaliseRows(length: number = 1): this {
    this.runtime.parallel("normaliseRows", this.rows, ROW_GRAIN, this.data, this.stride, length);
    return this;
  }

  /** The mean of the rows, outside kernel memory. */
  meanRow(): Float32Array {
    const { data, rows, columns, stride } = this;
    const sums = new Float64Array(columns);
    for (let row = 0; row < rows; row++) for (let j = 0; j < columns; j++) sums[j] += data[row * stride + j];
    return Float32Array.from(sums, (sum) => sum / rows);
  }

  /** Subtracts `row` from every row. */
  subtractRow(row: Float32Array): this {
    return this.runtime.scoped(() => this.blend(1, Matrix.from(this.runtime, row, this.columns), -1));
  }
}

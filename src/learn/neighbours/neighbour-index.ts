// The one search for nearest neighbours. Without cells it is exact; ivf.ts cuts it into cells to be approximate.

import { Matrix, strideOf } from "../../compute/linalg/matrix.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { orderByKey, range } from "../../core/arrays.ts";
import type { TopK } from "./top-k.ts";

/**
 * For cosines, use "dot" on rows of length 1. Under it a vector of zeros is never a result, and has none.
 * A Euclidean score is minus half the squared distance.
 */
export type Metric = "dot" | "euclidean";

/** How widely to search an index that has cells. Without a `reach`, the search is exact. */
export interface Effort {
  /** How much farther than the nearest centre a cell's centre may be, over the distance of the k-th row found. */
  reach?: number;
  /** The most rows to scan for a query, once it has k. */
  budget?: number;
}

export interface SearchOptions extends Effort {
  /** The rows of the matrix of queries to search for. Default: all. */
  chosen?: Uint32Array;
  /** For each query, one row to leave out: itself. */
  own?: Uint32Array;
  /** The cell of every row of the matrix of queries. Queries of one cell then run together, on pages in the cache. */
  cellOf?: Uint32Array;
  /** A number for each row of the index, in kernel memory. A row whose tag is 0 is left out. */
  tags?: Uint32Array;
  /** The only tag to accept. */
  wanted?: number;
  onProgress?: (fraction: number) => void;
}

/** Queries in a chunk. The codes of 32 queries of 128 dimensions and a page fit the first-level cache. */
const GRAIN = 32;
/** A batch of queries makes about this many comparisons or results, so that progress shows and memory stays small. */
const [BATCH_PAIRS, BATCH_RESULTS] = [2 ** 28, 2 ** 18];

/** It lives in kernel memory, until the `scoped` around its making ends. So must the rows that it is given. */
export class NeighbourIndex {
  /** How many rows it was given. */
  size = 0;
  readonly cellCount: number;
  private readonly cells: Uint32Array;
  private readonly centres?: NeighbourIndex;
  private readonly stride: number;
  private readonly isEuclidean: boolean;

  /** `centres` are those of the cells, unpadded. */
  constructor(
    readonly runtime: Runtime,
    columns: number,
    readonly metric: Metric,
    centres?: Float32Array,
  ) {
    this.stride = strideOf(columns);
    this.isEuclidean = metric === "euclidean";
    this.centres = centres && NeighbourIndex.of(Matrix.from(runtime, centres, columns), "euclidean");
    this.cellCount = this.centres?.size ?? 0;
    this.cells = runtime.alloc(Uint32Array, 3 * (this.cellCount + 1));
  }

  /** An exact index of the rows of `points`. */
  static of(points: Matrix, metric: Metric): NeighbourIndex {
    return new NeighbourIndex(points.runtime, points.columns, metric).insert(points, range(points.rows));
  }

  /** The cell in which each row of `points` belongs. */
  assign({ rows, data }: Matrix): Uint32Array {
    const { runtime, stride, centres, cellCount, isEuclidean } = this;
    if (!centres) return new Uint32Array(rows);
    return runtime.scoped(() => {
      const cellOf = runtime.alloc(Uint32Array, rows);
      const scratch = runtime.scratch(runtime.call("queryScratchBytes", 1, stride, 0, cellCount));
      runtime.parallel("nearestCells", rows, 256, data, stride, isEuclidean, centres.cells, cellCount, cellOf, scratch);
      return cellOf.slice();
    });
  }

  /**
   * Adds the rows `chosen` of `points`, as the rows `first + chosen[i]`. `cellOf` is what `assign` gives.
   * Without it they join no cell, and every search scans them.
   */
  insert(points: Matrix, chosen: Uint32Array, cellOf?: Uint32Array, first: number = 0): this {
    const { runtime, stride, cells, cellCount } = this;
    const cellsOf = (rows: Uint32Array): Uint32Array =>
      cellOf ? rows.map((row) => cellOf[row]) : new Uint32Array(rows.length).fill(cellCount);
    const rows = cellOf ? orderByKey(cellsOf(chosen), cellCount).map((place) => chosen[place]) : chosen;
    const sorted = cellsOf(rows);
    const pages = runtime.scoped(() => runtime.call("countPages", rows.length, runtime.copy(sorted), cells));
    const spare = runtime.alloc(Uint8Array, pages * runtime.call("pageBytes", stride));
    runtime.scoped(() => {
      const source = [points.data, stride, this.isEuclidean, runtime.copy(rows), first, runtime.copy(sorted)] as const;
      runtime.call("insertRows", rows.length, ...source, cells, cellCount, spare, runtime.alloc(Int16Array, stride));
    });
    this.size += rows.length;
    return this;
  }

  /** The `k` best rows for each query. Of equal scores, the lower row comes first. */
  search(queries: Matrix, k: number, options: SearchOptions = {}): TopK {
    const { runtime, stride, cells, cellCount } = this;
    const { chosen = range(queries.rows), own, cellOf, tags = null, wanted = 0, reach, budget = 2 ** 30 } = options;
    const count = chosen.length;
    const found = { k, indices: new Int32Array(count * k), scores: new Float32Array(count * k) };
    if (k === 0) return found;
    const queryCells = cellOf && chosen.map((row) => cellOf[row]);
    const order = queryCells ? orderByKey(queryCells, cellCount) : range(count);
    const centres = reach === undefined ? null : (this.centres?.cells ?? null);
    const pairs = centres ? Math.min(budget, this.size / 16) : this.size;
    const batchSize = Math.ceil(Math.min(BATCH_PAIRS / (pairs + 1), BATCH_RESULTS / k));
    const grain = Math.min(GRAIN, count, batchSize);
    const where = [tags, wanted, cells, centres, cellCount, reach ?? 0, budget] as const;
    for (let start = 0; start < count; start += batchSize) {
      const batch = order.subarray(start, start + batchSize);
      runtime.scoped(() => {
        const pick = (rows: Uint32Array): Uint32Array => runtime.copy(batch.map((query) => rows[query]));
        const what = [queries.data, stride, this.isEuclidean, pick(chosen), own ? pick(own) : null] as const;
        const rows = runtime.alloc(Int32Array, batch.length * k);
        const scores = runtime.alloc(Float32Array, batch.length * k);
        const scratch = runtime.scratch(runtime.call("queryScratchBytes", grain, stride, k, cellCount));
        runtime.parallel("searchRows", batch.length, grain, ...what, ...where, k, rows, scores, scratch);
        for (let i = 0, from = 0; i < batch.length; i++) {
          for (let to = batch[i] * k; from < (i + 1) * k; from++, to++) {
            found.indices[to] = rows[from];
            found.scores[to] = scores[from];
          }
        }
      });
      options.onProgress?.((start + batch.length) / count);
    }
    return found;
  }
}

import { Matrix, strideOf } from "../../compute/linalg/matrix.ts";
import { pause } from "../../compute/worker/local.ts";
import { kernelLimit } from "../../compute/worker/memory-limits.ts";
import { openLocalJob, type RunOptions, runJob } from "../../compute/worker/run.ts";
import { range } from "../../core/arrays.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Settings } from "../../core/options.ts";
import { byteSize } from "../../core/words.ts";
import { EXACT, EXACT_ROWS, type Tuning } from "../../learn/neighbours/ivf.ts";
import { NeighbourIndex } from "../../learn/neighbours/neighbour-index.ts";
import cellsJob from "./cells.job.ts";
import type { indexOptions } from "./query.ts";
import { blockRows, fetchRows, localServices, postedServices, type RowServices } from "./rows.ts";

/** The multiply-adds for each number of an embedding that finding and tuning cells takes, at about 300,000 rows. */
const BUILD_WORK = 2500;
/** Added rows are kept in blocks of this many, so that the pages of their codes follow each other in memory. */
const ADDED_ROWS = 1024;

/** The vectors of an index, in a kernel memory of their own on the calling thread. */
export class IndexedVectors {
  private readonly added: Matrix[] = [];

  private constructor(
    readonly index: NeighbourIndex,
    private readonly points: Matrix,
    readonly tuning: Tuning,
    readonly settings: Settings<typeof indexOptions>,
  ) {}

  static async build(
    { size, dimensions }: { size: number; dimensions: number },
    source: RowServices,
    settings: Settings<typeof indexOptions>,
    run: RunOptions,
  ): Promise<IndexedVectors> {
    // A row is held as float32 and as 16-bit codes, with a few words about it.
    const [needed, limit] = [size * (6 * strideOf(dimensions) + 24), kernelLimit(run.kernelMemory)];
    if (needed > limit) {
      const sizes = `${byteSize(needed)} of working memory, and WebAssembly has ${byteSize(limit)}`;
      throw new NodevecError(`This index needs ${sizes}. Index fewer nodes, or use similar, which takes any size.`);
    }
    const { metric, approximate, recall, seed } = settings;
    const input = { size, dimensions, cosine: metric === "cosine", recall, seed };
    const plan = { work: BUILD_WORK * size * dimensions, services: postedServices(source) };
    const cells = approximate && size > EXACT_ROWS ? await runJob(cellsJob, input, run, plan) : undefined;

    const job = { ...(await openLocalJob(run)), caller: localServices(source, run.signal) };
    const points = await fetchRows(job, range(size), input.cosine, new Matrix(job.runtime, size, dimensions));
    const index = new NeighbourIndex(job.runtime, dimensions, "dot", cells?.centres);
    const order = cells?.order ?? range(size);
    for (let start = 0, step = blockRows(dimensions); start < size; start += step) {
      await pause(run.signal);
      index.insert(points, order.subarray(start, start + step), cells?.cellOf);
      job.progress("loading", Math.min(1, (start + step) / size));
    }
    return new IndexedVectors(index, points, cells?.tuning ?? EXACT, settings);
  }

  get size(): number {
    return this.index.size;
  }

  get dimensions(): number {
    return this.points.columns;
  }

  row(row: number): Float32Array {
    const place = row - this.points.rows;
    return place < 0 ? this.points.row(row) : this.added[Math.floor(place / ADDED_ROWS)].row(place % ADDED_ROWS);
  }

  /** Puts a vector in the one row of `point`, as the metric needs it. */
  load(vector: Float32Array, point: Matrix = new Matrix(this.index.runtime, 1, this.dimensions)): Matrix {
    return this.settings.metric === "cosine" ? point.set(vector).normaliseRows() : point.set(vector);
  }

  /** The row joins no cell, since the cells may not suit it and recall was measured without it. */
  add(vector: Float32Array): void {
    const { added, index, size } = this;
    const place = size - this.points.rows;
    const [block, slot] = [Math.floor(place / ADDED_ROWS), place % ADDED_ROWS];
    added[block] ??= new Matrix(index.runtime, ADDED_ROWS, this.dimensions);
    index.insert(this.load(vector, added[block].slice(slot, slot + 1)), range(1), undefined, size);
  }
}

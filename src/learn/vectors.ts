import { Matrix } from "../compute/linalg/matrix.ts";
import type { Runtime } from "../compute/runtime/runtime.ts";
import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import { quote } from "../core/words.ts";

/** Vectors without their ids: plain data that can be posted to a job. */
export interface Vectors {
  values: Float32Array;
  dimensions: number;
}

/** Beyond this, sums of squares overflow float32. */
const LARGEST = 1e15;

/** The index of the first value that is too large or no number, or -1. */
export function firstUnusable(values: Float32Array): number {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= LARGEST)) return i;
  return -1;
}

/** A copy of the vectors of `rows`, unchecked. */
export function gatherRows(embedding: Pick<Embedding, "dimensions" | "row">, rows: Uint32Array): Float32Array {
  const values = new Float32Array(rows.length * embedding.dimensions);
  for (let i = 0; i < rows.length; i++) values.set(embedding.row(rows[i]), i * embedding.dimensions);
  return values;
}

/** The same, or a view if the rows are consecutive. */
export function viewRows(embedding: Embedding, rows: Uint32Array): Float32Array {
  const { vectors, dimensions } = embedding;
  for (let i = 1; i < rows.length; i++) if (rows[i] !== rows[0] + i) return gatherRows(embedding, rows);
  return vectors.subarray(rows[0] * dimensions, (rows[0] + rows.length) * dimensions);
}

/** The vectors of an embedding, or of its `rows`, checked to be fit for arithmetic. */
export function vectorsOf(embedding: Embedding, rows?: Uint32Array): Vectors {
  const { dimensions } = embedding;
  if (embedding.size === 0) throw new NodevecError("The embedding has no vectors.");
  const values = rows ? gatherRows(embedding, rows) : embedding.vectors;
  const bad = firstUnusable(values);
  if (bad >= 0) {
    const row = Math.floor(bad / dimensions);
    const id = quote(embedding.idTable.at(rows?.[row] ?? row));
    throw new NodevecError(`The vector of ${id} holds ${values[bad]}, which cannot be computed with. Embed again.`);
  }
  return { values, dimensions };
}

export function loadVectors(runtime: Runtime, { values, dimensions }: Vectors): Matrix {
  return Matrix.from(runtime, values, dimensions);
}

/** The vectors of `ids`, in their order. Each must have one. */
export function vectorsFor(embedding: Embedding, ids: readonly string[]): Vectors {
  const rows = Uint32Array.from(ids, (id) => {
    const row = embedding.idTable.indexOf(id);
    if (row < 0) throw new NodevecError(`The embedding has no vector for the node ${quote(id)}. Every node needs one.`);
    return row;
  });
  return vectorsOf(embedding, rows);
}

/** The distance between a row of `a` and a row of `b`, without the rounding that dot products suffer near zero. */
export function rowDistance(a: Matrix, rowOfA: number, b: Matrix, rowOfB: number): number {
  const { columns, stride, data } = a;
  const other = b.data;
  let sum = 0;
  for (let j = 0; j < columns; j++) {
    const gap = data[rowOfA * stride + j] - other[rowOfB * stride + j];
    sum += gap * gap;
  }
  return Math.sqrt(sum);
}

/** "cosine" is the Euclidean distance between vectors scaled to length 1. */
export const DISTANCES = ["euclidean", "cosine"] as const;
export type Distance = (typeof DISTANCES)[number];

/** Vectors ready for measuring distances, and the mean that was taken from them to keep dot products precise. */
export function loadPoints(runtime: Runtime, vectors: Vectors, metric: Distance): [Matrix, Float32Array] {
  const points = loadVectors(runtime, vectors);
  if (metric === "cosine") points.normaliseRows();
  const mean = points.meanRow();
  return [points.subtractRow(mean), mean];
}

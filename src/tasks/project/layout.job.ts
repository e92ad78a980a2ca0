// From vectors to a picture: places in the plane, and nearest neighbours.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { cross, multiply } from "../../compute/linalg/products.ts";
import { symmetricEigen } from "../../compute/linalg/symmetric.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { Random } from "../../core/random.ts";
import { allNeighbours, ROUGH, THOROUGH } from "../../learn/neighbours/all-neighbours.ts";
import type { TopK } from "../../learn/neighbours/top-k.ts";
import { umap } from "../../learn/umap.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";

export interface LayoutRequest {
  vectors: Vectors;
  /** "plain" takes the first two dimensions as they are. */
  layouts: ("umap" | "pca" | "plain")[];
  /** Whether to return the neighbours. */
  neighbours: boolean;
  seed: number;
}

export interface Layout {
  /** An x and a y for each row, under each of the layouts asked for. */
  points: Float32Array[];
  neighbours: TopK | null;
}

const NEIGHBOURS = 15;

function inPlane(matrix: Matrix): Float32Array {
  const points = new Float32Array(2 * matrix.rows);
  for (let row = 0; row < matrix.rows; row++) {
    // With one column, the second is the padding's zero.
    points[2 * row] = matrix.data[row * matrix.stride];
    points[2 * row + 1] = matrix.data[row * matrix.stride + 1];
  }
  return points;
}

/** The first two principal components. It centres `matrix`. */
function principalPlane(matrix: Matrix): Float32Array {
  return matrix.runtime.scoped(() => {
    matrix.subtractRow(matrix.meanRow());
    return inPlane(multiply(matrix, symmetricEigen(cross(matrix, matrix), Math.min(2, matrix.columns)).vectors));
  });
}

function cosineNeighbours(job: Job, unit: Matrix, seed: number, width: number): TopK {
  const onProgress = (done: number): void => job.progress("finding neighbours", done);
  onProgress(0);
  return allNeighbours(unit, Math.min(NEIGHBOURS, unit.rows - 1), width, new Random(seed), onProgress);
}

function layOut(job: Job, { vectors, layouts, neighbours, seed }: LayoutRequest): Layout {
  const matrix = loadVectors(job.runtime, vectors);
  const found: Record<string, Float32Array> = { plain: inPlane(matrix) };
  if (layouts.some((name) => name !== "plain")) found.pca = principalPlane(matrix);
  const unit = matrix.set(vectors.values).normaliseRows();
  const lists =
    neighbours || layouts.includes("umap") ? cosineNeighbours(job, unit, seed, neighbours ? THOROUGH : ROUGH) : null;
  if (lists && layouts.includes("umap")) found.umap = umap(job, lists, found.pca, seed);
  return {
    points: layouts.map((name) => found[name]),
    neighbours: neighbours ? lists : null,
  };
}

export default defineJob("layout", layOut);

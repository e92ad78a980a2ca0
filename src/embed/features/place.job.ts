// Vectors for new nodes with features, beside old ones that stay as they are.

import { Matrix } from "../../compute/linalg/matrix.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Rows } from "../../core/graph/csr.ts";
import { fillFromNeighbours } from "../propagation/fill.ts";
import { completeEdgeless, type FeatureSpace, projectFeatures, setFeatureBlocks } from "./blocks.ts";
import type { Features } from "./encode.ts";
import { FeatureMatrix } from "./feature-matrix.ts";

/** The new nodes come first, and then their old neighbours. */
export interface PlacementInput {
  /** Only new nodes have arcs, so that spreading leaves the old ones alone. */
  graph: Rows;
  degrees: Uint32Array;
  /** Of the new nodes, only the graph's block is used. */
  vectors: Float32Array;
  /** Of the new nodes. */
  features: Features;
  /** The new nodes that have features and no path to an old node. */
  apart: Uint32Array;
  space: FeatureSpace;
}

function place(
  { runtime }: Job,
  { graph, degrees, vectors: given, features, apart, space }: PlacementInput,
): Float32Array {
  const vectors = Matrix.from(runtime, given, given.length / degrees.length);
  const matrix = new FeatureMatrix(runtime, features);
  // An old node's spread block stands in for what it gave to the spreading, and so stays fixed.
  const projected = new Matrix(runtime, vectors.rows, space.offset.length).setColumns(0, vectors);
  projected.slice(0, matrix.rows).setColumns(0, projectFeatures(matrix, space));
  fillFromNeighbours(projected, graph, matrix.unknown);
  setFeatureBlocks(vectors, projected, graph, space, degrees);
  completeEdgeless(vectors, space, apart);
  return vectors.slice(0, matrix.rows).toArray();
}

export default defineJob("place", place);

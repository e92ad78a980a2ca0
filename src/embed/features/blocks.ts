// The vectors of nodes with features, from a projection.

import { loadTransitions } from "../../compute/linalg/adjacency.ts";
import { zeroRows } from "../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { cross, multiply, sparseMultiply } from "../../compute/linalg/products.ts";
import type { Job } from "../../compute/worker/job.ts";
import { properArcs } from "../../core/graph/arcs.ts";
import { type Csr, type Rows, undirected } from "../../core/graph/csr.ts";
import { edgelessNodes } from "../../core/graph/edgeless.ts";
import { fade } from "../fading.ts";
import { fillFromNeighbours } from "../propagation/fill.ts";
import type { Features } from "./encode.ts";
import { centreRows, FeatureMatrix } from "./feature-matrix.ts";
import { learnProjection, type Projection } from "./projection.ts";
import { loadSpreading, spread } from "./spread.ts";

/** A projection, and what stands in for the blocks that a node without edges lacks. */
export interface FeatureSpace extends Projection {
  /** Own by (hop + graph): the least-squares guess at those two blocks from a node's own. */
  edgeless: Float32Array;
}

/** For each node: what it gives to the spreading, and then its own block. Zero for a node without features. */
export function projectFeatures(matrix: FeatureMatrix, { basis, offset }: Projection): Matrix {
  const { runtime, rows, unknown } = matrix;
  const projected = new Matrix(runtime, rows, offset.length);
  runtime.scoped(() => matrix.times(Matrix.from(runtime, basis, offset.length), projected).subtractRow(offset));
  zeroRows(projected, unknown);
  return projected;
}

/** Fills the spread, own and hop blocks of `vectors` from what `projectFeatures` gave. For `degrees`, see `loadSpreading`. */
export function setFeatureBlocks(
  vectors: Matrix,
  projected: Matrix,
  graph: Rows,
  { widths, hopScales }: Projection,
  degrees?: ArrayLike<number>,
): void {
  const { runtime } = vectors;
  vectors.setColumns(0, projected);
  runtime.scoped(() => {
    vectors.setColumns(0, spread(loadSpreading(runtime, graph, degrees), projected.copyColumns(0, widths.spread)));
  });
  runtime.scoped(() => {
    const means = sparseMultiply(loadTransitions(runtime, graph), projected.copyColumns(widths.spread, widths.hop));
    vectors.setColumns(widths.spread + widths.own, means.scaleColumns(hopScales));
  });
}

/** The own columns are scaled principal components, so each can be regressed on separately. */
function regressOnOwn(vectors: Matrix, { widths: { spread, own } }: Projection, edgeless: Uint32Array): Float32Array {
  return vectors.runtime.scoped(() => {
    const inputs = vectors.copyColumns(spread, own);
    zeroRows(inputs, edgeless);
    const shares = Float32Array.from(inputs.columnLengths(), (length) => (length > 0 ? 1 / length ** 2 : 0));
    return cross(inputs, vectors)
      .scaleRows(shares)
      .copyColumns(spread + own, vectors.columns - spread - own)
      .toArray();
  });
}

/** Gives the `nodes` that have no edge the hop and graph blocks that are usual for their features. */
export function completeEdgeless(vectors: Matrix, { widths, edgeless }: FeatureSpace, nodes: Iterable<number>): void {
  const first = widths.spread + widths.own;
  const width = vectors.columns - first;
  for (const node of nodes) {
    const row = vectors.row(node).fill(0, first);
    for (let i = 0; i < widths.own; i++) {
      for (let j = 0; j < width; j++) row[first + j] += row[widths.spread + i] * edgeless[i * width + j];
    }
  }
}

export interface FeatureInput {
  graph: Csr;
  features: Features;
  seed: number;
  /** The projection of an earlier model, to stay in its space. */
  projection?: Projection;
  /** Features then spread less over old edges. */
  halfLife?: number;
}

/** Joins features to the graph's own embedding, which `embedding` holds unpadded. The result has as many dimensions. */
export function addFeatures(
  job: Job,
  { graph: given, features, seed, projection: earlier, halfLife }: FeatureInput,
  embedding: Float32Array,
): { vectors: Matrix; space: FeatureSpace } {
  const { runtime } = job;
  const rows = features.known.length;
  const dimensions = embedding.length / given.nodeCount;
  const edges = properArcs(undirected(given));
  const graph = halfLife ? fade(edges, halfLife) : edges;
  const edgeless = edgelessNodes(graph);
  const centred = (): Matrix => {
    const loaded = Matrix.from(runtime, embedding, dimensions);
    centreRows(loaded, edgeless);
    return loaded;
  };
  const matrix = new FeatureMatrix(runtime, features);
  const projection =
    earlier ?? runtime.scoped(() => learnProjection(job, graph, [features, matrix], centred, { dimensions, seed }));
  const { widths, graphBasis } = projection;
  const vectors = new Matrix(runtime, rows, dimensions);
  runtime.scoped(() => {
    const toBlock = new Matrix(runtime, dimensions, widths.graph).set(graphBasis);
    vectors.setColumns(dimensions - widths.graph, multiply(centred(), toBlock));
  });
  runtime.scoped(() => {
    const projected = projectFeatures(matrix, projection);
    fillFromNeighbours(projected, graph, matrix.unknown);
    setFeatureBlocks(vectors, projected, graph, projection);
  });
  const space = { ...projection, edgeless: regressOnOwn(vectors, projection, edgeless) };
  completeEdgeless(vectors, space, edgeless);
  job.progress("features", 1);
  return { vectors, space };
}

/** Roughly how many multiply-adds `addFeatures` takes. */
export function featureWork({ targets }: Csr, { known, dense, sparse }: Features, dimensions: number): number {
  const width = Math.max(dimensions, 128);
  return width * (10 * (dense.length + 4 * sparse.targets.length) + 80 * targets.length + 6 * width * known.length);
}

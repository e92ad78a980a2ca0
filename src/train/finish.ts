import { type Csr, rowSums, undirected } from "../graph/csr.ts";
import { Matrix } from "../linalg/matrix.ts";
import { loadRows, sparseMultiply } from "../linalg/products.ts";

/** The length of a finished vector. It matters to an L2-regularised classifier, and 2 to 3 is best. */
export const FINISHED_LENGTH = 2.5;

/**
 * Averages each row half-and-half with the weighted mean of its neighbours, `rounds` times, in place.
 * Direction is ignored, so that a dead end learns from those that point to it.
 */
export function smoothRows(vectors: Matrix, graph: Csr, rounds: number): void {
  const { runtime } = vectors;
  runtime.scoped(() => {
    const edges = undirected(graph);
    const degrees = rowSums(edges);
    const rows = loadRows(runtime, {
      ...edges,
      weights: edges.weights ?? new Float32Array(edges.targets.length).fill(1),
    });
    const shares = rows.weights as Float32Array;
    for (let node = 0; node < edges.nodeCount; node++) {
      for (let arc = edges.offsets[node]; arc < edges.offsets[node + 1]; arc++) shares[arc] /= degrees[node] || 1;
    }
    const neighbours = new Matrix(runtime, vectors.rows, vectors.columns);
    for (let round = 0; round < rounds; round++) vectors.blend(0.5, sparseMultiply(rows, vectors, neighbours), 0.5);
  });
}

/** Finishing, in place: centre, smooth over the graph, and scale to a common length. Returns the mean taken off. */
export function finish(vectors: Matrix, graph: Csr, rounds: number): Float32Array {
  // A trace of the mean stays, so that on one edge or a clique the rows do not cancel to nothing.
  const mean = vectors.meanRow().map((value) => 0.99 * value);
  smoothRows(vectors.subtractRow(mean), graph, rounds);
  vectors.normaliseRows(FINISHED_LENGTH);
  return mean;
}

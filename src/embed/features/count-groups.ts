// How many groups of nodes a graph has, beyond what its degrees alone would give.
import { loadScaled } from "../../compute/linalg/adjacency.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { cross, multiply, sparseMultiply } from "../../compute/linalg/products.ts";
import { topEigen } from "../../compute/linalg/spectral.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { type Csr, degreesOf } from "../../core/graph/csr.ts";
import { linkedCount } from "../../core/graph/edgeless.ts";

/** No more are looked for. */
const MOST_GROUPS = 16;
/** An odd power keeps signs and the bound of 1, and widens the gap so that one Krylov cycle finds an eigenvalue of 1.03. */
const POWER = 5;
/** The test counts cycles, so it is blind on trees and chains, whose mean degree is 2. */
const LEAST_DEGREE = 2.5;

/**
 * The number of directions that tell groups apart: 0 for a random graph, and Infinity for many. They are the negative
 * eigenvalues of the Bethe Hessian (r² − 1) I − r A + D (Saade et al. 2014), where r² is the mean excess degree. Those are
 * the eigenvalues above 1 of r M^−½ A M^−½ with M = (r² − 1) I + D, from which the one that follows the degrees is taken out.
 */
export function countGroups(runtime: Runtime, graph: Csr): number {
  const { nodeCount, offsets, targets } = graph;
  if (nodeCount <= 2 * MOST_GROUPS || targets.length < LEAST_DEGREE * linkedCount(graph)) return Infinity;
  const degrees = Float64Array.from(degreesOf(graph));
  const excess = degrees.reduce((sum, degree) => sum + degree * degree, 0) / targets.length - 1;
  const factors = degrees.map((degree) => excess ** 0.25 / Math.sqrt(excess - 1 + degree));
  const values = runtime.scoped(() => {
    const rows = loadScaled(
      runtime,
      { offsets, targets, weights: null },
      (row, target) => factors[row] * factors[target],
    );
    const expected = degrees.map((degree, node) => (degree * factors[node]) / Math.sqrt(targets.length));
    const trivial = Matrix.from(runtime, new Float32Array(expected), 1);
    const product = (block: Matrix, out: Matrix): void => {
      const [spare, along] = [0, 1].map(() => new Matrix(runtime, nodeCount, block.columns));
      for (let step = 0, from = block; step < POWER; step++) {
        const to = step % 2 === 0 ? out : spare;
        from = sparseMultiply(rows, from, to).blend(1, multiply(trivial, cross(trivial, from), along), -1);
      }
    };
    return topEigen(runtime, nodeCount, product, MOST_GROUPS, { seed: 0, cycles: 1 }).values;
  });
  const count = values.filter((value) => value > 1).length;
  return count < MOST_GROUPS ? count : Infinity;
}

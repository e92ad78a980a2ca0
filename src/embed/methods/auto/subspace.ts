// Two steps of subspace iteration with a Chebyshev filter (Zhou et al. 2006), towards the leading eigenvectors of the
// regularised adjacency matrix. A graph with few communities has them by then. On one with more communities than columns
// the steps are too few to single any out, and the result is a random projection of them all.
import { loadScaled } from "../../../compute/linalg/adjacency.ts";
import type { PageableMatrix } from "../../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../../compute/linalg/matrix.ts";
import type { Job } from "../../../compute/worker/job.ts";
import { type Csr, rowSums } from "../../../core/graph/csr.ts";
import type { Core } from "../../propagation/core.ts";
import { applyStep, type Step } from "../../propagation/diffuse.ts";
import { whiten, whiteningBytes } from "./whiten.ts";

/** Edges added to every degree, lest eigenvectors sit on dangling scraps of the graph. At 3 or 25 BlogCatalog loses. */
const REGULARISATION = 8;
/** Those of the Chebyshev polynomial that is least from −1 to 0.1, where the eigenvalues of noise lie. */
const FILTER_ROOTS = [-0.96, -0.66, -0.24, 0.06];
/** The filter λ³, which weights each direction by its strength. With λ² BlogCatalog loses 0.003, and with none 0.015. */
const WEIGHTING_ROOTS = [0, 0, 0];

/** Columns filtered at a time. Copied out on their own they stay in cache, and a round takes half as long. */
export const FILTER_COLUMNS = 32;

/** Multiplies by Π (step − root), in place, for each list of roots in turn. Between two, `between` sees each strip. */
function filter(vectors: PageableMatrix, step: Step, filters: number[][], between?: (strip: Matrix) => void): void {
  const { runtime, rows } = vectors;
  const pairOf = (columns: number): Matrix[] => [0, 1].map(() => new Matrix(runtime, rows, columns));
  const filterStrip = ([from, to]: Matrix[], wide: Matrix, first: number): void => {
    from.setColumns(0, wide, first);
    for (const [index, roots] of filters.entries()) {
      if (index > 0) between?.(from);
      for (const root of roots) {
        step.loops.fill(-root);
        [from, to] = [applyStep(step, from, to), from];
      }
    }
    wide.setColumns(first, from);
  };
  vectors.changeStrips((runtime.free - whiteningBytes(rows, FILTER_COLUMNS)) / 3, (wide) => {
    const rest = wide.columns % FILTER_COLUMNS;
    if (rest > 0) runtime.scoped(() => filterStrip(pairOf(rest), wide, wide.columns - rest));
    if (rest === wide.columns) return;
    runtime.scoped(() => {
      const pair = pairOf(FILTER_COLUMNS);
      for (let first = 0; first < wide.columns - rest; first += FILTER_COLUMNS) filterStrip(pair, wide, first);
    });
  });
}

/** Works in place, on an undirected graph with no self loops. */
export function iterateSubspace(job: Job, graph: Csr, core: Core, vectors: PageableMatrix): void {
  const { runtime } = job;
  const { offsets, nodeCount } = graph;
  job.progress("eigenvectors", 0);
  // The added edges have the mean weight of the node's own, so a region of light edges counts as much as any other.
  const roots = rowSums(graph).map((sum, node) =>
    Math.sqrt(sum * (1 + REGULARISATION / (offsets[node + 1] - offsets[node]))),
  );
  runtime.scoped(() => {
    const arcs = loadScaled(runtime, graph, (row, target) => 1 / (roots[row] * roots[target]));
    const step = { ...arcs, loops: runtime.alloc(Float32Array, nodeCount) };
    // Whitening leaves the span as it is. Between the two steps it only has to keep the strongest directions from
    // drowning the others in rounding, and for that each strip can be whitened alone, at a quarter of the cost.
    filter(vectors, step, [FILTER_ROOTS, FILTER_ROOTS], (strip) => whiten(strip, core, 1));
    job.progress("eigenvectors", 0.7);
    whiten(vectors, core, 1);
    filter(vectors, step, [WEIGHTING_ROOTS]);
  });
  job.progress("eigenvectors", 1);
}

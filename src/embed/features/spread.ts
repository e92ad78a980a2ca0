// Moves features along the edges of an undirected graph with no self loops.
import { loadScaled } from "../../compute/linalg/adjacency.ts";
import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { type Rows, rowSums } from "../../core/graph/csr.ts";
import { diffuse, type Step } from "../propagation/diffuse.ts";

/** The steps, and the share that each takes from a node's own features, of APPNP (Gasteiger et al. 2019). */
const [SPREAD_STEPS, RESTART] = [10, 0.1];
/** As many as the kernel sums in its registers. */
const STRIP_COLUMNS = 32;

/**
 * Â, the normalised adjacency with self loops. Weights only divide a node's share among its neighbours, so their
 * scale does not matter, and a node with no arc keeps its row. `degrees` counts each node's neighbours, if `graph` does
 * not show them all.
 */
export function loadSpreading(runtime: Runtime, graph: Rows, degrees?: ArrayLike<number>): Step {
  const { offsets } = graph;
  const totals = rowSums(graph);
  const counts = totals.map((_, node) => offsets[node + 1] - offsets[node]);
  const roots = counts.map((count, node) => Math.sqrt(1 + (degrees?.[node] ?? count)));
  const arcs = loadScaled(runtime, graph, (row, target) => counts[row] / totals[row] / (roots[row] * roots[target]));
  const loops = counts.map((count, node) => (count > 0 ? 1 / roots[node] ** 2 : 1));
  return { ...arcs, loops: runtime.copy(new Float32Array(loops)) };
}

/** Repeats s ← 0.9 Â s + 0.1 x from s = x, in place. A strip of columns at a time needs little memory, and fits the cache better. */
export function spread(step: Step, x: Matrix, steps: number = SPREAD_STEPS): Matrix {
  for (let first = 0; first < x.columns; first += STRIP_COLUMNS) {
    x.runtime.scoped(() => {
      const own = x.copyColumns(first, Math.min(STRIP_COLUMNS, x.columns - first));
      x.setColumns(first, diffuse(step, own.clone(), steps, { own, share: RESTART }));
    });
  }
  return x;
}

// Propagation leaves only directions. This puts back what the degree says.

import type { PageableMatrix } from "../../compute/linalg/host-matrix.ts";
import { ROW_GRAIN } from "../../compute/linalg/matrix.ts";
import type { Csr } from "../../core/graph/csr.ts";
import type { Core } from "./core.ts";

/** With fewer dimensions, none can be spared. */
const FEWEST_DIMENSIONS = 16;
/** The degree column of a typical node, as a share of its length. */
const DEGREE_SHARE = 0.35;
/** The length at the mean degree. An L2-regularised classifier takes it as how far to trust a vector. Set by trial. */
const LENGTH = 3.1;
/** How strongly length follows degree. That helps with weak labels, and costs link prediction on sparse graphs. */
const POWER = 0.15;

/**
 * What the smallest components keep of their length. Each has a random direction. A classifier can tell a few of those
 * apart for each column, as on CiteSeer, and more only mislead it: at full length, DBLP loses 0.012 of Micro-F1.
 */
function smallComponentShare(count: number, columns: number): number {
  return Math.max(0.5, Math.min(1, Math.sqrt((4 * columns) / count)));
}

/**
 * Shortens the vectors of nodes with few edges or in small components, of which less is known. The last column
 * becomes the logarithm of the degree: well-connected nodes gain links, which no direction can say.
 */
export function weighByDegree(vectors: PageableMatrix, { nodeCount, offsets, targets }: Csr, core: Core): void {
  const { runtime, columns } = vectors;
  const degreeOf = (node: number): number => offsets[node + 1] - offsets[node];
  let highest = 0;
  for (let node = 0; node < nodeCount; node++) highest = Math.max(highest, degreeOf(node));
  const counts = new Float64Array(highest + 1);
  for (let node = 0; node < nodeCount; node++) counts[degreeOf(node)]++;
  const linked = nodeCount - counts[0];
  const mean = targets.length / linked;
  const meanLog = counts.reduce((sum, count, degree) => sum + count * Math.log1p(degree), 0) / linked;
  const lengthAt = counts.map((_, degree) => LENGTH * ((2 * degree) / (degree + mean)) ** POWER);
  const columnAt = counts.map((_, degree) => (DEGREE_SHARE * LENGTH * Math.log1p(degree)) / meanLog);
  const least = smallComponentShare(core.smallComponents, columns);
  vectors.changeSlices((slice, first) =>
    runtime.scoped(() => {
      const { rows, data, stride } = slice;
      const lengths = runtime.alloc(Float32Array, rows);
      const last = columns < FEWEST_DIMENSIONS ? null : runtime.alloc(Float32Array, rows);
      for (let row = 0, node = first; row < rows; row++, node++) {
        const share = least + (1 - least) * core.standing[node];
        lengths[row] = share * lengthAt[degreeOf(node)];
        if (last) last[row] = columnAt[degreeOf(node)];
      }
      runtime.parallel("resizeRows", rows, ROW_GRAIN, data, stride, lengths, last, columns - 1);
      return slice;
    }),
  );
}

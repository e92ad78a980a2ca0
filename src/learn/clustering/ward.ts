import { Matrix } from "../../compute/linalg/matrix.ts";
import { countByKey } from "../../core/arrays.ts";
import { rowDistance } from "../vectors.ts";

function cheapestPair(costs: Float64Array, count: number): [number, number] {
  let best = 0;
  for (let at = 1; at < costs.length; at++) if (costs[at] < costs[best]) best = at;
  return [Math.floor(best / count), best % count];
}

/**
 * Merges the clusters of some points down to `k`, each time the pair that adds the least inertia (Ward 1963), and returns their centres.
 * It takes time cubic in the number of clusters, so it is for a few hundred at most.
 */
export function mergeClusters(
  { runtime, columns }: Matrix,
  { of, centres: start }: { of: Uint32Array; centres: Float32Array },
  k: number,
): Float32Array {
  return runtime.scoped(() => {
    const centres = Matrix.from(runtime, start, columns);
    const count = centres.rows;
    const alive = new Set(Array(count).keys());
    const sizes = countByKey(of, count);
    const costs = new Float64Array(count * count).fill(Infinity);
    const price = (a: number): void => {
      for (let b = 0; b < count; b++) {
        const weight = (sizes[a] * sizes[b]) / Math.max(1, sizes[a] + sizes[b]);
        const gap = a !== b && alive.has(a) && alive.has(b) ? rowDistance(centres, a, centres, b) : null;
        costs[Math.min(a, b) * count + Math.max(a, b)] = gap === null ? Infinity : weight * gap * gap;
      }
    };
    alive.forEach(price);
    while (alive.size > k) {
      const [kept, gone] = cheapestPair(costs, count);
      const share = sizes[gone] / Math.max(1, sizes[kept] + sizes[gone]);
      centres.slice(kept, kept + 1).blend(1 - share, centres.slice(gone, gone + 1), share);
      sizes[kept] += sizes[gone];
      alive.delete(gone);
      price(kept);
      price(gone);
    }
    return Float32Array.from([...alive].flatMap((cluster) => [...centres.row(cluster)]));
  });
}

// The nearest rows of every row, by cosine, for UMAP and the explorer.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { orderByKey, range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { buildIvf, EXACT_ROWS } from "./ivf.ts";
import { NeighbourIndex } from "./neighbour-index.ts";
import type { TopK } from "./top-k.ts";

/**
 * The most rows that the index scans for each row, over √rows: for UMAP, which a few wrong neighbours hardly change,
 * and for lists that a person will read. Once refined, they find 93% and 98% of the 10 nearest on com-dblp.
 */
export const [ROUGH, THOROUGH] = [1.8, 4.1];
/** Fewer rows get the budget of this many. Their cells are small, and BlogCatalog needed it to reach 97%. */
const LEAST_ROWS = 80_000;

/** One pass over the neighbours of neighbours. It finds more than a wider scan would in the time; a second does not. */
function refine(unit: Matrix, lists: TopK, byCell: Uint32Array): void {
  const { runtime, rows: count, data, stride } = unit;
  const { k } = lists;
  runtime.scoped(() => {
    const [rows, scores, order] = [runtime.copy(lists.indices), runtime.copy(lists.scores), runtime.copy(byCell)];
    const [links, sizes] = [2 * k * count, count].map((length) => runtime.alloc(Uint32Array, length));
    const scratch = [runtime.scratch(count, { zeroed: true }), runtime.scratch(16 * (k + 1) ** 2)] as const;
    runtime.call("linkBothWays", count, k, rows, scores, links, sizes);
    runtime.parallel("refineLists", count, 256, data, stride, order, k, links, sizes, rows, scores, ...scratch);
    lists.indices.set(rows);
    lists.scores.set(scores);
  });
}

/** `unit` has rows of length 1 or 0, and more than `k` of them. `width` is ROUGH or THOROUGH. */
export function allNeighbours(
  unit: Matrix,
  k: number,
  width: number,
  random: Random,
  onProgress: (fraction: number) => void,
): TopK {
  const own = range(unit.rows);
  return unit.runtime.scoped(() => {
    if (unit.rows <= EXACT_ROWS) return NeighbourIndex.of(unit, "dot").search(unit, k, { own, onProgress });
    const { index, cellOf } = buildIvf(unit, "dot", random);
    const budget = Math.ceil(width * Math.sqrt(Math.max(unit.rows, LEAST_ROWS)));
    const lists = index.search(unit, k, {
      own,
      cellOf,
      budget,
      reach: 2,
      onProgress: (done) => onProgress(0.2 + 0.6 * done),
    });
    refine(unit, lists, orderByKey(cellOf, index.cellCount));
    onProgress(1);
    return lists;
  });
}

// How a page knows nearest neighbours. It carries the vectors if they fit, and compares them all at a click.
// Otherwise it carries lists from the neighbour index, which cannot run in a page that has no WebAssembly.
import { range } from "../core/arrays.ts";
import { rankRows, type TopK } from "../learn/neighbours/top-k.ts";

export type Nearness =
  /** Each row is scaled to span 0 to 2 × `middle`, and rounded. */
  | { vectors: Uint32Array; middle: number; dimensions: number }
  /** `k` for each node, best first. A score is 1000 × (1 + cosine). A short list ends in the node itself. */
  | { rows: Uint32Array; scores: Uint32Array; k: number };

export interface Neighbour {
  node: number;
  cosine: number;
}

const SHOWN = 10;
/** The most numbers that a page carries at 24 bits each, and at 12: 4 MB and 20 MB of text. */
const FINE_NUMBERS = 1e6;
export const CARRIED_NUMBERS = 1e7;

export function carriedVectors(values: Float32Array, dimensions: number): Nearness {
  const middle = values.length <= FINE_NUMBERS ? 2 ** 23 - 1 : 2 ** 11 - 1;
  const vectors = new Uint32Array(values.length);
  for (let start = 0; start < values.length; start += dimensions) {
    let largest = 0;
    for (let at = start; at < start + dimensions; at++) largest = Math.max(largest, Math.abs(values[at]));
    const scale = middle / (largest || 1);
    for (let at = start; at < start + dimensions; at++) vectors[at] = values[at] * scale + middle + 0.5;
  }
  return { vectors, middle, dimensions };
}

export function carriedLists(lists: TopK): Nearness {
  const k = Math.min(SHOWN, lists.k);
  const rows = new Uint32Array((lists.indices.length / lists.k) * k);
  const scores = new Uint32Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const from = Math.floor(at / k) * lists.k + (at % k);
    rows[at] = lists.indices[from] < 0 ? at / k : lists.indices[from];
    scores[at] = Math.round(1000 * Math.max(0, 1 + lists.scores[from]));
  }
  return { rows, scores, k };
}

/** The cosine of `node` with every other row. A row of zeros is near nothing, and gets -Infinity. */
function cosinesWith(node: number, vectors: Uint32Array, middle: number, dimensions: number): Float32Array {
  const own = Float64Array.from(
    vectors.subarray(node * dimensions, (node + 1) * dimensions),
    (value) => value - middle,
  );
  const ownSquare = own.reduce((sum, value) => sum + value * value, 0);
  return new Float32Array(vectors.length / dimensions).map((_, row) => {
    let product = 0;
    let square = 0;
    for (let j = 0; j < dimensions; j++) {
      const value = vectors[row * dimensions + j] - middle;
      product += value * own[j];
      square += value * value;
    }
    return square * ownSquare > 0 && row !== node ? product / Math.sqrt(square * ownSquare) : -Infinity;
  });
}

/** The nearest neighbours of `node`, best first. */
export function nearestOf(nearness: Nearness, node: number): Neighbour[] {
  if ("rows" in nearness) {
    const { rows, scores, k } = nearness;
    const listed = rows.subarray(node * k, (node + 1) * k);
    return Array.from(listed, (row, rank) => ({ node: row, cosine: scores[node * k + rank] / 1000 - 1 })).filter(
      (other) => other.node !== node,
    );
  }
  const cosines = cosinesWith(node, nearness.vectors, nearness.middle, nearness.dimensions);
  // A numeric sort finds the bar many times faster than ranking every row would.
  const least = Math.max(-2, cosines.toSorted().at(-SHOWN) ?? -2);
  const best = range(cosines.length).filter((row) => cosines[row] >= least);
  return Array.from(rankRows(cosines, best).subarray(0, SHOWN), (row) => ({ node: row, cosine: cosines[row] }));
}

// Vectors for the nodes that have edges but lie in none of the communities.
import type { Matrix } from "../../../compute/linalg/matrix.ts";
import { rowSums } from "../../../core/graph/csr.ts";
import type { Random } from "../../../core/random.ts";
import { nodesByGroup } from "../../communities/partition.ts";
import type { SearchedGraph } from "../../communities/searched-graph.ts";

/**
 * Fills the rows of `vectors` that are zero, and returns how many components had no community. The first `used`
 * columns are taken. A component with no community becomes one, in a free column while there is any. After that it is
 * spread over d^⅔ random columns of the d, which makes it as unlike a community (cosine d^−⅓) as another such component.
 */
export function affiliateUncovered(
  { whole, components }: SearchedGraph,
  vectors: Matrix,
  used: number,
  random: Random,
): number {
  const { offsets, targets } = whole;
  const degrees = rowSums(whole);
  const isPlaced = Uint8Array.from(vectors.rowLengths(), (length) => Number(length > 0));
  // Outwards from the communities, a node takes a neighbour's strengths, in proportion to its degree.
  const queue = [...isPlaced.keys()].filter((node) => isPlaced[node]);
  for (const node of queue) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      const other = targets[arc];
      if (isPlaced[other]) continue;
      vectors.row(other).set(vectors.row(node).map((strength) => (strength * degrees[other]) / degrees[node]));
      isPlaced[other] = 1;
      queue.push(other);
    }
  }
  const { of, sizes } = components;
  const members = nodesByGroup({ of, count: sizes.length });
  const uncovered = sizes
    .map((_, component) => members.targets.subarray(members.offsets[component], members.offsets[component + 1]))
    .filter((nodes) => nodes.length > 1 && !isPlaced[nodes[0]])
    .sort((a, b) => b.length - a.length);
  const free = vectors.columns - used;
  const spread = Math.round(vectors.columns ** (2 / 3));
  for (const [rank, nodes] of uncovered.entries()) {
    const columns = rank < free ? [used + rank] : random.permutation(vectors.columns).subarray(0, spread);
    const scale = Math.sqrt(columns.length * nodes.reduce((volume, node) => volume + degrees[node], 0));
    for (const node of nodes) for (const column of columns) vectors.row(node)[column] = degrees[node] / scale;
  }
  return uncovered.length;
}

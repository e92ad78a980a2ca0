// Vectors for new nodes, from those of old ones. A new node lies at the weighted mean of its neighbours, and is as long
// as they are on average. Nodes are placed outward from the old graph, then averaged again with each other.
import { pause } from "../../compute/worker/local.ts";
import { Random } from "../../core/random.ts";
import type { NeighbourWeights } from "./neighbour-weights.ts";

const RELAXATION_SWEEPS = 2;
const NODES_BETWEEN_PAUSES = 2048;

/** A matrix with a row for every node, in which the old nodes' rows are filled. */
export interface GrowingMatrix {
  values: Float32Array;
  columns: number;
  rowOf(node: number): number;
}

export interface Placement {
  /** The new nodes, each after at least one of its neighbours, unless it is unreachable. */
  order: number[];
  neighbours: Map<number, NeighbourWeights>;
  /** The first node of each group of new nodes that has no path to an old one. */
  unreachable: Set<number>;
}

export function planPlacement(newNodes: number[], neighboursFor: (node: number) => NeighbourWeights): Placement {
  const neighbours = new Map(newNodes.map((node) => [node, neighboursFor(node)]));
  const dependants = new Map(newNodes.map((node): [number, number[]] => [node, []]));
  const order = new Set<number>();
  for (const [node, own] of neighbours) {
    for (const neighbour of own.keys()) if (!dependants.get(neighbour)?.push(node)) order.add(node);
  }
  // A set's iterator goes on into what is added meanwhile, which makes this a breadth-first search.
  const spread = (from: Set<number>): void => {
    for (const node of from) {
      order.add(node);
      for (const dependant of dependants.get(node) ?? []) if (!order.has(dependant)) from.add(dependant);
    }
  };
  spread(new Set(order));
  const unreachable = new Set<number>();
  for (const node of newNodes) {
    if (order.has(node)) continue;
    unreachable.add(node);
    spread(new Set([node]));
  }
  return { order: [...order], neighbours, unreachable };
}

function lengthOf(values: Float32Array | Float64Array, start: number, columns: number): number {
  let squares = 0;
  for (let at = start; at < start + columns; at++) squares += values[at] ** 2;
  return Math.sqrt(squares);
}

/** Writes the direction of `sum`, at `length`, to a node's row. */
function setRow({ values, columns, rowOf }: GrowingMatrix, node: number, sum: Float64Array, length: number): void {
  const scale = length / (lengthOf(sum, 0, columns) || 1);
  for (let j = 0, at = rowOf(node) * columns; j < columns; j++) values[at + j] = scale * sum[j];
}

/** Neighbours that are not placed yet have rows of zeros, and count for nothing. */
function averageNeighbours(matrix: GrowingMatrix, node: number, neighbours: NeighbourWeights, sum: Float64Array): void {
  const { values, columns, rowOf } = matrix;
  let [weights, lengths] = [0, 0];
  sum.fill(0);
  for (const [neighbour, weight] of neighbours) {
    const start = rowOf(neighbour) * columns;
    const length = lengthOf(values, start, columns);
    if (length === 0) continue;
    for (let j = 0; j < columns; j++) sum[j] += weight * values[start + j];
    weights += weight;
    lengths += weight * length;
  }
  if (weights > 0) setRow(matrix, node, sum, lengths / weights);
}

/**
 * Fills the new nodes' rows. An unreachable group gets a random direction of its own, as long as the first old row that is not zero.
 * It lets the event loop turn every few milliseconds.
 */
export async function placeNodes(
  matrix: GrowingMatrix,
  { order, neighbours, unreachable }: Placement,
  signal?: AbortSignal,
): Promise<void> {
  const sum = new Float64Array(matrix.columns);
  const firstFilled = Math.floor(matrix.values.findIndex((value) => value !== 0) / matrix.columns);
  const typical = firstFilled < 0 ? 1 : lengthOf(matrix.values, firstFilled * matrix.columns, matrix.columns);
  for (const node of unreachable) {
    // Keyed by row, so that groups added on different days differ.
    const random = new Random(matrix.rowOf(node));
    const direction = sum.map(() => random.uniform() - 0.5);
    setRow(matrix, node, direction, typical);
  }
  for (let done = 0; done < (1 + RELAXATION_SWEEPS) * order.length; done++) {
    const node = order[done % order.length];
    averageNeighbours(matrix, node, neighbours.get(node) as NeighbourWeights, sum);
    if ((done + 1) % NODES_BETWEEN_PAUSES === 0) await pause(signal);
  }
}

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Rows } from "../../core/graph/csr.ts";

const UNREACHED = 2 ** 32 - 1;

/**
 * Outwards from the other nodes, gives each `unknown` node the weighted mean of its nearer neighbours, and counts those
 * that it reached. Only the arcs of unknown nodes are read.
 */
export function fillFromNeighbours({ data, stride, rows }: Matrix, graph: Rows, unknown: Uint32Array): number {
  const { offsets, targets, weights } = graph;
  const distances = new Uint32Array(rows);
  for (const node of unknown) distances[node] = UNREACHED;
  const sum = new Float64Array(stride);
  for (let layer = new Set(unknown), distance = 1; layer.size > 0; distance++) {
    const next = new Set<number>();
    for (const node of layer) {
      if (distances[node] !== UNREACHED) continue;
      let total = 0;
      sum.fill(0);
      for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
        const [other, weight] = [targets[arc], weights ? weights[arc] : 1];
        if (distances[other] >= distance) continue;
        total += weight;
        for (let j = 0; j < stride; j++) sum[j] += weight * data[other * stride + j];
      }
      if (total === 0) continue;
      distances[node] = distance;
      for (let j = 0; j < stride; j++) data[node * stride + j] = sum[j] / total;
      for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
        if (distances[targets[arc]] === UNREACHED) next.add(targets[arc]);
      }
    }
    layer = next;
  }
  return unknown.filter((node) => distances[node] !== UNREACHED).length;
}

// Other views of the arcs in sparse rows.
import type { Rows } from "./assemble.ts";

/** The row that each arc stands in. */
export function arcSources({ offsets, targets }: Rows): Uint32Array {
  const sources = new Uint32Array(targets.length);
  for (let row = 0; row + 1 < offsets.length; row++) sources.fill(row, offsets[row], offsets[row + 1]);
  return sources;
}

/** The arcs between two different nodes. */
export function withoutSelfLoops<Graph extends Rows>(graph: Graph): Graph {
  return filterArcs(graph, (source, target) => source !== target);
}

/** The same, without their weights. */
export function withoutLoopsOrWeights({ offsets, targets, times }: Rows): Rows {
  return withoutSelfLoops({ offsets, targets, weights: null, ...(times && { times }) });
}

/** The arcs that `keep` accepts, with their weights and times. If it accepts all, nothing is copied. */
export function filterArcs<Graph extends Rows>(
  graph: Graph,
  keep: (source: number, target: number, weight: number, arc: number) => boolean,
): Graph {
  const { offsets, targets, weights, times } = graph;
  const keptOffsets = new Uint32Array(offsets.length);
  const visitKept = (visit: (arc: number, place: number) => void): number => {
    let count = 0;
    for (let node = 0; node + 1 < offsets.length; node++) {
      for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
        if (keep(node, targets[arc], weights ? weights[arc] : 1, arc)) visit(arc, count++);
      }
      keptOffsets[node + 1] = count;
    }
    return count;
  };
  const count = visitKept(() => {});
  if (count === targets.length) return graph;
  const kept: Rows = {
    offsets: keptOffsets,
    targets: new Uint32Array(count),
    weights: weights && new Float32Array(count),
  };
  if (times) kept.times = new Float64Array(count);
  visitKept((arc, place) => {
    kept.targets[place] = targets[arc];
    if (weights && kept.weights) kept.weights[place] = weights[arc];
    if (times && kept.times) kept.times[place] = times[arc];
  });
  return { ...graph, ...kept };
}

/** The arcs between two different nodes that weigh more than zero. */
export function properArcs<Graph extends Rows>(graph: Graph): Graph {
  return filterArcs(graph, (source, target, weight) => source !== target && weight > 0);
}

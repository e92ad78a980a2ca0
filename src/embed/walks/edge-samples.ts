import type { Runtime } from "../../compute/runtime/runtime.ts";
import { arcSources } from "../../core/graph/arcs.ts";
import type { Rows } from "../../core/graph/csr.ts";
import type { WalkSource } from "./block.ts";
import { aliasTables } from "./random-walks.ts";

/** The arcs in one list: several tiles' worth. */
const LIST_ARCS = 44;
const LIST_GRAIN = 64;

/** At least `samples` arcs, each drawn in proportion to its weight, as lists of source, target, source, target. */
export function edgeSamples(runtime: Runtime, graph: Rows, samples: number, seed: number): WalkSource {
  const { weights } = graph;
  const targets = runtime.copy(graph.targets);
  const sources = runtime.copy(arcSources(graph));
  const oneRow = runtime.copy(Uint32Array.of(0, targets.length));
  const aliases = weights && aliasTables(runtime, oneRow, runtime.copy(weights));
  const anyArc = weights ? weights.some((weight) => weight > 0) : targets.length > 0;
  const arcs = [sources, targets, aliases, targets.length] as const;
  const length = 2 * LIST_ARCS;
  return {
    count: anyArc ? Math.ceil(samples / LIST_ARCS) : 0,
    longest: length,
    pairs: true,
    fill(block, first, end) {
      block.reserve(end - first, length);
      runtime.parallel(
        "fillEdgeSamples",
        block.count,
        LIST_GRAIN,
        ...arcs,
        first,
        length,
        seed,
        block.nodes,
        block.ends,
      );
    },
  };
}

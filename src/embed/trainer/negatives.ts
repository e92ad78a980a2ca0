import type { Runtime } from "../../compute/runtime/runtime.ts";
import { range } from "../../core/arrays.ts";
import { transpose } from "../../core/graph/csr.ts";
import { blocksOf, WalkBlock, type WalkSource } from "../walks/block.ts";
import { aliasTables } from "../walks/random-walks.ts";

/** The distribution of negatives, in kernel memory: an alias table for each type of node. */
export interface NegativeSampler {
  offsets: Uint32Array;
  aliases: Uint32Array;
  /** The node of each entry, or null if entry i is node i. */
  nodes: Uint32Array | null;
  types: Uint16Array | null;
}

/** Counting about this many visits a node gives the distribution to within a tenth or so, at little cost. */
const VISITS_TO_COUNT = 80;

/** How often each node is visited by the first walks: at least one from each node, if there are that many. */
export function countVisits(runtime: Runtime, source: WalkSource, nodeCount: number): Promise<Float32Array> {
  return runtime.scoped(async () => {
    const counts = runtime.alloc(Float64Array, nodeCount);
    const block = new WalkBlock(runtime, source.longest);
    const end = Math.min(source.count, nodeCount * Math.ceil(VISITS_TO_COUNT / source.longest));
    for await (const _ of blocksOf(source, block, 0, end)) {
      runtime.call("countVisits", block.nodes, block.starts, block.ends, block.count, counts);
    }
    return new Float32Array(counts);
  });
}

/** Negatives drawn by visits^power. With `types`, a negative has the type of the context that it stands against. */
export function negativeSampler(
  runtime: Runtime,
  visits: Float32Array,
  power: number,
  types: Uint16Array | null = null,
): NegativeSampler {
  const weights = visits.map((count) => (count > 0 ? count ** power : 0));
  if (!types) {
    const offsets = runtime.copy(Uint32Array.of(0, visits.length));
    return { offsets, aliases: aliasTables(runtime, offsets, runtime.copy(weights)), nodes: null, types: null };
  }
  const eachNode = range(types.length + 1);
  const typeCount = types.reduce((most, type) => Math.max(most, type), 0) + 1;
  const byType = transpose({ offsets: eachNode, targets: Uint32Array.from(types), weights }, typeCount);
  const offsets = runtime.copy(byType.offsets);
  const aliases = aliasTables(runtime, offsets, runtime.copy(byType.weights as Float32Array));
  return { offsets, aliases, nodes: runtime.copy(byType.targets), types: runtime.copy(types) };
}

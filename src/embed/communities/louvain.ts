// Louvain (Blondel et al. 2008): move nodes to raise modularity, contract each group to a node, and repeat.
import { range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import {
  contract,
  EdgesByGroup,
  type Level,
  type Objective,
  type Partition,
  type Totals,
  toPartition,
} from "./partition.ts";

/** Later passes move few nodes, and the next level makes up for them. */
const MOST_PASSES = 4;
/** Each level is several times smaller than the last, so Louvain has ended by then. */
const LOUVAIN_LEVELS = 6;
/** Nodes are shuffled only within runs of this many, whose rows fit in the cache. */
const SHUFFLED_RUN = 4096;

function visitingOrder(size: number, random: Random): Uint32Array {
  const order = range(size);
  for (let start = 0; start < size; start += SHUFFLED_RUN) random.shuffle(order.subarray(start, start + SHUFFLED_RUN));
  return order;
}

/**
 * Groups the nodes of a level by modularity at `resolution`. Each of the `blocks` is taken as a graph of its own, so no
 * group spans two.
 */
function groupByModularity(level: Level, blocks: Partition, resolution: number, random: Random): Partition {
  const { offsets, targets, volumes } = level;
  const blockVolumes = new Float64Array(blocks.count);
  for (let node = 0; node < volumes.length; node++) blockVolumes[blocks.of[node]] += volumes[node];
  // A group has the number of the node that began it, and so that node's block.
  const of = range(volumes.length);
  const groupVolumes = volumes.slice();
  const edgesTo = new EdgesByGroup(of.length);
  const pending = new Uint8Array(of.length).fill(1);
  const order = visitingOrder(of.length, random);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    for (let place = 0; place < order.length; place++) {
      const node = order[place];
      if (!pending[node]) continue;
      pending[node] = 0;
      const own = of[node];
      const block = blocks.of[node];
      const chance = (resolution * volumes[node]) / blockVolumes[block];
      edgesTo.add(level, node, of);
      groupVolumes[own] -= volumes[node];
      let best = own;
      let most = edgesTo.weights[own] - chance * groupVolumes[own];
      for (let i = 0; i < edgesTo.count; i++) {
        const group = edgesTo.groups[i];
        const gain = edgesTo.weights[group] - chance * groupVolumes[group];
        if (gain <= most || blocks.of[group] !== block) continue;
        best = group;
        most = gain;
      }
      edgesTo.clear();
      groupVolumes[best] += volumes[node];
      if (best === own) continue;
      of[node] = best;
      for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) pending[targets[arc]] = 1;
    }
  }
  return toPartition(of);
}

/** Nested groups: ever coarser partitions, each of the groups of the last. */
export class Hierarchy {
  /** The coarsest level so far. */
  top: Level;
  private readonly steps: { below: Totals; partition: Partition }[] = [];

  constructor(bottom: Level) {
    this.top = bottom;
  }

  /** Adds the levels that modularity gives at each of `resolutions`, within `blocks` of the present top's nodes. */
  grow(blocks: Partition, resolutions: number[], random: Random): void {
    let within = blocks;
    for (const resolution of resolutions) {
      const partition = groupByModularity(this.top, within, resolution, random);
      if (partition.count === partition.of.length) continue;
      const { sizes, volumes, inner } = this.top;
      this.steps.push({ below: { sizes, volumes, inner }, partition });
      this.top = contract(this.top, partition);
      const of = new Uint32Array(partition.count);
      for (let node = 0; node < partition.of.length; node++) of[partition.of[node]] = within.of[node];
      within = { of, count: blocks.count };
    }
  }

  /** The groups, from any levels, that cover the bottom once with the highest total score. A tie takes the coarser. */
  bestCut(objective: Objective): Partition {
    const levels = [...this.steps.map(({ below }) => below), this.top];
    let ofParts = levels[0].sizes.map(() => -Infinity);
    const isWhole = levels.map(({ sizes, volumes, inner }, depth) => {
      const parents = this.steps[depth]?.partition;
      const sums = new Float64Array(parents?.count ?? 0);
      const whole = new Uint8Array(sizes.length);
      for (let group = 0; group < sizes.length; group++) {
        const own = objective.score(sizes[group], volumes[group], inner[group]);
        whole[group] = Number(own >= ofParts[group]);
        if (parents) sums[parents.of[group]] += Math.max(own, ofParts[group]);
      }
      ofParts = sums;
      return whole;
    });
    let count = 0;
    let labels = new Int32Array(0);
    for (let depth = levels.length - 1; depth >= 0; depth--) {
      const [above, parents] = [labels, this.steps[depth]?.partition.of];
      labels = new Int32Array(isWhole[depth].length).map((_, group) => {
        const inherited = parents ? above[parents[group]] : -1;
        return inherited < 0 && isWhole[depth][group] ? count++ : inherited;
      });
    }
    return { of: new Uint32Array(labels.buffer), count };
  }
}

/** Louvain within each of `blocks`. At resolution 0, the groups are the blocks' connected pieces. */
export function louvain(level: Level, blocks: Partition, resolution: number, random: Random): Partition {
  const hierarchy = new Hierarchy(level);
  hierarchy.grow(blocks, Array(LOUVAIN_LEVELS).fill(resolution), random);
  return hierarchy.bestCut({ score: () => 0 });
}

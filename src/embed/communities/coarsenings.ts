// In a sparse graph of few groups, those of Louvain are so mixed that one group of all the nodes describes it more
// briefly. Here they are joined a few at a time, and the nodes are sorted among them after each step.
import type { Random } from "../../core/random.ts";
import { BlockModel } from "./block-model.ts";
import { moveNodes } from "./move-nodes.ts";
import type { Level, Objective, Partition } from "./partition.ts";
import { reduceGroups } from "./reduce-groups.ts";

/** The share of the groups that a step keeps. With this, no number below 7 is skipped. */
const KEPT_SHARE = 0.8;
/** Sampled sweeps × groups, for each round of the search: fewer groups take longer to sort. 16 sweeps left 3 groups mixed. */
const SWEEPS = 64;

/**
 * Modularity, at the temperature where sampling finds `count` groups if there are any (Zhang and Moore 2014). Unlike the
 * block model, it does not let the largest group absorb the rest while all are still mixed.
 */
class TemperedModularity implements Objective {
  private readonly arcs: number;
  private readonly beta: number;

  constructor({ targets, sizes }: Level, count: number) {
    this.arcs = targets.length;
    const degree = Math.max(2, this.arcs / sizes.length);
    this.beta = Math.log(1 + count / (Math.sqrt(degree) - 1));
  }

  score(_size: number, volume: number, inner: number): number {
    return this.beta * (inner - (volume * volume) / (2 * this.arcs));
  }
}

/** The model at ever fewer groups, down to `fewest`. */
export function* coarsenings(
  graph: Level,
  start: Partition,
  fewest: number,
  rounds: number,
  random: Random,
): Generator<BlockModel> {
  let partition = start;
  for (let count = start.count; count > fewest; ) {
    count = Math.max(fewest, Math.round(count * KEPT_SHARE));
    const joined = reduceGroups(graph, partition, count).model.partition;
    const options = { sampled: Math.ceil((rounds * SWEEPS) / count), keepGroups: true };
    partition = moveNodes(graph, joined, new TemperedModularity(graph, count), random, options);
    yield new BlockModel(graph, partition).withNodesMoved(random, { sampled: 4 * rounds, keepGroups: true });
  }
}

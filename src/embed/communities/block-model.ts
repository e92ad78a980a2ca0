// The degree-corrected planted partition model (Zhang and Peixoto 2020): each group has its own density of edges, and
// all pairs in different groups share one. A group is worth keeping if the edges that it explains pay for listing its
// nodes, which the groups that modularity finds in a random graph do not.
import type { Random } from "../../core/random.ts";
import { type MoveOptions, moveNodes } from "./move-nodes.ts";
import { contract, type Level, type Objective, type Partition } from "./partition.ts";

/**
 * The share of the nats for listing nodes that is charged. One partition stands for many that fit about as well, so the
 * full charge is too high: it makes the karate club one group. Random graphs still stayed whole at 0.9, but Cora
 * broke into more groups that matched its labels less well.
 */
const LISTING_SHARE = 0.95;

/** The model at one partition. Densities are relative to the edges that the degrees alone would give. */
export class BlockModel implements Objective {
  private readonly nodes: number;
  private readonly edges: number;
  private readonly outerDensity: number;
  private readonly groupCost: number;
  /** How many nats shorter the partition makes the graph's description, up to a constant of the graph. */
  readonly saving: number;

  constructor(
    private readonly graph: Level,
    readonly partition: Partition,
    /** The graph of the groups. */
    readonly groups: Level = contract(graph, partition),
  ) {
    this.nodes = graph.sizes.length;
    this.edges = graph.targets.length / 2;
    this.groupCost = Math.log(this.nodes) / 2;
    const { sizes, volumes, inner } = this.groups;
    const outer = inner.reduce((left, edges) => left - edges, this.edges);
    const expected = volumes.reduce((left, volume) => left - this.expected(volume), this.edges);
    this.outerDensity = Math.min(1, (outer + 1) / (expected + 1));
    const scores = sizes.reduce((sum, size, group) => sum + this.score(size, volumes[group], inner[group]), 0);
    this.saving = scores + this.edges * (Math.log(this.outerDensity) + 1 - this.outerDensity);
  }

  private expected(volume: number): number {
    return (volume * volume) / (4 * this.edges);
  }

  /** The log-likelihood that a group's own density gains over the outer one, less the nats that list its nodes. */
  score(size: number, volume: number, inner: number): number {
    if (size === 0) return 0;
    // No node pairs with itself. That matters in small cliques, a ring of which would otherwise merge in twos.
    const chance = this.outerDensity * this.expected(volume) * (1 - 1 / size);
    const gain = inner > chance ? inner * Math.log(inner / chance) - inner + chance : 0;
    return gain + LISTING_SHARE * size * Math.log(size / this.nodes) - this.groupCost;
  }

  /** How much the saving falls if two groups, with `between` edges between them, become one. */
  joiningLoss(a: number, b: number, between: number): number {
    const { sizes, volumes, inner } = this.groups;
    const apart = this.score(sizes[a], volumes[a], inner[a]) + this.score(sizes[b], volumes[b], inner[b]);
    return apart - this.score(sizes[a] + sizes[b], volumes[a] + volumes[b], inner[a] + inner[b] + between);
  }

  /** The model after moving single nodes to raise its score. */
  withNodesMoved(random: Random, options?: MoveOptions): BlockModel {
    return new BlockModel(this.graph, moveNodes(this.graph, this.partition, this, random, options));
  }
}

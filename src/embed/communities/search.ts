// The search for communities. It finds disjoint groups first, and BigCLAM starts from those: it takes turns at raising
// the likelihood and at merging, until the wanted number is left or no merger shortens the description.

import { loadRows } from "../../compute/linalg/products.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Csr, Rows } from "../../core/graph/csr.ts";
import { Random } from "../../core/random.ts";
import { Affiliations } from "./affiliations.ts";
import type { Community } from "./community.ts";
import { descriptionLength } from "./description-length.ts";
import { findPartition } from "./find-partition.ts";
import { bestMatches, groupCommunities, membersOf } from "./members.ts";
import { applyMoves, findMoves } from "./mergers.ts";
import type { Partition } from "./partition.ts";
import { reduceGroups } from "./reduce-groups.ts";
import { joinFragments } from "./supergroups.ts";

const STAGE = "finding communities";
/** The share of the stage that the partition takes. */
const PARTITION_SHARE = 0.4;
/** Communities that overlap heavily can look like one group. This many more starting points let them part; 16 were at times too few. */
const SPARE_COMMUNITIES = 32;
/** Among this many groups the spare communities change little, so the first sweeps show whether BigCLAM does better. */
const MANY_GROUPS = 10 * SPARE_COMMUNITIES;
/**
 * To replace the groups with other communities, BigCLAM must beat their description by this factor. Its extra parameters
 * alone give up to 1.05 on ego networks, where the groups match the circles better. Heavy planted overlaps give 1.2.
 */
const MARGIN = 1.1;
/** A community that matches a group this well is that group, with the overlaps fitted better. */
const SAME_F1 = 0.75;

/** The sweeps between two rounds of merging: fewer on a large graph. Four times as many follow the last round. */
function sweepsPerRound({ targets }: Rows): number {
  return Math.max(3, Math.min(8, Math.floor(2e6 / targets.length)));
}

function runSweeps(model: Affiliations, sweeps: number): Community[] {
  for (let sweep = 0; sweep < sweeps; sweep++) model.sweep();
  return model.get();
}

/** How many communities a round may take away: half of the surplus, or the last few at once. */
function roundSize(found: number, wanted: number): number {
  return Math.min(found - wanted, Math.ceil(Math.max((found - wanted) / 2, (wanted - 32) / 3)));
}

/** One search of a graph in which every node has an edge, and which has no loops or weights. */
export class CommunitySearch {
  private readonly random: Random;
  private readonly size: number;
  /** The groups of the shortest description, whatever number is wanted. */
  private readonly partition: Partition;

  /** `count` is the most communities to find; without it, as many as shorten the description. */
  constructor(
    private readonly job: Job,
    private readonly graph: Rows,
    private readonly count: number | undefined,
    seed: number,
  ) {
    this.random = new Random(seed);
    this.size = graph.offsets.length - 1;
    const onProgress = (done: number): void => job.progress(STAGE, PARTITION_SHARE * done);
    this.partition = findPartition(graph, this.random, { wanted: count, onProgress });
  }

  /**
   * BigCLAM's F, one column a community. Nothing is merged: with many more columns than groups, the first merger
   * would remove a true community, as that has the longest list.
   */
  affiliations(): Community[] {
    const groups = this.groups();
    const sweeps = 5 * sweepsPerRound(this.graph);
    return this.withModel(groups, this.missing(groups), (model) => {
      for (let sweep = 0; sweep < sweeps; sweep++) {
        this.job.progress(STAGE, PARTITION_SHARE + ((1 - PARTITION_SHARE) * sweep) / sweeps);
        model.sweep();
      }
      return model.get();
    });
  }

  /**
   * The members of each community: the groups or BigCLAM's communities, whichever describe the graph more briefly.
   * If there are too few groups, BigCLAM's largest communities that are least like them make up the number.
   */
  members(): Community[] {
    const groups = this.groups();
    const missing = this.missing(groups);
    return this.withModel(groups, Math.max(SPARE_COMMUNITIES, 2 * missing), (model) => {
      if (missing === 0 && groups.length >= MANY_GROUPS && !this.improvesOn(model, groups)) return groups;
      const refined = membersOf(this.refine(model), this.size);
      const matches = bestMatches(refined, groups, this.size);
      const agree = refined.length === groups.length && matches.every((f1) => f1 >= SAME_F1);
      const margin = agree ? 1 : MARGIN;
      if (margin * this.lengthOf(model, refined) < this.lengthOf(model, groups)) return refined;
      if (missing === 0) return groups;
      // One group of all the nodes is no answer to a request for several.
      if (groups.length === 1) return refined;
      const novelty = (index: number): number => refined[index].nodes.length * (1 - matches[index]);
      const novel = [...refined.keys()].sort((a, b) => novelty(b) - novelty(a));
      return [...groups, ...novel.slice(0, missing).map((index) => refined[index])];
    });
  }

  /** How many more communities than `groups` are wanted. */
  private missing(groups: Community[]): number {
    return Math.max(0, (this.count ?? 0) - groups.length);
  }

  /** The disjoint groups, brought down to the wanted number, with the nodes that clearly belong to several. */
  private groups(): Community[] {
    const { graph, count, random } = this;
    if (count === undefined) return groupCommunities(graph, joinFragments(graph, this.partition, random));
    const { model, isLeftOut } = reduceGroups(graph, this.partition, count);
    const { partition } = model.withNodesMoved(random, { keepGroups: true });
    return groupCommunities(graph, partition).filter(({ nodes }) => !isLeftOut[nodes[0]]);
  }

  /** The neighbourhoods of `count` random nodes. */
  private neighbourhoods(count: number): Community[] {
    const { offsets, targets } = this.graph;
    return Array.from(this.random.permutation(this.size).subarray(0, count), (centre) => {
      const nodes = new Uint32Array(offsets[centre + 1] - offsets[centre] + 1).fill(centre);
      nodes.set(targets.subarray(offsets[centre], offsets[centre + 1]));
      return { nodes, strengths: new Float32Array(nodes.length).map(() => 0.25 + this.random.uniform() / 2) };
    });
  }

  /** Calls `use` with a model that starts from `groups` and from `spare` neighbourhoods. */
  private withModel(groups: Community[], spare: number, use: (model: Affiliations) => Community[]): Community[] {
    const { runtime } = this.job;
    const start = [...groups, ...this.neighbourhoods(spare)];
    const found = runtime.scoped(() =>
      use(new Affiliations(runtime, loadRows(runtime, this.graph), start, this.random)),
    );
    this.job.progress(STAGE, 1);
    return found;
  }

  /** Whether one round of sweeps gives a shorter description than `groups`. The model keeps those sweeps. */
  private improvesOn(model: Affiliations, groups: Community[]): boolean {
    const swept = runSweeps(model, sweepsPerRound(this.graph));
    const isShorter = this.lengthOf(model, membersOf(swept, this.size)) < this.lengthOf(model, groups);
    model.set(swept);
    return isShorter;
  }

  /** Rounds of EM sweeps, each followed by the best mergers and removals. */
  private refine(model: Affiliations): Community[] {
    const { job, graph, count } = this;
    const sweeps = sweepsPerRound(graph);
    const fewest = count ?? 1;
    // Without a count, the last rounds find a merger or two each, which a large graph cannot afford to wait for.
    const mostRounds = count === undefined ? Math.max(2, 4e6 / graph.targets.length) : Infinity;
    let isConverged = false;
    for (let round = 0; round < mostRounds; round++) {
      job.progress(STAGE, 1 - (1 - PARTITION_SHARE) * 0.8 ** round);
      const found = runSweeps(model, isConverged ? 4 * sweeps : sweeps);
      if (found.length <= fewest) break;
      const moves = findMoves(model, found);
      const allowed = count === undefined ? moves.filter(({ cost }) => cost < 0) : moves;
      if (allowed.length === 0 && isConverged) return found;
      // Two communities can take many sweeps to become the same, so look once more after a long ascent.
      isConverged = allowed.length === 0;
      model.set(applyMoves(found, allowed, roundSize(found.length, fewest)));
    }
    return runSweeps(model, 4 * sweeps);
  }

  private lengthOf(model: Affiliations, communities: Community[]): number {
    model.set(communities);
    return this.job.runtime.scoped(() => descriptionLength(this.graph, communities, model.rates(0)));
  }
}

/** Roughly how many multiply-adds a search takes as long as. */
export function communityWork({ targets }: Csr): number {
  return 20_000 * targets.length;
}

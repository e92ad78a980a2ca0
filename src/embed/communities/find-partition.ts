// The search for disjoint groups. Modularity only proposes nested groups; the block model's description length picks
// among them, and moves single nodes.
import type { Rows } from "../../core/graph/csr.ts";
import type { Random } from "../../core/random.ts";
import { BlockModel } from "./block-model.ts";
import { coarsenings } from "./coarsenings.ts";
import { Hierarchy, louvain } from "./louvain.ts";
import { firstLevel, type Level, oneGroup, type Partition } from "./partition.ts";

/** The resolutions of the starts. Sparse graphs of few groups need the second; the third errs towards too many groups. */
const START_RESOLUTIONS = [1, 0.5, 2];
/** The resolutions within a group: its parts by modularity, then ever larger ones, up to its connected pieces. */
const SPLIT_RESOLUTIONS = [1, 1, 1, 0.5, 0.25, 0, 0, 0, 0];

/** Resolutions that fall from where few of `count` groups join to where all do. */
function joinResolutions(count: number): number[] {
  const resolutions = [];
  for (let resolution = 2 * count; resolution > 0.05; resolution /= 1.5) resolutions.push(resolution);
  return [...resolutions, 0, 0];
}

/** The best cut through the parts of each group and the unions of groups. */
function splitAndJoin(graph: Level, model: BlockModel, random: Random): Partition {
  const hierarchy = new Hierarchy(graph);
  hierarchy.grow(model.partition, SPLIT_RESOLUTIONS, random);
  const pieces = hierarchy.top.sizes.length;
  hierarchy.grow(oneGroup(pieces), joinResolutions(pieces), random);
  return hierarchy.bestCut(model);
}

/**
 * The groups that describe an unweighted graph most briefly. If those are fewer than `wanted` and modularity finds more,
 * the result has `wanted` groups. A smaller graph gets a longer search, as it costs little.
 */
export function findPartition(
  rows: Rows,
  random: Random,
  { wanted = 1, onProgress }: { wanted?: number; onProgress?: (fraction: number) => void } = {},
): Partition {
  const graph = firstLevel(rows);
  const effort = Math.max(1, Math.min(4, Math.round(1e6 / rows.targets.length)));
  const rounds = Math.max(2, effort);
  const starts = START_RESOLUTIONS.slice(0, effort).map((resolution) =>
    louvain(graph, oneGroup(graph.sizes.length), resolution, random),
  );
  let best = new BlockModel(graph, starts[0]);
  for (const [index, start] of starts.entries()) {
    let model = new BlockModel(graph, start);
    for (let round = 0; round < rounds; round++) {
      onProgress?.((index + round / rounds) / starts.length);
      model = model.withNodesMoved(random, { sampled: 4 * effort });
      model = new BlockModel(graph, splitAndJoin(graph, model, random));
      if (model.saving > best.saving) best = model;
    }
  }
  for (const model of coarsenings(graph, starts[0], Math.max(2, wanted, best.partition.count), rounds, random)) {
    if (best.partition.count < wanted || model.saving > best.saving) best = model;
  }
  return best.withNodesMoved(random, { keepGroups: best.partition.count <= wanted }).partition;
}

// Real graphs have groups within groups, and the shortest description lists every small team. So the same search runs
// on the graph of the groups, to find supergroups.
import type { Rows } from "../../core/graph/csr.ts";
import type { Random } from "../../core/random.ts";
import { BlockModel } from "./block-model.ts";
import { findPartition } from "./find-partition.ts";
import { louvain } from "./louvain.ts";
import { contract, firstLevel, oneGroup, type Partition, regroup } from "./partition.ts";

/**
 * A small group with more of its edges than this to the rest of its supergroup is only a part of that. A lower share
 * suits DBLP, whose labels are broad, and a higher one com-dblp, whose labels are narrow.
 */
const MOST_OUTSIDE = 0.1;
/** The nats that supergroups must save for each group. Random edges between groups saved at most 0.04, and those of DBLP 0.7. */
const LEAST_SAVING = 0.25;

/**
 * Joins the small groups that do not stand apart in their supergroup. Small means below modularity's resolution limit.
 * Random edges between groups make no supergroups, and then nothing changes.
 */
export function joinFragments(rows: Rows, partition: Partition, random: Random): Partition {
  const groups = contract(firstLevel(rows), partition);
  const { offsets, targets, weights, volumes, inner } = groups;
  if (targets.length === 0) return partition;
  const unweighted = { offsets, targets, weights: null };
  const supergroups = findPartition(unweighted, random);
  const [found, none] = [supergroups, oneGroup(partition.count)].map(
    (each) => new BlockModel(firstLevel(unweighted), each),
  );
  if (found.saving - none.saving < LEAST_SAVING * partition.count) return partition;
  // A whole component is no evidence of a higher level.
  const borders = contract(groups, supergroups).offsets;
  const of = supergroups.of.map((supergroup, group) => {
    let outside = 0;
    for (let arc = offsets[group]; arc < offsets[group + 1]; arc++) {
      if (supergroups.of[targets[arc]] === supergroup) outside += (weights as Float32Array)[arc];
    }
    const isFragment = inner[group] ** 2 < rows.targets.length && outside > MOST_OUTSIDE * volumes[group];
    return isFragment && borders[supergroup + 1] > borders[supergroup] ? supergroup : supergroups.count + group;
  });
  return regroup(partition, louvain(groups, { of, count: supergroups.count + partition.count }, 0, random));
}

// Joins the groups of a partition until no more are left than the user asks for.
import { range } from "../../core/arrays.ts";
import type { Rows } from "../../core/graph/csr.ts";
import { BlockModel } from "./block-model.ts";
import { contract, firstLevel, type Partition, regroup, toPartition } from "./partition.ts";

/** A round joins this share of the surplus, so that most losses are computed on groups that are up to date. */
const ROUND_SHARE = 1 / 3;

/** Joining two groups, or leaving one out if `partner` is the group itself. */
interface Step {
  group: number;
  partner: number;
  loss: number;
}

/** A group's cheapest join. A whole component has no partner: it can be left out, at the likelihood that it explains. */
function cheapestStep(model: BlockModel, group: number, edges: number): Step {
  const { offsets, targets, weights, inner } = model.groups;
  const best = { group, partner: group, loss: Infinity };
  if (offsets[group] === offsets[group + 1]) best.loss = inner[group] * Math.log(edges / inner[group]);
  for (let arc = offsets[group]; arc < offsets[group + 1]; arc++) {
    const loss = model.joiningLoss(group, targets[arc], (weights as Float32Array)[arc]);
    if (loss < best.loss) Object.assign(best, { partner: targets[arc], loss });
  }
  return best;
}

/**
 * At most `count` groups, apart from the components that are left out when no join is cheaper.
 * `isLeftOut` marks the nodes of those.
 */
export function reduceGroups(
  rows: Rows,
  start: Partition,
  count: number,
): { model: BlockModel; isLeftOut: Uint8Array } {
  const graph = firstLevel(rows);
  let model = new BlockModel(graph, start);
  let leftOut = new Set<number>();
  while (model.partition.count - leftOut.size > count) {
    const labels = range(model.partition.count);
    const kept = [...labels].filter((group) => !leftOut.has(group));
    const steps = kept.map((group) => cheapestStep(model, group, rows.targets.length / 2));
    const used = new Set<number>();
    steps.sort((a, b) => a.loss - b.loss);
    // Steps that share a group wait for the next round, rather than make way for steps that lose more.
    for (const { group, partner } of steps.slice(0, Math.ceil(ROUND_SHARE * (kept.length - count)))) {
      if (used.has(group) || labels[partner] !== partner) continue;
      used.add(group).add(partner);
      labels[group] = partner;
      if (partner === group) leftOut.add(group);
    }
    const joined = toPartition(labels);
    leftOut = new Set([...leftOut].map((group) => joined.of[group]));
    model = new BlockModel(graph, regroup(model.partition, joined), contract(model.groups, joined));
  }
  const isLeftOut = Uint8Array.from(model.partition.of, (group) => Number(leftOut.has(group)));
  return { model, isLeftOut };
}

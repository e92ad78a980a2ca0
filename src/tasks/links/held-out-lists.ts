// What top lists are learnt from: sources, each with a moment and the links that it was then still to make.

import { csrFromArcs } from "../../core/graph/csr.ts";
import { edgesOf } from "./edge-split.ts";
import type { HeldOutScores } from "./fitted.ts";
import type { EdgeHoldout } from "./holdout.ts";
import { NO_CUT, type Timeline } from "./timeline.ts";

export interface HeldOutList {
  source: number;
  /** The source's features see only edges whose clock is below this. */
  cut: number;
  targets: Uint32Array;
}

export interface HeldOutLists extends Pick<HeldOutScores, "split"> {
  learnt: HeldOutList[];
  scored: HeldOutList[];
}

/** With fewer sources active on both sides of the common cut, recall has a standard error above 0.02. */
const FEWEST_COMMON = 250;
/** Lists to learn from: about a second of work, and over ten held-out links for each weight of the model. */
const MOST_LISTS = 6000;
/** Each round holds out this share of a source's edges. Earlier rounds give a small graph more to learn from. */
const LATEST_SHARE = 0.2;
const ROUNDS = 3;

/** The held-out edges of each of `sources`. With times they lie behind one cut; without, the residual graph lacks them. */
function hiddenLists({ residual, examples }: EdgeHoldout, sources: Uint32Array): HeldOutList[] {
  const arcs = { ...edgesOf(examples), weights: null };
  const { offsets, targets } = csrFromArcs(residual.nodeCount, arcs, residual.directed);
  const cut = residual.times ? residual.targets.length : NO_CUT;
  const lists: HeldOutList[] = [];
  for (const source of sources) {
    if (lists.length === MOST_LISTS) break;
    if (offsets[source] === offsets[source + 1]) continue;
    lists.push({ source, cut, targets: targets.subarray(offsets[source], offsets[source + 1]) });
  }
  return lists;
}

/**
 * The latest edges of each of `sources`, cut half way between them and the one before. A source must have an edge before its cut,
 * and so must a target, since nobody can recommend a node that is not yet known. Later rounds take earlier edges.
 */
function latestLists(timeline: Timeline, sources: Uint32Array): HeldOutList[][] {
  const { offsets, targets, outgoing } = timeline;
  const clocks = timeline.clocks as Uint32Array;
  const isKnown = (node: number, cut: number): boolean => clocks[offsets[node]] < cut;
  const rounds = Array.from({ length: ROUNDS }, (): HeldOutList[] => []);
  for (const source of sources) {
    if (rounds[0].length === MOST_LISTS) break;
    const made: number[] = [];
    for (let entry = offsets[source]; entry < offsets[source + 1]; entry++)
      if (outgoing?.[entry] ?? 1) made.push(entry);
    for (let round = 0; round < ROUNDS && made.length > 0; round++) {
      const next = clocks[made[made.length - Math.ceil(LATEST_SHARE * made.length)]];
      if (!isKnown(source, next)) break;
      const later = made.splice(made.findIndex((entry) => clocks[entry] === next));
      const previous = clocks[made.at(-1) ?? offsets[source]];
      const cut = previous + 1 + Math.floor((next - previous - 1) / 2);
      const known = Uint32Array.from(later, (entry) => targets[entry]).filter((target) => isKnown(target, cut));
      if (known.length > 0) rounds[round].push({ source, cut, targets: known });
    }
  }
  return rounds;
}

/**
 * The lists of `sources`, which come in random order. With times, each source's own latest edges teach most, as every
 * source has some. But the lists behind one common cut are what a model faces after it is fitted, so those are scored.
 */
export function heldOutLists(holdout: EdgeHoldout, timeline: Timeline, sources: Uint32Array): HeldOutLists {
  const common = hiddenLists(holdout, sources);
  if (!timeline.clocks) return { learnt: common, scored: common, split: "random" };
  const rounds = latestLists(timeline, sources);
  const learnt = [...common.slice(0, MOST_LISTS / 3), ...rounds.flat()].slice(0, MOST_LISTS);
  const isEnough = common.length >= Math.min(FEWEST_COMMON, rounds[0].length);
  return isEnough
    ? { learnt, scored: common, split: "latest" }
    : { learnt, scored: rounds[0], split: "latest of each" };
}

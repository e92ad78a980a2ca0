// A table of whole numbers with no header reads as source, target and weight whatever it is. Its first rows cannot
// show otherwise, since they may be sorted, so it is checked once all of them are in.
import type { GraphBuilder } from "../../../core/graph/builder.ts";
import { kindsOf } from "../../table/names.ts";
import { type Range, rangeOverlap } from "../../table/profile.ts";
import { type EdgeTable, ENOUGH_ROWS, takeEnds } from "./edge-table.ts";
import type { EdgeRoles } from "./roles.ts";
import { sidesQuestion } from "./sides.ts";

interface Spread extends Range {
  distinct: number;
}

/** Ranges that agree this well are taken for one set of ids. Two ends of the same graph mostly agree above 0.9. */
const SAME_RANGE = 0.8;
/** Stars, halves of stars, or marks out of ten. */
const MAX_RATING = 10;
/** In fewer rows, the two ends of a random graph often count up to different numbers. */
const MANY_ROWS = 50;

/** What the three columns hold, over the whole table. */
class Totals {
  readonly sources: Spread;
  readonly targets: Spread;
  readonly weights: Range = { min: Infinity, max: -Infinity };
  readonly rows: number;
  /** How many loops there would be if the two columns had nothing to do with each other. */
  private readonly chanceLoops: number;

  constructor(builder: GraphBuilder) {
    const numbers = builder.ids.toArray().map(Number);
    const [asSource, asTarget] = [new Uint32Array(numbers.length), new Uint32Array(numbers.length)];
    for (const { sources, targets, weights } of builder.listedArcs()) {
      for (let arc = 0; arc < sources.length; arc++) {
        asSource[sources[arc]]++;
        asTarget[targets[arc]]++;
        this.weights.min = Math.min(this.weights.min, weights?.[arc] ?? 1);
        this.weights.max = Math.max(this.weights.max, weights?.[arc] ?? 1);
      }
    }
    [this.sources, this.targets] = [asSource, asTarget].map((counts) => {
      const own = numbers.filter((_, node) => counts[node] > 0);
      const [min, max] = [own.reduce((a, b) => Math.min(a, b), Infinity), own.reduce((a, b) => Math.max(a, b), 0)];
      return { min, max, distinct: own.length };
    });
    this.rows = builder.listed;
    this.chanceLoops = asSource.reduce((sum, count, node) => sum + count * asTarget[node], 0) / this.rows;
  }

  areByChance(loops: number): boolean {
    const { chanceLoops } = this;
    return chanceLoops > 0 && Math.abs(loops - chanceLoops) <= 3 * Math.sqrt(chanceLoops) + chanceLoops / 2;
  }
}

function countLoops(builder: GraphBuilder): number {
  let loops = 0;
  for (const { sources, targets } of builder.listedArcs()) {
    for (let arc = 0; arc < sources.length; arc++) if (sources[arc] === targets[arc]) loops++;
  }
  return loops;
}

/**
 * Users and items that are numbered apart: user 5 rates item 5 as often as chance has it, whereas a network has few
 * loops or many. Without times, which mark a log of ratings, the two columns must also count up to different ends.
 */
function checkRatings({ reading, sample }: EdgeTable, { time }: EdgeRoles): void {
  const { distinct, min, max } = sample.profile(2);
  const areMarks = min >= 0 && max <= MAX_RATING && distinct <= 2 * MAX_RATING;
  const isLog = time >= 0 && areMarks;
  if (reading.settings.bipartite !== undefined || distinct < 2 || Number.isNaN(min)) return;
  if (!isLog && rangeOverlap(sample.profile(0), sample.profile(1)) >= SAME_RANGE) return;
  const loops = countLoops(reading.builder);
  if (loops === 0 && !isLog) return;
  const totals = new Totals(reading.builder);
  const { sources, targets, rows } = totals;
  if (!totals.areByChance(loops) || rows < (isLog ? 2 * ENOUGH_ROWS : areMarks ? MANY_ROWS : 2 * MANY_ROWS)) return;
  const isNumbering = (side: Spread): boolean =>
    side.min <= 1 && side.distinct > 0.9 * side.max && 2 * side.distinct < rows;
  const differ = rangeOverlap(sources, targets) < SAME_RANGE;
  const areApart =
    (differ && [sources, targets].every(isNumbering)) || (areMarks && rangeOverlap(sources, targets) < 0.5);
  if (isLog ? loops === 0 && !differ : !areApart) return;
  throw sidesQuestion(reading, "the rows look like ratings, where a user and an item may have the same number.");
}

/** Stops if the third column counts through the same ids as one of the first two. */
function checkThird(table: EdgeTable, roles: EdgeRoles): void {
  const { reading, sample, line } = table;
  const [first, second, third] = [0, 1, 2].map((column) => sample.profile(column));
  const { weighted, weight } = reading.settings;
  if (third.kind !== "integer" || roles.weight !== 2 || weighted || weight !== undefined) return;
  const mayBeTriples = second.min >= 0 && second.distinct > 1 && 2 * second.distinct <= third.distinct;
  // A clock, a row number or a layer may come first. Sorted rows show too few ids for their range to be compared.
  const areAlike = rangeOverlap(second, third) > 0.5;
  const mayBeIds = third.distinct > 2 * MAX_RATING && (areAlike || first.isSorted);
  const mayBeLater = (first.isCounter && !second.isCounter) || mayBeIds || (third.min > MAX_RATING && areAlike);
  if (sample.rows.length < ENOUGH_ROWS || !(mayBeTriples || mayBeLater)) return;
  const { sources, targets, weights, rows } = new Totals(reading.builder);
  if (rangeOverlap(sources, targets) > 0.7) return;
  const asWeights = { options: { weighted: true }, effect: "take the third column as weights" };
  if (
    mayBeTriples &&
    targets.min <= 1 &&
    2 * targets.max < weights.max &&
    rangeOverlap(sources, weights) >= SAME_RANGE
  ) {
    throw reading.fault(line, "the rows may be numbered triples: head, relation, tail.", [
      takeEnds(sample, [0, 2]),
      asWeights,
    ]);
  }
  // In a tree, each node may have a row that names its parent. There are then about as many nodes as rows.
  const countsRows = first.isCounter && sources.distinct === rows;
  const isApart = mayBeIds && 2 * targets.distinct < rows && rangeOverlap(sources, targets) < 1 / 3;
  if (
    mayBeLater &&
    (countsRows || isApart || weights.min > MAX_RATING) &&
    rangeOverlap(targets, weights) >= SAME_RANGE
  ) {
    const reason = countsRows
      ? "the first column counts the rows, so it may be no end."
      : "the first column may be no end.";
    throw reading.fault(line, reason, [takeEnds(sample, [1, 2]), asWeights]);
  }
}

function linksNumbers({ reading, sample }: EdgeTable, { source, target }: EdgeRoles): boolean {
  return !reading.builder.sides && [source, target].every((column) => sample.profile(column).kind === "integer");
}

/** For a log of visits, or a header such as reader,title, whose names differ but are not known as kinds of node. */
export function checkNamedApart(table: EdgeTable, roles: EdgeRoles): void {
  const { reading, sample } = table;
  const [source, target] = [sample.title(roles.source), sample.title(roles.target)];
  const standApart = sample.header ? kindsOf(source, target) : roles.source < roles.time && roles.time < roles.target;
  if (!standApart || reading.settings.bipartite !== undefined || !linksNumbers(table, roles)) return;
  // Where each node has a row that names its parent, the root may name itself.
  const loops = sample.profile(roles.source).isCounter ? 0 : countLoops(reading.builder);
  if (loops === 0 || !new Totals(reading.builder).areByChance(loops)) return;
  throw sidesQuestion(
    reading,
    `${sample.titles([roles.source, roles.target])} may hold two kinds of node that have the same numbers.`,
  );
}

/** For a table whose ends were taken from its first two columns for want of anything that says otherwise. */
export function checkAllNumbers(table: EdgeTable, roles: EdgeRoles): void {
  if (!linksNumbers(table, roles)) return;
  checkThird(table, roles);
  checkRatings(table, roles);
}

// What the steps that give columns their roles have in common.
import type { Cure } from "../../../core/errors.ts";
import { named } from "../../../core/option-names.ts";
import { quote } from "../../../core/words.ts";
import { findColumn } from "../../table/names.ts";
import { type ColumnProfile, holdsNumbers, rangeOverlap, sharedValues } from "../../table/profile.ts";
import type { Sample } from "../../table/sample.ts";
import type { Reading } from "../reading.ts";

export type Ends = [source: number, target: number];

/** A table whose columns are being given their roles. */
export interface EdgeTable {
  reading: Reading;
  sample: Sample;
  /** For errors: the line of the header or of the first row, or 0. */
  line: number;
}

/** A message offers at most so many columns to choose from. */
export const MAX_CHOICES = 3;
/** In fewer rows, a column may count them or repeat itself by chance. */
export const ENOUGH_ROWS = 5;
/** An edge list with more columns than this and no header is hardly ever seen. */
export const WIDEST_EDGE = 8;
export const AS_ADJACENCY: Cure = {
  options: { format: "adjlist" },
  effect: "read each row as a node and its neighbours",
};

/** The column that an option names, or -1 if it was not given. */
export function givenColumn(
  { reading, sample, line }: EdgeTable,
  option: "source" | "target" | "weight" | "time" | "edgeIf",
): number {
  const wanted = reading.settings[option];
  if (wanted === undefined || wanted === false) return -1;
  const column = findColumn(sample.header ?? [], wanted);
  if (column >= 0 && column < Math.max(sample.width, 2)) return column;
  throw reading.fault(line, `${named(option)} ${quote(wanted)} is not a column. The columns are ${sample.titles()}.`);
}

export function takeEnds(sample: Sample, [source, target]: Ends, more: Cure["options"] = {}): Cure {
  const options = { source: sample.key(source), target: sample.key(target), ...more };
  return { options, effect: `link ${sample.titles([source])} to ${sample.titles([target])}` };
}

/** With no header, the column after the first two is the weight by custom. */
export function isThird({ header }: Sample, ends: Ends, column: number): boolean {
  return !header && column === 2 && ends[0] + ends[1] === 1;
}

/** Whole numbers and text can be ids. Fractions, dates and truth values cannot. */
export function mayHoldIds({ kind }: ColumnProfile): boolean {
  return kind === "integer" || kind === "text";
}

/** Whether two columns draw on one set of ids. Small whole numbers meet by chance, so their ranges must agree too. */
export function drawOnSameIds(sample: Sample, ends: Ends): boolean {
  const [first, second] = ends.map((column) => sample.profile(column));
  const areNumbers = holdsNumbers(first) && holdsNumbers(second);
  return sharedValues(first, second) > 0 && (!areNumbers || rangeOverlap(first, second) >= 0.5);
}

export function pairsOf(columns: number[]): Ends[] {
  return columns.flatMap((source, at) => columns.slice(at + 1).map((target): Ends => [source, target]));
}

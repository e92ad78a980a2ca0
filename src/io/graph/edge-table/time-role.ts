// Which column says when each edge arose.
import {
  describesAnEnd,
  mayNameAnId,
  namesADuration,
  namesAStep,
  namesATime,
  timeRank,
  weightRank,
} from "../../table/names.ts";
import { isNumeric } from "../../table/numbers.ts";
import { shareOf } from "../../table/profile.ts";
import type { Sample } from "../../table/sample.ts";
import { isDate } from "../../table/times.ts";
import { type EdgeTable, ENOUGH_ROWS, type Ends, isThird } from "./edge-table.ts";

/** Whether a column holds times of any kind, and so is no weight. */
export function holdsTimes({ reading, sample }: EdgeTable, ends: Ends, column: number): boolean {
  const { kind, time, filled, distinct, min, max, isSorted, isCounter } = sample.profile(column);
  const name = sample.header?.[column] ?? "";
  if (weightRank(name) >= 0 || (isThird(sample, ends, column) && reading.settings.weighted)) return false;
  if (kind === "date") return true;
  if (namesATime(name)) return time !== undefined || !namesADuration(name);
  if (namesAStep(name)) return kind === "integer" || isSorted;
  // A log may start or end each row with a clock of its own, and a numbered triple may have a time step.
  if (!sample.header && column === 0 && isSorted && !isCounter) return true;
  if (!sample.header && column === 3 && kind === "integer") {
    const isNumberedTriple = ends[1] === 2 && ends[0] === 0 && sample.profile(1).kind === "integer" && sample.width < 6;
    if (isNumberedTriple || (isSorted && sample.width < 6 && distinct > 2 && filled >= 2 * ENOUGH_ROWS)) return true;
  }
  // A few large numbers may be amounts, unless they lie close together.
  return time === "epoch" && (filled >= ENOUGH_ROWS || max < 1.1 * min);
}

/** Of columns that hold times, the one that is most likely the edge's own, or -1. */
export function chooseTime(sample: Sample, columns: number[]): number {
  const { header } = sample;
  const fitting = columns.filter((column) => {
    const profile = sample.profile(column);
    const isReadable = profile.filled === 0 || shareOf(profile, (cell) => isNumeric(cell) || isDate(cell)) >= 0.5;
    // A long id may look like an epoch, and an hour comes round again.
    const isOther =
      header && profile.kind !== "date" && (mayNameAnId(header[column]) || /^(hour|minute)$/i.test(header[column]));
    // A first column of few steps may as well number the layers of a graph.
    const isLayer = !header && column === 0 && !profile.time && profile.distinct < 2 * ENOUGH_ROWS;
    return (
      isReadable && !isLayer && !isOther && !(header && describesAnEnd(column, header) && timeRank(header[column]) > 0)
    );
  });
  const rank = (column: number): number => {
    const { filled, missing, time } = sample.profile(column);
    return (missing > filled ? 8 : 0) + (time ? 0 : 4) + timeRank(header?.[column] ?? "");
  };
  return fitting.sort((a, b) => rank(a) - rank(b))[0] ?? -1;
}

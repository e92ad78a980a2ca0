// Which columns can hold times, and the times in their cells.

import { dateOfNumber, HOUR, MINUTE, parseDate, SECOND, startOfDay } from "../../core/dates.ts";
import { digitsAt } from "./numbers.ts";
import type { Row } from "./scanner.ts";

/** An "epoch" is any longer number that can be a date, as 20240131 can. */
export type TimeFormat = "year" | "epoch" | "date";

/** From 1989 to 2039: wide enough for logs, and narrow enough that few other columns fit in every row. */
const [FIRST_EPOCH, LAST_EPOCH] = [6e11, 2.2e12];
/** A year of two digits counts only after a slash or a month's name, since 1.2.10 is more often a version or a code. */
const WHOLE_DATE =
  /\d{4}([-/.])\d+\1\d|\d([-/.])\d+\2\d{4}|\d\/\d+\/\d\d|\d[- ][a-z]{3,}\.?[- ]\d\d|[a-z]{3}\.? \d+\w*,? \d\d/i;

export function isDate(cell: string): boolean {
  return !parseDate(cell).every(Number.isNaN);
}

/** Whether a cell shows by itself that it is a date. */
function isWholeDate(cell: string): boolean {
  return WHOLE_DATE.test(cell) && isDate(cell);
}

/** How the values are written, if all of them can be times. */
export function timeFormatOf(values: string[]): TimeFormat | undefined {
  if (values.length === 0) return undefined;
  if (values.every((value) => /^(19\d\d|20[0-3]\d)$/.test(value))) return "year";
  const isEpoch = (value: number): boolean =>
    value > 1e7 && dateOfNumber(value) >= FIRST_EPOCH && dateOfNumber(value) < LAST_EPOCH;
  if (values.every((value) => isEpoch(Number(value)))) return "epoch";
  return values.every(isWholeDate) ? "date" : undefined;
}

const [SPACE, DASH, POINT, COLON, T, Z] = [32, 45, 46, 58, 84, 90];

/** A cell such as 2024-01-31 or 2024-01-31T10:00:00.5Z, or NaN. It spares most rows of a long table their text. */
export function isoDateIn({ bytes, starts, ends }: Row, cell: number): number {
  const at = starts[cell];
  const length = ends[cell] - at - Number(bytes[ends[cell] - 1] === Z);
  if ((length !== 10 && length < 19) || bytes[at + 4] !== DASH || bytes[at + 7] !== DASH) return NaN;
  const day = startOfDay(
    digitsAt(bytes, at, at + 4),
    digitsAt(bytes, at + 5, at + 7),
    digitsAt(bytes, at + 8, at + 10),
  );
  if (length === 10) return day;
  const hasClock =
    (bytes[at + 10] === T || bytes[at + 10] === SPACE) && bytes[at + 13] === COLON && bytes[at + 16] === COLON;
  const [hours, minutes] = [digitsAt(bytes, at + 11, at + 13), digitsAt(bytes, at + 14, at + 16)];
  if (!hasClock || hours > 24 || minutes > 59 || (length > 19 && bytes[at + 19] !== POINT)) return NaN;
  const fraction = length > 19 ? digitsAt(bytes, at + 20, at + length) / 10 ** (length - 20) : 0;
  return day + hours * HOUR + minutes * MINUTE + Math.round((digitsAt(bytes, at + 17, at + 19) + fraction) * SECOND);
}

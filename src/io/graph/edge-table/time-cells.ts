// Reads the time of each row, from its bytes where it can.
import { DAY } from "../../../core/dates.ts";
import { NO_TIME, type TimeColumn } from "../../../core/graph/time-column.ts";
import { plainName } from "../../table/names.ts";
import { isNumeric, wholeNumberIn } from "../../table/numbers.ts";
import type { Row } from "../../table/scanner.ts";
import { isDate, isoDateIn } from "../../table/times.ts";
import type { Reading } from "../reading.ts";
import type { EdgeTable } from "./edge-table.ts";

/** A spreadsheet counts days from 1900, and shows that count once a cell loses its format. These are 1970 and 2064. */
const [SERIAL_1970, LAST_SERIAL] = [25_569, 60_000];

export class TimeCells {
  private readonly reading: Reading;
  private readonly times: TimeColumn;
  private readonly countsDays: boolean;

  constructor(
    { reading, sample }: EdgeTable,
    private readonly column: number,
  ) {
    const { min, max } = sample.profile(column);
    const name = sample.title(column);
    this.reading = reading;
    this.countsDays = /\bdat(e|um)\b/.test(plainName(name)) && min > SERIAL_1970 && max < LAST_SERIAL;
    this.times = reading.takeTimes(
      name,
      sample.values(column).some((cell) => !isNumeric(cell) && isDate(cell)),
    );
  }

  inRow(row: Row): number {
    const { column } = this;
    if (row.isEmpty(column)) return NO_TIME;
    const number = wholeNumberIn(row, column);
    if (!Number.isNaN(number)) return this.of(number, row.line);
    const date = isoDateIn(row, column);
    return Number.isNaN(date) ? this.of(row.text(column), row.line) : this.times.readDate(date, row.line);
  }

  /** The same for a value of any type. */
  of(value: unknown, line: number): number {
    if (typeof value === "string") {
      return isNumeric(value) ? this.of(Number(value.replace(",", ".")), line) : this.reading.time(value, line);
    }
    if (typeof value !== "number") return this.times.read(value, line);
    if (!this.countsDays) return this.times.readNumber(value, line);
    return value > 0 ? this.times.readDate(Math.round((value - SERIAL_1970) * DAY), line) : NO_TIME;
  }
}

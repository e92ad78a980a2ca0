// A column of a table about nodes, from the text of its cells.
import { formatDate, parseDate } from "../../core/dates.ts";
import { ColumnBuilder, type List } from "../../core/node-table/builders.ts";
import { asNumbers, type NodeColumn, type TextColumn } from "../../core/node-table/columns.ts";
import { numbersInText } from "../../core/node-table/numbers-in-text.ts";
import { listed } from "../../core/words.ts";
import { isMissingNumber, isWrittenAsMissing, NumberParser, toNumber } from "../table/numbers.ts";
import { isTrue, profileColumn } from "../table/profile.ts";
import type { Row } from "../table/scanner.ts";
import { timeFormatOf } from "../table/times.ts";

export type Note = (text: string) => void;

const [ZERO, NINE, POINT] = [48, 57, 46];
const decimals = new NumberParser();

/** A leading zero marks a code, such as 01234. */
function plainNumber(text: string): number {
  return /^0\d/.test(text) ? NaN : toNumber(text);
}

/** The number in a cell that is not empty, or NaN if it holds anything but a plain one. */
export function plainNumberIn(row: Row, cell: number): number {
  const { bytes } = row;
  const [start, end] = [row.starts[cell], row.ends[cell]];
  let isPlain = bytes[start] !== ZERO || end === start + 1 || bytes[start + 1] === POINT;
  for (let at = start; isPlain && at < end; at++)
    isPlain = (bytes[at] >= ZERO && bytes[at] <= NINE) || bytes[at] === POINT;
  return isPlain ? decimals.read(row, cell) : plainNumber(row.text(cell));
}

/** The items of a list as JSON, Python, NumPy or Postgres print it: ["a", "b"], ['a' 'b'], [0.1 0.2] or {a,b}. */
function listIn(text: string): List | undefined {
  const inner = /^\[([^[\]]*)\]$|^\{([^{}:]*)\}$/.exec(text);
  if (!inner) return undefined;
  const content = (inner[1] ?? inner[2]).trim();
  const numbers = Float64Array.from(content.split(/[\s,]+/), toNumber);
  if (!numbers.includes(NaN)) return numbers;
  const items = content.matchAll(/"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|[^\s,][^,]*/g);
  return Array.from(items, ([bare, double, single]) => double ?? single ?? bare.trim());
}

/** Among words, "None" is a category as often as a gap. Spreadsheets write errors such as #DIV/0!. */
function isGap(text: string): boolean {
  return (isWrittenAsMissing(text) && text !== "None") || /^(|\?|[-+]?inf(inity)?|#[A-Z/0]+[!?])$/i.test(text);
}

/** Single letters stay categories, since F is as often female as false. */
function holdsBooleans({ levels }: TextColumn): boolean {
  return levels.length <= 8 && levels.every(({ length }) => length > 1) && profileColumn(levels).kind === "boolean";
}

function asDates(column: TextColumn, note: Note): NodeColumn {
  const fitting = [0, 1].filter((order) => column.levels.every((level) => !Number.isNaN(parseDate(level)[order])));
  if (fitting.length === 0) return column;
  const doubtful = fitting.length > 1 && column.levels.find((level) => new Set(parseDate(level)).size > 1);
  // Where either may come first, only Americans put the month there, and they write no dots.
  const order = doubtful && !/^\d+\./.test(doubtful) ? 1 : fitting[0];
  if (doubtful) note(`${doubtful} is read as ${formatDate(parseDate(doubtful)[order]).slice(0, 10)}`);
  return asNumbers(column, "date", (level) => parseDate(level)[order]);
}

function typed(column: TextColumn, note: Note): NodeColumn {
  if (holdsBooleans(column)) return asNumbers(column, "boolean", (level) => Number(isTrue(level)));
  const numbers = numbersInText(column, note);
  return numbers ?? (timeFormatOf(column.levels) === "date" ? asDates(column, note) : column);
}

/** Takes the cells of one column, in the order of their rows. */
export class CellColumn {
  private readonly builder: ColumnBuilder;
  private holdsNumbers?: boolean;

  constructor(
    name: string,
    /** The value of a row that is given no cell: 0, or NaN for a gap. */
    rest: number,
    /** Its first cells. Unless they are plain numbers, spellings are kept until the whole column has been seen. */
    private readonly sample: () => string[],
  ) {
    this.builder = new ColumnBuilder(name, rest);
  }

  addCell(at: number, row: Row, cell: number): void {
    if (row.isEmpty(cell)) return void this.builder.addNumber(at, NaN);
    const isShort = row.ends[cell] - row.starts[cell] === 1;
    const number = isShort || this.isNumeric() ? plainNumberIn(row, cell) : NaN;
    if (Number.isNaN(number)) this.addText(at, row.text(cell));
    else this.builder.addNumber(at, number);
  }

  addText(at: number, text: string): void {
    const { builder } = this;
    if (isGap(text) || (this.isNumeric() && isMissingNumber(text))) return void builder.addNumber(at, NaN);
    const number = this.isNumeric() ? plainNumber(text) : NaN;
    if (!Number.isNaN(number)) return void builder.addNumber(at, number);
    const list = listIn(text);
    if (list) builder.addList(at, list);
    else builder.addText(at, text);
  }

  addList(at: number, texts: string[]): void {
    const numbers = Float64Array.from(texts, toNumber);
    this.builder.addList(at, numbers.includes(NaN) ? texts : numbers);
  }

  finish(size: number, note: Note): NodeColumn {
    const column = this.builder.finish(size);
    return column.kind === "text" ? typed(column, (text) => note(`in ${listed([column.name])}, ${text}`)) : column;
  }

  private isNumeric(): boolean {
    this.holdsNumbers ??= this.sample().every((text) => !Number.isNaN(plainNumber(text)) || isMissingNumber(text));
    return this.holdsNumbers;
  }
}

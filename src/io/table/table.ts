// The reader of every delimited table: a look at its first rows, and then one pass over all of them.

import { NodevecError } from "../../core/errors.ts";
import { quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { unguard } from "../cells.ts";
import { faultAt, lossyUtf8 } from "../text.ts";
import { findDelimiter, nameOfDelimiter, parseDelimiter } from "./delimiter.ts";
import { type FirstLines, firstLines, withoutLines } from "./first-lines.ts";
import { findLayout, type HeaderRules } from "./header.ts";
import { SAMPLE_ROWS, Sample, type TextRow, usualWidth } from "./sample.ts";
import { BLANKS, type Row, Scanner } from "./scanner.ts";

/** What the user says about a table. */
export interface TableSettings {
  /** What divides the columns, or "tab" or "space". Default: told from the first rows. */
  delimiter?: string;
  /** How many lines to pass over before anything is read. Default: 0, though a title is still recognised. */
  skipRows?: number;
}

export interface TableRules extends HeaderRules {
  /** The caller has no option for the delimiter, so no error may offer one. */
  lacksSettings?: boolean;
  /** Tells whether a row that starts with # or % is data. Default: if other ids of the table start so. */
  isMarkedData?(cells: string[]): boolean;
}

interface TableOptions extends TableSettings, TableRules {
  /** The file's name, for messages. */
  name: string;
}

type Visitor = (row: Row) => void;
type MarkedRow = TextRow & { marked: boolean };

/** Lines by which the delimiter is told, since they are split once for each candidate. */
const DELIMITER_LINES = 200;
const HASH = 35;

function isMarked(cell: string): boolean {
  return /^[#%][\w\u0080-\uffff]/.test(cell);
}

/** The line that databases and Markdown draw below a header. */
function isRule({ cells }: TextRow): boolean {
  return cells.every((cell) => /^(|[:+]?[-=]{3}[-=+:]*)$/.test(cell));
}

/** What a database prints below its rows: another rule, or their number. */
function isFooter(text: string): boolean {
  return /^(\+[-+]+|\(\d+ rows?( affected)?\)|\d+ rows? in set.*)$/.test(text);
}

/** The rows of a text, up to any fault: the real pass reports that, with its line. */
function splitText(text: string, delimiter: string, keepComments: boolean = false): MarkedRow[] {
  const rows: MarkedRow[] = [];
  const scanner = new Scanner("", { delimiter, keepComments }, (row) => {
    rows.push({ line: row.line, cells: row.texts(), marked: row.marked });
  });
  try {
    scanner.feed(new TextEncoder().encode(`${text}\n`));
  } catch (error) {
    if (!(error instanceof NodevecError)) throw error;
  }
  return rows;
}

function refuseBinary(text: string, name: string): void {
  if (!text.includes("\0")) return;
  if (!/^([^\0]\0){2}/.test(text))
    throw faultAt(name, 0, "this is not text, nor in a format that is read. Give a table.");
  throw faultAt(name, 0, "this is not text in UTF-8.", [
    { options: { encoding: "utf-16le" }, effect: "read it as UTF-16" },
  ]);
}

function guessDelimiter(lines: string[], options: TableOptions): string {
  const { name, judge, isId, idColumns, lacksSettings } = options;
  const stated = /^sep=(.)$/i.exec(lines[0] ?? "")?.[1];
  if (stated && stated !== '"') return stated;
  const first = lines.findIndex((line) => /^\s*[^\s#%]/.test(line));
  const text = lines.slice(0, Math.max(first, 0) + DELIMITER_LINES).join("\n");
  const rowsAt = (separator: string): string[][] => {
    const rows = separator === BLANKS || `${text}\n`.includes(separator) ? splitText(text, separator) : [];
    const plain = rows.filter(({ marked }) => !marked);
    return (plain.length > 0 ? plain : rows).map(({ cells }) => cells);
  };
  const fault = (reason: string, separators: string[]): NodevecError => {
    if (lacksSettings && separators.length > 0) return faultAt(name, 0, `${reason} Put each id in quotes.`);
    const cures = separators.map((separator) => ({
      options: { delimiter: nameOfDelimiter(separator) },
      effect: `split at ${separator === BLANKS ? "spaces" : quote(separator)}`,
    }));
    return faultAt(name, 0, reason, cures);
  };
  return findDelimiter({ rowsAt, isHeader: (cells) => judge?.(cells, []) !== undefined, isId, idColumns, fault });
}

export class Table {
  readonly delimiter: string;
  /** The start of the file as it is written. */
  readonly lines: string[];
  /** The header, the first rows of data, and the profile of each column. */
  readonly sample: Sample;
  /** The rows above the header or the data, other than comments. */
  readonly titles: TextRow[];
  /** The line of the header, or 0. */
  readonly headerLine: number;
  /** The header might be data as well. */
  readonly isHeaderDoubtful: boolean;
  /** The comments above the first row, each with its # or %. */
  readonly comments: string[];
  /** Rows that were taken for comments, though they might have been data. */
  readonly commentedOut = { count: 0, lines: new Map<string, number>() };
  /** Whether the ids of this table may start with #, as hashtags do. */
  private readonly hasMarkedIds: boolean;
  private readonly width: number;
  private readonly firstLine: number;
  /** Excel's "sep=;", or a rule. */
  private readonly skippedLine: number;

  private constructor(
    private readonly chunks: Chunks,
    { lines, isWhole }: FirstLines,
    private readonly options: TableOptions,
  ) {
    const text = lines.join("\n");
    refuseBinary(text, options.name);
    this.lines = lines;
    this.delimiter =
      options.delimiter === undefined ? guessDelimiter(lines, options) : parseDelimiter(options.delimiter);
    const all = splitText(text, this.delimiter, options.isMarkedData !== undefined);
    this.skippedLine = /^sep=.$/i.test(lines[0]) ? 1 : (all.slice(1, 4).find(isRule)?.line ?? 0);
    const content = all.filter(
      ({ line, cells }) => line !== this.skippedLine && !(this.skippedLine && isFooter(cells[0])),
    );
    this.width = usualWidth(content);
    const marked = content.filter((row) => row.marked && row.cells.length === this.width && /^.\D/.test(row.cells[0]));
    this.hasMarkedIds = content.some(({ cells }) => isMarked(cells[1] ?? "")) || marked.length > 2 + content.length / 2;
    const rows = content
      .filter(({ marked, cells }) => !marked || this.isData(cells))
      .map(({ line, cells }) => ({ line, cells: this.withoutRemark(cells) }));
    this.comments = lines.slice(0, (rows[0]?.line ?? Infinity) - 1).filter((line) => /^\s*[#%]/.test(line));
    const comment = splitText(this.comments.at(-1)?.replace(/^\s*[#%]+ */, "") ?? "", this.delimiter)[0]?.cells ?? [];
    const { header, titles, first, isDoubtful = false } = findLayout(rows, comment, this.delimiter === BLANKS, options);
    const data = rows.slice(first).filter(({ cells }) => cells[0] !== header?.[0] || `${cells}` !== `${header}`);
    this.sample = new Sample(data.slice(0, SAMPLE_ROWS), header, isWhole && data.length <= SAMPLE_ROWS);
    this.titles = rows.slice(0, titles);
    this.headerLine = first > titles ? rows[titles].line : 0;
    this.isHeaderDoubtful = isDoubtful;
    this.firstLine = first === 0 ? 1 : rows[first - 1].line + 1;
  }

  /** `chunks` must be UTF-8. */
  static async open(chunks: Chunks, options: TableOptions): Promise<Table> {
    const [start, all] = await firstLines(options.skipRows ? withoutLines(chunks, options.skipRows) : chunks);
    return new Table(all, start, options);
  }

  /** Visits every row of data, leaving out any repeat of the header. For `release`, see the scanner. */
  read(visit: Visitor, release?: Visitor): Promise<void> {
    const { delimiter, firstLine, skippedLine, options } = this;
    const { header } = this.sample;
    const name = header && new TextEncoder().encode(header[0]);
    const byBlanks = delimiter === BLANKS;
    const visitData = (row: Row): void => {
      if (row.line < firstLine || row.line === skippedLine || (row.marked && this.skipsAsComment(row))) return;
      if (row.count === 1 && skippedLine > 0 && isFooter(row.text(0))) return;
      if (name && row.holds(0, name) && row.texts().join("\n") === header.join("\n")) return;
      if (byBlanks && row.count > 2) this.cutRemark(row);
      visit(row);
    };
    const keepComments = options.isMarkedData !== undefined;
    return new Scanner(options.name, { delimiter, keepComments }, visitData, release).read(this.chunks);
  }

  /** A cell without the apostrophe by which a CSV file keeps a spreadsheet from running it. */
  unguarded(cell: string): string {
    return this.delimiter === "," ? unguard(cell) : cell;
  }

  private isData(cells: string[]): boolean {
    const { isMarkedData, isId } = this.options;
    if (isMarkedData) return isMarkedData(cells);
    return isId?.(cells[0]) || (this.hasMarkedIds && Math.abs(cells.length - this.width) < 2);
  }

  private skipsAsComment(row: Row): boolean {
    const cells = Array.from({ length: row.count }, (_, cell) => lossyUtf8.decode(row.bytesOf(cell))).filter(Boolean);
    if (this.isData(cells)) return false;
    if (cells.length === this.width && this.sample.header?.[0] !== cells[0].slice(1)) {
      if (this.commentedOut.count++ < SAMPLE_ROWS) this.commentedOut.lines.set(cells[0], row.line);
    }
    return true;
  }

  /** After its first two cells, a row that blanks divide may end in a remark. */
  private withoutRemark(cells: string[]): string[] {
    const isRemark = (cell: string, at: number): boolean =>
      at > 1 && cell.startsWith("#") && (cell === "#" || !this.hasMarkedIds);
    const at = this.delimiter === BLANKS ? cells.findIndex(isRemark) : -1;
    return at < 0 ? cells : cells.slice(0, at);
  }

  private cutRemark(row: Row): void {
    for (let cell = 2; cell < row.count; cell++) {
      const isHash = row.bytes[row.starts[cell]] === HASH;
      if (isHash && (!this.hasMarkedIds || row.ends[cell] === row.starts[cell] + 1)) row.count = cell;
    }
  }
}

// Splits lines into cells without making a string, which is most of the speed of reading an edge list.

import { withCapacity } from "../../core/arrays.ts";
import type { Cure, NodevecError } from "../../core/errors.ts";
import type { IdTable } from "../../core/graph/ids.ts";
import type { Chunks } from "../bytes.ts";
import { MAX_CELLS, MAX_LINE, MAX_QUOTED_ROW } from "../limits.ts";
import { faultAt, isUtf8, notUtf8, strictUtf8 } from "../text.ts";

/** As a delimiter: any run of spaces and tabs. */
export const BLANKS = " ";

interface Dialect {
  /** One character or several. A line feed makes each line one cell. */
  delimiter: string;
  /** Every byte stands for itself: no quotes and no comments. */
  raw?: boolean;
  /** Comments are visited too, as marked rows. */
  keepComments?: boolean;
}

const [TAB, LF, CR, SPACE, QUOTE, HASH, PERCENT] = [9, 10, 13, 32, 34, 35, 37];
const [BLANK, DELIMITER, LINE_END] = [1, 2, 3];
const encoder = new TextEncoder();

/** The row in hand, as places in a buffer. It is overwritten by the next one. */
export class Row {
  bytes = new Uint8Array(1024);
  starts = new Int32Array(16);
  ends = new Int32Array(16);
  count = 0;
  line = 1;
  /** It starts with # or % and then a word, so it may be a comment or hold an id such as a hashtag. */
  marked = false;

  constructor(private readonly name: string) {}

  fault(message: string, cures?: Cure[]): NodevecError {
    return faultAt(this.name, this.line, message, cures);
  }

  /** Makes this the row of `cells`, for a table that does not come as text. */
  fill(cells: string[], line: number): this {
    this.starts = withCapacity(this.starts, cells.length);
    this.ends = withCapacity(this.ends, cells.length);
    let at = 0;
    for (const [column, cell] of cells.entries()) {
      this.bytes = withCapacity(this.bytes, at + 3 * cell.length);
      this.starts[column] = at;
      if (cell !== "") at += encoder.encodeInto(cell, this.bytes.subarray(at)).written;
      this.ends[column] = at;
    }
    this.count = cells.length;
    this.line = line;
    return this;
  }

  isEmpty(cell: number): boolean {
    return cell >= this.count || this.starts[cell] === this.ends[cell];
  }

  holds(cell: number, bytes: Uint8Array): boolean {
    const start = this.starts[cell];
    if (this.ends[cell] - start !== bytes.length) return false;
    for (let at = 0; at < bytes.length; at++) if (this.bytes[start + at] !== bytes[at]) return false;
    return true;
  }

  bytesOf(cell: number): Uint8Array {
    return this.bytes.subarray(this.starts[cell], this.ends[cell]);
  }

  text(cell: number): string {
    try {
      return this.isEmpty(cell) ? "" : strictUtf8.decode(this.bytesOf(cell));
    } catch {
      throw notUtf8(this.name, this.line);
    }
  }

  /** Every cell up to the last that holds something. */
  texts(): string[] {
    let length = this.count;
    while (length > 0 && this.isEmpty(length - 1)) length--;
    const texts: string[] = [];
    for (let cell = 0; cell < length; cell++) texts.push(this.text(cell));
    return texts;
  }

  /** The number in `ids` of the id in a cell, which is added if it is new. */
  node(cell: number, ids: IdTable): number {
    return this.nodeBetween(this.starts[cell], this.ends[cell], ids, this.line);
  }

  /** The same for a cell of an earlier row, whose bytes are still in the buffer. */
  nodeBetween(start: number, end: number, ids: IdTable, line: number): number {
    const known = ids.size;
    const node = ids.addBytes(this.bytes, start, end);
    if (node === known && !isUtf8(this.bytes, start, end)) throw notUtf8(this.name, line);
    return node;
  }
}

/** A letter, a digit, an underscore or a byte of a wider character. */
function isWordByte(byte: number): boolean {
  return byte > 127 || /\w/.test(String.fromCharCode(byte));
}

/** Takes bytes in pieces of any size, and visits each row that holds something. */
export class Scanner {
  private readonly row: Row;
  private readonly kinds = new Uint8Array(256);
  private readonly delimiter: Uint8Array;
  private readonly byBlanks: boolean;
  private readonly raw: boolean;
  private readonly keepsComments: boolean;
  private held = 0;
  /** The end of the last whole line in the buffer. Up to there, no loop needs a bound of its own. */
  private limit = 0;
  private quotedCells: number[] = [];

  constructor(
    name: string,
    { delimiter, raw = false, keepComments = false }: Dialect,
    private readonly visit: (row: Row) => void,
    /** Called before the bytes of the rows visited so far are overwritten. */
    private readonly release?: (row: Row) => void,
  ) {
    this.row = new Row(name);
    this.delimiter = encoder.encode(delimiter);
    this.byBlanks = delimiter === BLANKS;
    this.raw = raw;
    this.keepsComments = keepComments;
    this.kinds[SPACE] = this.kinds[TAB] = BLANK;
    if (!this.byBlanks) this.kinds[this.delimiter[0]] = DELIMITER;
    this.kinds[LF] = this.kinds[CR] = LINE_END;
  }

  feed(chunk: Uint8Array): void {
    const { row } = this;
    const before = this.held;
    this.held += chunk.length;
    row.bytes = withCapacity(row.bytes, this.held);
    row.bytes.set(chunk, before);
    // A carriage return at the very end waits, since its line feed may come next.
    let limit = row.bytes[this.held - 1] === CR ? this.held - 1 : this.held;
    while (limit >= before && limit > 0 && this.kinds[row.bytes[limit - 1]] !== LINE_END) limit--;
    if (limit >= before) {
      this.limit = limit;
      const done = this.scanLines();
      this.release?.(row);
      row.bytes.copyWithin(0, done, this.held);
      this.held -= done;
      if (limit - done > MAX_QUOTED_ROW) throw this.unclosedQuote();
    }
    if (this.held > MAX_LINE) throw row.fault("the line is longer than 64 MB, which is the limit.");
  }

  finish(): void {
    this.feed(Uint8Array.of(LF));
    if (this.held > 0) throw this.unclosedQuote();
  }

  /** Reads a whole stream, and pauses after each piece. */
  async *steps(chunks: Chunks): AsyncIterable<void> {
    for await (const chunk of chunks) yield this.feed(chunk);
    yield this.finish();
  }

  async read(chunks: Chunks): Promise<void> {
    for await (const _ of this.steps(chunks));
  }

  private unclosedQuote(): NodevecError {
    return this.row.fault("a quote opens here and is not closed. Close it, or get the whole file.");
  }

  /** Returns how many bytes it is done with. */
  private scanLines(): number {
    const { row, limit } = this;
    const { bytes } = row;
    let at = 0;
    while (at < limit) {
      const end = this.split(at);
      if (end < 0) break;
      const breaks = this.quotedCells.length > 0 ? this.unquote() : 0;
      let first = 0;
      while (first < row.count && row.isEmpty(first)) first++;
      if (first < row.count) this.visit(row);
      row.line += 1 + breaks;
      at = bytes[end] === CR && bytes[end + 1] === LF ? end + 2 : end + 1;
    }
    return at;
  }

  /** Finds the cells of the row at `from`. Returns where its line ends, or -1 if a quote is still open. */
  private split(from: number): number {
    const { row, kinds, byBlanks, raw } = this;
    const { bytes } = row;
    const stop = byBlanks ? BLANK : DELIMITER;
    const { length } = this.delimiter;
    let at = from;
    row.count = 0;
    // Files that were joined end to end keep the byte order mark of each.
    if (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf && !raw) at += 3;
    while (kinds[bytes[at]] === BLANK) at++;
    row.marked = !raw && (bytes[at] === HASH || bytes[at] === PERCENT);
    if (row.marked && !this.keepsComments && !isWordByte(bytes[at + 1])) {
      while (kinds[bytes[at]] !== LINE_END) at++;
      return at;
    }
    for (;;) {
      let start = at;
      let end = bytes[at] === QUOTE && !raw ? this.closingQuote(at) : 0;
      if (end < 0) return end;
      if (end > 0) {
        this.quotedCells.push(row.count);
        start++;
        at = end + 1;
      } else {
        while (kinds[bytes[at]] < stop) at++;
        if (length > 1) while (!this.endsCell(at)) at++;
        end = at;
        while (!byBlanks && end > start && kinds[bytes[end - 1]] === BLANK) end--;
      }
      this.addCell(start, end);
      while (kinds[bytes[at]] === BLANK) at++;
      if (kinds[bytes[at]] === LINE_END) return at;
      if (!byBlanks) at += length;
      while (kinds[bytes[at]] === BLANK) at++;
    }
  }

  /** Whether a line end or the whole delimiter stands at `at`. */
  private endsCell(at: number): boolean {
    const { delimiter } = this;
    const { bytes } = this.row;
    let matched = 0;
    while (matched < delimiter.length && bytes[at + matched] === delimiter[matched]) matched++;
    return matched === delimiter.length || this.kinds[bytes[at]] === LINE_END;
  }

  private addCell(start: number, end: number): void {
    const { row } = this;
    if (row.count === row.starts.length) {
      if (row.count >= MAX_CELLS) throw row.fault("the row has more than 16,777,216 cells, which is the limit.");
      row.starts = withCapacity(row.starts, row.count + 1);
      row.ends = withCapacity(row.ends, row.count + 1);
    }
    row.starts[row.count] = start;
    row.ends[row.count++] = end;
  }

  /** Where the quoted cell at `open` closes: -1 if not yet, and 0 if its quote is only part of a bare cell. */
  private closingQuote(open: number): number {
    const { kinds, byBlanks } = this;
    const { bytes } = this.row;
    let spansLines = false;
    for (let at = open + 1; at < this.limit; at++) {
      if (kinds[bytes[at]] === LINE_END) {
        if (byBlanks || this.row.marked) return 0;
        spansLines = true;
      }
      if (bytes[at] !== QUOTE || bytes[++at] === QUOTE) continue;
      let next = at;
      while (!byBlanks && kinds[bytes[next]] === BLANK) next++;
      if (byBlanks ? kinds[bytes[next]] > 0 : this.endsCell(next)) return at - 1;
      if (spansLines) throw this.unclosedQuote();
      return 0;
    }
    this.quotedCells = [];
    return -1;
  }

  /** Turns doubled quotes into single ones, in place. Returns the number of line breaks inside quotes. */
  private unquote(): number {
    const { bytes, starts, ends } = this.row;
    let breaks = 0;
    for (const cell of this.quotedCells) {
      let kept = starts[cell];
      for (let at = kept; at < ends[cell]; at += bytes[at] === QUOTE ? 2 : 1) {
        if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) breaks++;
        bytes[kept++] = bytes[at];
      }
      ends[cell] = kept;
    }
    this.quotedCells = [];
    return breaks;
  }
}

/** Visits each line that holds something, as a row of one cell without the blanks around it. */
export function eachLine(chunks: Chunks, name: string, visit: (row: Row) => void): Promise<void> {
  return new Scanner(name, { delimiter: "\n", raw: true }, visit).read(chunks);
}

// What the readers of all formats share: limits, messages, and gathering rows.

import { withCapacity } from "../../core/arrays.ts";
import type { Model } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { named } from "../../core/option-names.ts";
import { byteSize, counted, quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import type { TableChoices } from "../table-text.ts";
import { isUtf8 } from "../text.ts";
import { firstNonFinite } from "./finite.ts";
import { parseFloat32 } from "./spelling.ts";

export interface ReadContext extends TableChoices {
  /** The file's name, for messages. */
  name: string;
  encoding?: string;
  keepModel?: boolean;
  signal?: AbortSignal;
  onNote?: (text: string) => void;
}

/** What a file holds. A bare matrix has no ids. */
export interface Parsed {
  ids: IdTable | null;
  vectors: Float32Array;
  dimensions: number;
  types?: NodeTypes | null;
  model?: Model | null;
}

export type Reader = (chunks: Chunks, context: ReadContext) => Promise<Parsed>;

export const LIMITS = { rows: 2 ** 28, dimensions: 2 ** 16, numbers: 2 ** 32 - 1, types: 2 ** 16 };
const MOST_BLOCK_NUMBERS = 1 << 22;

/** Puts a line or a row number into words for a message. 0 stands for the whole file. */
export type Where = (place: number) => string;

export function atLine(name: string): Where {
  return (line) => (line > 0 ? `${name}:${line}` : name);
}

export function atRow(name: string): Where {
  return (row) => (row > 0 ? `${name}, row ${row}` : name);
}

export function checkShape(where: string, rows: number, dimensions: number): void {
  if (dimensions === 0) throw new NodevecError(`${where}: found no numbers. Check that this is an embedding.`);
  const over = Object.entries({ rows, dimensions, numbers: rows * dimensions }).find(
    ([what, count]) => count > LIMITS[what as keyof typeof LIMITS],
  );
  if (!over) return;
  const limit = counted(LIMITS[over[0] as keyof typeof LIMITS], "", over[0]);
  throw new NodevecError(`${where}: a matrix of ${rows} × ${dimensions} is past the limit of ${limit}.`);
}

/** The system hands out the pages only as they are filled, so a false size in a header costs nothing. */
export function allocate<List>(
  where: string,
  Type: { new (length: number): List; BYTES_PER_ELEMENT: number },
  length: number,
): List {
  try {
    return new Type(length);
  } catch {
    throw new NodevecError(`${where}: there is not enough memory for ${byteSize(length * Type.BYTES_PER_ELEMENT)}.`);
  }
}

export function cutShort(name: string, detail: string): NodevecError {
  return new NodevecError(`${name}: the file is cut short: ${detail}. Get or write it again.`);
}

export function noRows(name: string): NodevecError {
  return new NodevecError(`${name}: found no rows of numbers. Check that this is an embedding.`);
}

export function notANumber(where: string, value: unknown): NodevecError {
  const shown = typeof value === "number" ? String(value) : quote(String(value));
  return new NodevecError(`${where}: ${shown} is not a finite float32 number. Fix the value, or remove the row.`);
}

export function wrongLength(where: string, found: number, dimensions: number): NodevecError {
  const advice = "Check that the file is a whole embedding.";
  return new NodevecError(`${where}: this row has ${counted(found, "number")}, not ${dimensions}. ${advice}`);
}

/** One id for each row, and perhaps a type. */
export class RowIds {
  readonly table = new IdTable();
  private readonly typeNames = new IdTable();
  private typeOf = new Uint16Array(0);

  constructor(readonly where: Where) {}

  addBytes(bytes: Uint8Array, start: number, end: number, place: number): void {
    if (!isUtf8(bytes, start, end)) {
      throw new NodevecError(
        `${this.where(place)}: the id is not UTF-8. Convert the file, passing ${named("encoding")}.`,
      );
    }
    const expected = this.table.size;
    this.checkNew(this.table.addBytes(bytes, start, end), expected, place);
  }

  add(id: string, place: number, type?: string): void {
    const row = this.table.size;
    if (!id.isWellFormed() || type?.isWellFormed() === false) {
      throw new NodevecError(`${this.where(place)}: the id or its type is not valid Unicode. Fix it.`);
    }
    this.checkNew(this.table.add(id), row, place);
    if (type === undefined) return;
    this.typeOf = withCapacity(this.typeOf, row + 1);
    this.typeOf[row] = this.typeNames.add(type);
    if (this.typeNames.size <= LIMITS.types) return;
    throw new NodevecError(`${this.where(place)}: there are more than ${LIMITS.types} types. Rename that column.`);
  }

  get types(): NodeTypes | null {
    if (this.typeNames.size === 0) return null;
    return { names: this.typeNames.toArray(), of: this.typeOf.slice(0, this.table.size) };
  }

  private checkNew(index: number, expected: number, place: number): void {
    if (index === expected) return;
    const id = quote(this.table.at(index));
    throw new NodevecError(`${this.where(place)}: the id ${id} occurs twice. An embedding has one row for each id.`);
  }
}

/** A matrix that is filled row by row, whether or not its height is known. */
export class RowMatrix {
  size = 0;
  /** The row being filled; `push` appends it. */
  readonly row: Float32Array;
  private readonly blocks: Float32Array<ArrayBuffer>[] = [];
  private used = 0;

  constructor(
    private readonly where: Where,
    readonly dimensions: number,
    place: number,
    declaredRows: number = 0,
  ) {
    checkShape(where(place), declaredRows, dimensions);
    this.row = new Float32Array(dimensions);
    this.blocks.push(allocate(where(place), Float32Array, declaredRows * dimensions));
  }

  push(place: number): void {
    if (this.used === this.blocks[this.blocks.length - 1].length) this.grow(place);
    this.blocks[this.blocks.length - 1].set(this.row, this.used);
    this.used += this.dimensions;
    this.size++;
  }

  /** Fills the row from the text of each number. */
  parseRow(texts: string[], place: number): void {
    if (texts.length !== this.dimensions) throw wrongLength(this.where(place), texts.length, this.dimensions);
    this.row.set(texts.map(parseFloat32));
    const bad = firstNonFinite(this.row);
    if (bad >= 0) throw notANumber(this.where(place), texts[bad]);
  }

  /** Appends a row that a library has parsed, whatever it holds. */
  pushValues(values: ArrayLike<unknown>, place: number): void {
    const { row } = this;
    if (values.length !== row.length) throw wrongLength(this.where(place), values.length, row.length);
    for (let index = 0; index < row.length; index++) {
      const value = values[index];
      row[index] = typeof value === "number" ? value : typeof value === "object" ? NaN : parseFloat32(String(value));
    }
    const bad = firstNonFinite(row);
    if (bad >= 0) throw notANumber(this.where(place), typeof values[bad] === "object" ? "null" : values[bad]);
    this.push(place);
  }

  /** Each block is given back to the system once it is copied, so the matrix is never held twice. */
  finish(): Float32Array {
    const length = this.size * this.dimensions;
    if (this.blocks[0].length === length) return this.blocks[0];
    const vectors = allocate(this.where(0), Float32Array, length);
    let at = 0;
    for (const block of this.blocks) {
      const part = block.subarray(0, Math.min(block.length, length - at));
      vectors.set(part, at);
      at += part.length;
      if (block.buffer.resizable) block.buffer.resize(0);
    }
    return vectors;
  }

  private grow(place: number): void {
    checkShape(this.where(place), this.size + 1, this.dimensions);
    const bytes = 4 * this.dimensions * Math.min(this.size + 64, Math.ceil(MOST_BLOCK_NUMBERS / this.dimensions));
    this.blocks.push(new Float32Array(new ArrayBuffer(bytes, { maxByteLength: bytes })));
    this.used = 0;
  }
}

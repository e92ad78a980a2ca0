// The kinds of column in a table of nodes. Each is plain data.
import { lowerBound, numberIn, range } from "../arrays.ts";
import type { Rows } from "../graph/csr.ts";

/** A boolean is 0 or 1, a date is milliseconds since 1970, and a gap is NaN. */
export interface NumberColumn {
  name: string;
  kind: "number" | "boolean" | "date";
  /** The rows that `values` belong to, ascending. Only they are stored, since a wide table is mostly zeros. */
  rows: Uint32Array;
  values: Float64Array;
  /** The value of every other row: 0 or NaN. */
  rest: number;
  /** The text that the values were read from, if they were not plain numbers. */
  written?: TextColumn;
}

export interface TextColumn {
  name: string;
  kind: "text";
  /** The distinct values. */
  levels: string[];
  /** For each row, an index into `levels`, or -1 for a gap. */
  codes: Int32Array;
}

/** Any number of tags or words for each row, perhaps with amounts. */
export interface TagsColumn {
  name: string;
  kind: "tags";
  tags: string[];
  /** A sparse matrix of rows by tags. */
  entries: Rows;
}

export interface VectorColumn {
  name: string;
  kind: "vector";
  dimensions: number;
  /** One row after another. A gap is a row of NaN. */
  values: Float32Array;
}

export type NodeColumn = NumberColumn | TextColumn | TagsColumn | VectorColumn;
export type NodeValue = number | boolean | Date | string | string[] | Float32Array | null;

export function isNumberColumn(column: NodeColumn): column is NumberColumn {
  return "rest" in column;
}

/** The value of each of the table's `size` rows. */
export function numbersOf({ rows, values, rest }: NumberColumn, size: number): Float64Array {
  if (rows.length === size) return values;
  const all = new Float64Array(size).fill(rest);
  for (let at = 0; at < rows.length; at++) all[rows[at]] = values[at];
  return all;
}

function numberAt({ rows, values, rest }: NumberColumn, row: number): number {
  const at = lowerBound(rows, row);
  return rows[at] === row ? values[at] : rest;
}

function typedNumber({ kind }: NumberColumn, value: number): NodeValue {
  if (Number.isNaN(value)) return null;
  return kind === "date" ? new Date(value) : kind === "boolean" ? value !== 0 : value;
}

export function valueAt(column: NodeColumn, row: number): NodeValue {
  if (isNumberColumn(column)) return typedNumber(column, numberAt(column, row));
  if (column.kind === "text") return column.levels[column.codes[row]] ?? null;
  if (column.kind === "tags") {
    const { offsets, targets } = column.entries;
    return Array.from(targets.subarray(offsets[row], offsets[row + 1]), (tag) => column.tags[tag]);
  }
  const vector = column.values.subarray(row * column.dimensions, (row + 1) * column.dimensions);
  return Number.isNaN(vector[0]) ? null : vector;
}

/** The column with each distinct value as a level. */
export function asText(column: NumberColumn | TextColumn, size: number): TextColumn {
  if (column.kind === "text") return column;
  if (column.written) return column.written;
  const numbers = new Map<number, number>();
  const codeOf = (value: number): number => (Number.isNaN(value) ? -1 : numberIn(numbers, value));
  const codes = new Int32Array(numbersOf(column, size).map(codeOf));
  const spelt = (value: number): string => {
    const typed = typedNumber(column, value);
    return typed instanceof Date ? typed.toISOString() : String(typed);
  };
  return { name: column.name, kind: "text", levels: [...numbers.keys()].map(spelt), codes };
}

/** The column with the numbers that `numberOf` makes of its levels. */
export function asNumbers(
  written: TextColumn,
  kind: NumberColumn["kind"],
  numberOf: (level: string) => number,
): NumberColumn {
  const { name, levels, codes } = written;
  const numbers = levels.map((level) => numberOf(level));
  const values = new Float64Array(codes).map((code) => numbers[code] ?? NaN);
  return { name, kind, rows: range(codes.length), values, rest: NaN, written };
}

// Columns from values that arrive one at a time. A column's kind is settled only when all have been seen.
import { numberIn, unlessAll, withCapacity } from "../arrays.ts";
import { assemble } from "../graph/assemble.ts";
import { ArcList } from "../graph/builder.ts";
import type { Rows } from "../graph/csr.ts";
import { asText, type NodeColumn, type NumberColumn, type TagsColumn, type TextColumn } from "./columns.ts";

export type List = readonly string[] | ArrayLike<number>;

/** The entries as a sparse matrix of `size` rows and `width` columns. Repeats add up. */
export function sparseRows(entries: ArcList, size: number, width: number): Rows {
  const { rows } = assemble(Math.max(size, width), entries.blocks(), true, true);
  const weights = unlessAll(rows.weights, 1);
  return { offsets: rows.offsets.slice(0, size + 1), targets: rows.targets, weights };
}

/** The tags that `listOf` gives each of `size` rows. */
export function tagsColumn(name: string, size: number, listOf: (row: number) => List | undefined): TagsColumn {
  const numbers = new Map<string, number>();
  const entries = new ArcList();
  for (let row = 0; row < size; row++) {
    for (const tag of Array.from<string | number, string>(listOf(row) ?? [], String)) {
      if (tag !== "") entries.push(row, numberIn(numbers, tag), 1);
    }
  }
  return { name, kind: "tags", tags: [...numbers.keys()], entries: sparseRows(entries, size, numbers.size) };
}

/** Lists of numbers of one length are vectors, unless they could be sets of numbered tags. */
function areVectors(lists: List[]): lists is ArrayLike<number>[] {
  const filled = lists.filter(({ length }) => length > 0);
  if (!filled.every((list) => list.length === filled[0].length && typeof list[0] === "number")) return false;
  const isSet = (list: number[]): boolean =>
    list.every((item) => Number.isInteger(item) && item >= 0) && new Set(list).size === list.length;
  return filled.some((list) => !isSet(Array.from(list as ArrayLike<number>)));
}

/** Takes the values of one column, in the order of their rows. */
export class ColumnBuilder {
  kind: NumberColumn["kind"] = "number";
  private length = 0;
  private rows = new Uint32Array(8);
  private values = new Float64Array(8);
  private readonly levels = new Map<string, number>();
  private readonly textRows: number[] = [];
  private readonly textCodes: number[] = [];
  /** By row. */
  private readonly lists: List[] = [];

  /** `rest` is the value of a row that is given none: 0, or NaN for a gap. */
  constructor(
    readonly name: string,
    private readonly rest: number,
  ) {}

  addNumber(row: number, value: number): void {
    if (this.length === this.rows.length) {
      this.rows = withCapacity(this.rows, this.length + 1);
      this.values = withCapacity(this.values, this.length + 1);
    }
    this.rows[this.length] = row;
    this.values[this.length++] = Number.isFinite(value) ? value : NaN;
  }

  addText(row: number, text: string): void {
    this.addNumber(row, NaN);
    this.textRows.push(row);
    this.textCodes.push(numberIn(this.levels, text));
  }

  addList(row: number, list: List): void {
    this.addNumber(row, NaN);
    this.lists[row] = list;
  }

  finish(size: number): NodeColumn {
    const { name, kind, rest, length, lists, textRows } = this;
    const numbers = { name, kind, rest, rows: this.rows.slice(0, length), values: this.values.slice(0, length) };
    if (lists.length > 0) return this.listColumn(this.textColumn(numbers, size));
    return textRows.length === 0 ? numbers : this.textColumn(numbers, size);
  }

  private textColumn(numbers: NumberColumn, size: number): TextColumn {
    const column = asText(numbers, size);
    const { levels } = this;
    const renumbered = column.levels.map((level) => numberIn(levels, level));
    const codes = column.codes.map((code) => renumbered[code] ?? -1);
    this.textRows.forEach((row, at) => {
      codes[row] = this.textCodes[at];
    });
    return { ...column, levels: [...levels.keys()], codes };
  }

  /** A value that stands alone is a list of one. */
  private listColumn({ name, levels, codes }: TextColumn): NodeColumn {
    const { lists } = this;
    if (levels.length > 0 || !areVectors(lists)) {
      return tagsColumn(name, codes.length, (row) => lists[row] ?? [levels[codes[row]] ?? ""]);
    }
    const dimensions = lists.reduce((longest, { length }) => Math.max(longest, length), 0);
    const values = new Float32Array(codes.length * dimensions).fill(NaN);
    lists.forEach((list, row) => void values.set(list, row * dimensions));
    return { name, kind: "vector", dimensions, values };
  }
}

// The first rows of a table, from which its columns are judged. They may come from text, a sheet or Parquet.

import { listed } from "../../core/words.ts";
import { NAMED_COLUMNS } from "./names.ts";
import { type ColumnProfile, profileColumn } from "./profile.ts";

export interface TextRow {
  /** Where the row starts in its file, from 1. */
  line: number;
  /** Up to the last that holds something. */
  cells: string[];
}

/** Enough for a column of a few hundred codes to repeat itself, and read in a few milliseconds. */
export const SAMPLE_ROWS = 1000;

/** The first cells of a row say enough about it, and a row may have millions. */
export const FIRST_CELLS = 200;

/** Fewer may all be rows that are listed twice. */
const ENOUGH_REPEATS = 20;

export function hasRepeats(cells: string[]): boolean {
  return new Set(cells).size < cells.length;
}

/** The most common number of cells. On a tie, the later. */
export function usualWidth(rows: TextRow[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best), [0, 0])[0];
}

export class Sample {
  /** The number of columns: the header's, or else the longest row's. */
  readonly width: number;
  private readonly profiles = new Map<number, ColumnProfile>();

  constructor(
    /** Data only: no title, header or comment. */
    readonly rows: TextRow[],
    readonly header?: string[],
    /** Whether the table has no more rows than these. */
    readonly isWhole: boolean = false,
  ) {
    this.width = header?.length ?? rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  }

  /** The columns that are searched for a role: in a very wide table, the first. */
  get columns(): number[] {
    return Array.from({ length: Math.min(this.width, NAMED_COLUMNS) }, (_, column) => column);
  }

  /** The cells of a column, empty ones left out. */
  values(column: number): string[] {
    return this.rows.map(({ cells }) => cells[column]).filter(Boolean);
  }

  profile(column: number): ColumnProfile {
    const profile = this.profiles.get(column) ?? profileColumn(this.rows.map(({ cells }) => cells[column] ?? ""));
    this.profiles.set(column, profile);
    return profile;
  }

  /** Whether two columns say the same in other words, as an id and a name do. It takes some repeats to show. */
  areSynonyms(first: number, second: number): boolean {
    const { distinct, filled } = this.profile(first);
    if (distinct !== this.profile(second).distinct || filled - distinct < ENOUGH_REPEATS || distinct < 3) return false;
    return new Set(this.rows.map(({ cells }) => `${cells[first]}\n${cells[second]}`)).size <= distinct + 1;
  }

  /** A column's name, for messages. */
  title(column: number): string {
    return this.header?.[column] || `column ${column + 1}`;
  }

  /** The names of some columns, on one short line. */
  titles(columns: number[] = this.columns): string {
    return listed(columns.map((column) => this.title(column)));
  }

  /** How an option names a column: by its name where that is its own, or else by its number from 1. */
  key(column: number): string {
    const name = this.header?.[column] ?? "";
    const isPlain = /^[\p{L}_][\p{L}\d_.]*$/u.test(name) && this.header?.indexOf(name) === column;
    // A name goes before a number, and pandas names columns 0, 1, 2.
    return isPlain || (name !== "" && this.header?.includes(String(column + 1))) ? name : String(column + 1);
  }
}

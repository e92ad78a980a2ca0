// How a table of vectors is laid out. Its numbers are a surer guide to its header than any name.
import { namesANode, namesAnIndex } from "../table/names.ts";
import type { TextRow } from "../table/sample.ts";
import type { Table, TableRules } from "../table/table.ts";
import { type Column, chooseColumns, isIdName, type Roles } from "./columns.ts";
import { noRows, type ReadContext } from "./reading.ts";
import { looksFractional, looksNumeric } from "./spelling.ts";

export interface Layout extends Roles {
  /** The line of the first vector. */
  firstLine: number;
  /** The cells in a row. */
  width: number;
  dimensions: number;
}

/** A few rows show what each column holds, and there may be thousands of columns. */
const FIRST_ROWS = 24;

/** The items of a cell such as "[0.1, 0.2]", as databases and data frames print a vector. */
export function listItems(cell: string): string[] | undefined {
  return /^[[{](.*)[\]}]$/s.exec(cell)?.[1].match(/[^\s,]+/g) ?? undefined;
}

function isList(cell: string): boolean {
  return listItems(cell)?.slice(0, 4).every(looksNumeric) ?? false;
}

function holdsValue(cell: string): boolean {
  return looksNumeric(cell) || isList(cell);
}

/** Data frames name their columns 0, 1, 2 unless told otherwise. */
function isNumberedHeader(cells: string[], below: TextRow[]): boolean {
  const numbers = cells.filter(looksNumeric);
  const counts = [0, 1].some((first) => numbers.every((cell, index) => cell === String(first + index)));
  if (!counts || !below.some((row) => row.cells.some(looksFractional))) return false;
  if (numbers.length === cells.length) return below.some((row) => looksFractional(row.cells[0]));
  return numbers.length > 3 || namesANode(cells[0]) || below.every((row) => looksNumeric(row.cells[0]));
}

function isHeader(cells: string[], below: TextRow[]): boolean {
  if (cells.some((cell) => looksFractional(cell) || isList(cell))) return false;
  const numbers = cells.filter(looksNumeric);
  if (numbers.length === 0) return true;
  // Whole numbers beside a name such as "id" or none are years or the like, if they differ.
  if ((namesAnIndex(cells[0]) || cells.some(isIdName)) && new Set(numbers).size === numbers.length) return true;
  return isNumberedHeader(cells, below);
}

/** The commonest width among the rows that hold numbers; on a tie, the greater. */
function vectorWidth(rows: string[][]): number {
  const widths = rows.slice(0, FIRST_ROWS).flatMap((cells) => (cells.some(holdsValue) ? [cells.length] : []));
  const count = (width: number): number => widths.filter((own) => own === width).length;
  return widths.toSorted((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}

function isWide(cells: string[], below: TextRow[]): boolean {
  return cells.length >= vectorWidth(below.map((row) => row.cells));
}

/** What tells the header and the comments of a table of vectors from its rows. */
export const VECTOR_RULES: TableRules = {
  idColumns: 1,
  lacksSettings: true,
  judge(cells, below) {
    const isNamed = cells.some(isIdName);
    if (cells.length < 2 || !isHeader(cells, below) || !(isNamed || isWide(cells, below))) return undefined;
    return isNamed || cells[0] === "" || cells.some(looksNumeric) ? "certain" : below.length > 0 ? "plain" : undefined;
  },
  isData: (cells, below) => cells.some(isWide(cells, below) ? holdsValue : looksFractional) && !isHeader(cells, below),
  isMarkedData: ([, ...cells]) =>
    2 * cells.filter(holdsValue).length > cells.length ||
    isList(cells.at(-1) ?? "") ||
    (cells.length === 2 && looksFractional(cells[1])),
};

function kindOf(rows: TextRow[], column: number): Column["kind"] {
  const cells = rows.map((row) => row.cells[column] ?? "");
  const isFirst = column === rows[0].cells.findIndex((cell) => cell !== "");
  if (isFirst && !isList(cells[0])) return cells.every(looksNumeric) && cells.some(looksFractional) ? "number" : "text";
  return isList(cells[0]) ? "list" : cells.some(looksNumeric) ? "number" : "text";
}

function rolesByHeader(
  header: string[],
  rows: TextRow[],
  where: string,
  context: ReadContext,
): [roles: Roles, width: number] {
  const columns = header.map((name, column) => ({ name, kind: kindOf(rows, column) }));
  return [chooseColumns(columns, where, context), header.length];
}

function rolesByPlace(rows: TextRow[], isBare: boolean): [roles: Roles, width: number] {
  const width = rows[0].cells.length;
  const id = isBare || kindOf(rows, 0) === "number" ? undefined : 0;
  if (width === 2 && isList(rows[0].cells[1])) return [{ id: 0, list: 1, numbers: [] }, width];
  return [{ id, numbers: Array.from({ length: width }, (_, column) => column).filter((own) => own !== id) }, width];
}

/** `isBare` says that the table has neither a header nor ids. */
export function layoutOf({ sample, headerLine }: Table, isBare: boolean, context: ReadContext): Layout {
  const { header } = sample;
  const rows = sample.rows.slice(0, FIRST_ROWS);
  if (!rows.some(({ cells }) => cells.some(holdsValue))) throw noRows(context.name);
  const where = `${context.name}:${headerLine}`;
  const [roles, width] = header ? rolesByHeader(header, rows, where, context) : rolesByPlace(rows, isBare);
  const dimensions = roles.list === undefined ? roles.numbers.length : listItems(rows[0].cells[roles.list])?.length;
  return { ...roles, firstLine: rows[0].line, width, dimensions: dimensions ?? 0 };
}

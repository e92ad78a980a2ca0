// For formats whose nodes are the numbers up to a declared size.
import type { Cure } from "../../core/errors.ts";
import { quote } from "../../core/words.ts";
import { NumberParser } from "../table/numbers.ts";
import type { Row } from "../table/scanner.ts";
import type { Reading } from "./reading.ts";

export const plainNumbers = new NumberParser();
/** For a file that has only the name of such a format. */
export const AS_EDGE_LIST: Cure = { options: { format: "edgelist" }, effect: "read it as one edge a row" };

/** The node, from 0, that a cell names by a number from 1 to `size`. */
export function nodeIn(row: Row, cell: number, size: number): number {
  if (row.isEmpty(cell)) throw row.fault("the line is cut short: it needs two nodes. Get the whole file.");
  const number = plainNumbers.read(row, cell);
  if (Number.isInteger(number) && number >= 1 && number <= size) return number - 1;
  throw row.fault(`${quote(row.text(cell))} is not a node: the file declares 1 to ${size}.`);
}

/** Checks a matrix's size. A rectangular one has two kinds of node. */
export function startMatrix(reading: Reading, rows: number, columns: number, line: number): void {
  const isSplit = rows !== columns || reading.settings.bipartite === true;
  reading.checkSize(isSplit ? rows + columns : rows, line);
  if (isSplit) reading.builder.splitSides(["row", "column"]);
}

/** Names a matrix's nodes, counting from `first`. It comes last, so that a broken file is refused before the work. */
export function nameMatrixNodes({ builder }: Reading, rows: number, columns: number, first: number): void {
  for (let row = 0; row < rows; row++) builder.ids.addNumber(first + row);
  for (let column = 0; builder.sides && column < columns; column++) builder.targetIds.addNumber(first + column);
}

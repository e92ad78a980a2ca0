// An adjacency matrix in text, with or without names for its rows and columns.
import type { Cure } from "../../../core/errors.ts";
import { counted, quote } from "../../../core/words.ts";
import { followsNames, namesItsRows } from "../../table/header.ts";
import { namesAnIndex } from "../../table/names.ts";
import { isAbsent, NumberParser } from "../../table/numbers.ts";
import { holdsNumbers } from "../../table/profile.ts";
import { FIRST_CELLS, type Sample } from "../../table/sample.ts";
import type { Row } from "../../table/scanner.ts";
import type { Table } from "../../table/table.ts";
import type { Reading } from "../reading.ts";

const ZERO = Uint8Array.of(48);
const AS_TWO_KINDS: Cure = { options: { bipartite: true }, effect: "take rows and columns as two kinds of node" };

function hasRowNames(sample: Sample): boolean {
  const { header, rows, width } = sample;
  const firsts = sample.profile(0);
  if (!holdsNumbers(firsts)) return true;
  if (!header || firsts.distinct < rows.length) return false;
  return namesAnIndex(header[0]) || namesItsRows(header.slice(1), rows) || rows.length !== width;
}

export async function readMatrix(table: Table, reading: Reading): Promise<void> {
  const { builder, settings } = reading;
  const { sample, headerLine } = table;
  const { header, rows, width, isWhole } = sample;
  const first = hasRowNames(sample) ? 1 : 0;
  const names = header?.slice(first) ?? Array.from({ length: width - first }, (_, column) => String(column));
  const mayBeSquare = !isWhole || rows.length === names.length;
  const isSquare = mayBeSquare && (first === 0 || !header || namesItsRows(names, rows));
  if (settings.bipartite ?? !isSquare) builder.splitSides(["row", "column"]);
  else builder.directed = builder.symmetryDecides = true;
  const places = new Map(names.map((name, column) => [name, column]));
  const isShuffled = rows.some(({ cells }, at) => (places.get(cells[0]) ?? at) !== at);
  // Then a column is the node of the row in the same place, whose name is the one that no program has changed.
  const goesByRows = !builder.sides && first > 0 && (!header || (followsNames(names, rows) && !isShuffled));
  for (const [column, name] of goesByRows ? [] : names.entries()) {
    if (name !== "" && builder.targetIds.add(name) === column) continue;
    throw reading.fault(headerLine, name ? `two columns are named ${quote(name)}.` : "a column has no name.");
  }

  let count = 0;
  const nodeOf = (row: Row): number => {
    if (!builder.sides && count === names.length)
      throw row.fault("the matrix has more rows than columns.", [AS_TWO_KINDS]);
    if (first === 0) return builder.sides ? builder.ids.addNumber(count) : count;
    if (row.isEmpty(0)) throw row.fault("the row has no name. Fill it in, or remove the row.");
    const node = row.node(0, builder.ids);
    if (goesByRows && node !== count) throw row.fault(`two rows are named ${quote(row.text(0))}.`);
    return node;
  };
  const numbers = new NumberParser(rows.flatMap(({ cells }) => cells.slice(first, FIRST_CELLS)));
  await table.read((row) => {
    const source = nodeOf(row);
    count++;
    for (let cell = first; cell < row.count; cell++) {
      if (row.isEmpty(cell) || row.holds(cell, ZERO)) continue;
      if (cell - first >= names.length) throw row.fault(`the row has more than ${counted(names.length, "number")}.`);
      const value = numbers.read(row, cell);
      if (value === 0 || (Number.isNaN(value) && isAbsent(row.text(cell)))) continue;
      builder.add(source, cell - first, reading.weightIn(row, cell, numbers));
    }
  });
  if (!builder.sides && count < names.length) {
    const sizes = `${counted(names.length, "column")} but ends after ${counted(count, "row")}`;
    throw reading.fault(0, `the matrix has ${sizes}. Get the whole file.`, [AS_TWO_KINDS]);
  }
  reading.notes.push("read as an adjacency matrix");
}

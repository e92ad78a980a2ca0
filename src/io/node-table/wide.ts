// A table with a row for each node, and a column for each feature.
import { withCapacity } from "../../core/arrays.ts";
import type { NodeColumn } from "../../core/node-table/columns.ts";
import { counted, quote } from "../../core/words.ts";
import { namesAnIndex } from "../table/names.ts";
import type { Sample } from "../table/sample.ts";
import type { Row } from "../table/scanner.ts";
import type { Table } from "../table/table.ts";
import { CellColumn, type Note } from "./cells.ts";
import type { IdColumn } from "./id-column.ts";

const ZERO = 48;

/** A column with no name has its number from 1, and a name that comes again is numbered as pandas does: age, age.1. */
function namesOf({ header, width }: Sample): string[] {
  const uses = new Map<string, number>();
  return Array.from({ length: width }, (_, column) => {
    const name = header?.[column] || String(column + 1);
    const before = uses.get(name) ?? 0;
    uses.set(name, before + 1);
    return before > 0 ? `${name}.${before}` : name;
  });
}

/** FNV-1a of a row's cells, by which a row that is merely repeated is told from one that contradicts another. */
function hashOf({ bytes, starts, ends, count }: Row, first: number): number {
  let hash = 0x811c9dc5;
  for (let at = starts[first], end = ends[count - 1]; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash;
}

/** Without `ids`, the rows are only counted. */
export async function readWide(
  table: Table,
  ids: IdColumn | undefined,
  note: Note,
): Promise<{ size: number; columns: NodeColumn[] }> {
  const { sample } = table;
  const { header, width } = sample;
  const firstCell = header && namesAnIndex(header[0]) && sample.profile(0).distinct === sample.rows.length ? 1 : 0;
  const cells = Int32Array.from({ length: width }, (_, cell) => cell).filter(
    (cell) => cell !== ids?.column && cell >= firstCell,
  );
  const names = namesOf(sample);
  const columns = Array.from(cells, (cell) => new CellColumn(names[cell], 0, () => sample.values(cell)));
  let hashes = new Int32Array(1024);
  let [size, repeats] = [0, 0];
  await table.read((row) => {
    if (ids?.isSkipped(row)) return;
    const { bytes, starts, ends, count } = row;
    if (count > width && row.texts().length > width) {
      const found = `the row has ${row.texts().length} cells, and ${header ? "the header" : "those above"} ${width}`;
      throw row.fault(`${found}. Put quotes round a cell that holds the separator.`);
    }
    const at = ids ? ids.numberOf(row) : size;
    const hash = hashOf(row, Math.min(firstCell, count - 1));
    if (at < size) {
      if (hashes[at] === hash) return void repeats++;
      const advice = "Keep one row for each node or, for a row for each feature, name the columns node, feature, value";
      throw row.fault(`${quote(row.text(ids?.column ?? 0))} has another row above, with other values. ${advice}.`);
    }
    hashes = withCapacity(hashes, ++size);
    hashes[at] = hash;
    for (let place = 0; place < cells.length; place++) {
      const cell = cells[place];
      const isZero = cell < count && bytes[starts[cell]] === ZERO && ends[cell] === starts[cell] + 1;
      if (!isZero) columns[place].addCell(at, row, cell);
    }
  });
  if (repeats > 0) note(`${counted(repeats, "repeated row")} left out`);
  const isIdle = (place: number): boolean => !header?.[cells[place]] && sample.values(cells[place]).length === 0;
  return { size, columns: columns.flatMap((column, place) => (isIdle(place) ? [] : column.finish(size, note))) };
}

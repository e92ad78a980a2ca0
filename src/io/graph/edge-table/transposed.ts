// A row of sources, a row of targets and perhaps a row of weights, as NumPy saves an edge index.
import { namesAnIndex } from "../../table/names.ts";
import { NumberParser } from "../../table/numbers.ts";
import { FIRST_CELLS } from "../../table/sample.ts";
import type { Table } from "../../table/table.ts";
import type { Reading } from "../reading.ts";

export async function readTransposed(table: Table, reading: Reading): Promise<void> {
  const { builder, settings } = reading;
  if (settings.bipartite) builder.splitSides();
  const first = namesAnIndex(table.sample.header?.[0] ?? "-") ? 1 : 0;
  const numbers = new NumberParser(table.sample.rows[2]?.cells.slice(0, FIRST_CELLS));
  const rows: Float64Array[] = [];
  await table.read((row) => {
    if (rows.length === 3) throw row.fault("there is a fourth row, after the sources, the targets and the weights.");
    let length = row.count;
    while (row.isEmpty(length - 1)) length--;
    if (rows.length > 0 && length - first !== rows[0].length) {
      throw row.fault(`the row has ${length - first} values, but there are ${rows[0].length} sources.`);
    }
    const valueIn = (cell: number): number => {
      if (rows.length === 2) return reading.weightIn(row, cell, numbers);
      if (row.isEmpty(cell)) throw row.fault(`column ${cell + 1} has no id. Fill it in, or remove the column.`);
      return row.node(cell, rows.length === 0 ? builder.ids : builder.targetIds);
    };
    rows.push(new Float64Array(length - first).map((_, at) => valueIn(first + at)));
  });
  const [sources, targets, weights] = rows;
  if (!targets) throw reading.fault(0, "the row of targets is missing. Get the whole file.");
  for (let edge = 0; edge < sources.length; edge++) builder.add(sources[edge], targets[edge], weights?.[edge] ?? 1);
  reading.notes.push("read as a row of sources and a row of targets");
}

// The ids of a bare matrix, one a line.

import { NodevecError } from "../../core/errors.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { type Chunks, peek, startsWith } from "../bytes.ts";
import { eachLine } from "../table/scanner.ts";
import { isIdName } from "./columns.ts";
import { atLine, RowIds } from "./reading.ts";

/** In the projector's metadata, a first line with a tab is a header: the ids are one column, and types may be another. */
export async function readIdList(
  chunks: Chunks,
  name: string,
  rows: number,
): Promise<{ ids: IdTable; types: NodeTypes | null }> {
  const [head, all] = await peek(chunks, 6);
  if (startsWith(head, 0x93, "NUMPY")) {
    throw new NodevecError(`${name}: ids are read from text. Write them with numpy.savetxt(path, ids, fmt="%s").`);
  }
  const ids = new RowIds(atLine(name));
  let columns: { id: number; type: number } | undefined;
  await eachLine(all, name, (row) => {
    const cells = row.text(0).split("\t");
    const isHeader = !columns && cells.length > 1;
    columns ??= { id: Math.max(cells.findIndex(isIdName), 0), type: isHeader ? cells.indexOf("type") : -1 };
    if (isHeader) return;
    if (!cells[columns.id]) throw row.fault("this row has no id. Add one.");
    ids.add(cells[columns.id], row.line, columns.type < 0 ? undefined : (cells[columns.type] ?? ""));
  });
  const { table, types } = ids;
  // A lone "id" at the top may be an id or a header: the number of rows tells.
  const isHeaded = !types && table.size === rows + 1 && isIdName(table.at(0));
  return { ids: isHeaded ? IdTable.from(table.toArray().slice(1)) : table, types };
}

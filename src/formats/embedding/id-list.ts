// The ids of a bare matrix, one a line.
import { NodevecError } from "../../base/errors.ts";
import { type Chunks, peek, startsWith } from "../bytes.ts";
import { isIdName } from "./columns.ts";
import { atLine, eachLine, RowIds } from "./reading.ts";

/** In the projector's metadata, a first line with a tab is a header: the ids are one column, and types may be another. */
export async function readIdList(chunks: Chunks, name: string, rows: number): Promise<RowIds> {
  const [head, all] = await peek(chunks, 6);
  if (startsWith(head, "\x93NUMPY")) {
    throw new NodevecError(`${name}: ids are read from text. Write them with numpy.savetxt(path, ids, fmt="%s").`);
  }
  const where = atLine(name);
  const lines: [text: string, line: number][] = [];
  await eachLine(all, name, (row) => lines.push([row.text(0), row.line]));
  const first = lines[0]?.[0].split("\t") ?? [];
  const header = lines.length === rows + 1 && (first.length > 1 || isIdName(first[0])) ? first : undefined;
  const idColumn = Math.max(header?.findIndex(isIdName) ?? 0, 0);
  const typeColumn = header?.indexOf("type") ?? -1;
  const ids = new RowIds(where);
  for (const [text, line] of header ? lines.slice(1) : lines) {
    const cells = header ? text.split("\t") : [text];
    if (!cells[idColumn]) throw new NodevecError(`${where(line)}: this row has no id. Add one.`);
    ids.add(cells[idColumn], line, typeColumn < 0 ? undefined : (cells[typeColumn] ?? ""));
  }
  return ids;
}

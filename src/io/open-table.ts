// Opens a table in any format: delimited text, a workbook, JSON or Parquet.
import { NodevecError } from "../core/errors.ts";
import type { Chunks } from "./bytes.ts";
import type { Detected } from "./graph/detect.ts";
import { formats } from "./graph/formats.ts";
import { Table, type TableRules, type TableSettings } from "./table/table.ts";
import type { TableFile } from "./table-text.ts";
import { faultAt } from "./text.ts";

/** Runs `read` on the table in a file. `rules` tell its header from its data, unless the format names the columns. */
export async function withTable<Result>(
  { format, chunks }: Detected,
  file: TableFile & TableSettings,
  rules: TableRules,
  read: (table: Table) => Promise<Result>,
): Promise<Result> {
  const { name, delimiter, skipRows } = file;
  const convert = await formats[format].table?.();
  if (!convert) return read(await Table.open(chunks, { ...rules, name, delimiter, skipRows }));
  const { text, hasAddedHeader } = await convert(chunks, file);
  const converted = { ...rules, name, delimiter: "tab" };
  if (!hasAddedHeader) return read(await Table.open(text, { ...converted, skipRows }));
  let ofConverter: unknown;
  async function* watched(): Chunks {
    try {
      yield* text;
    } catch (error) {
      ofConverter = error;
      throw error;
    }
  }
  try {
    return await read(await Table.open(watched(), { ...converted, header: true, judge: () => "certain" }));
  } catch (error) {
    if (error === ofConverter || !(error instanceof NodevecError) || !error.place?.line) throw error;
    // The added header has moved every line down by one.
    throw faultAt(name, error.place.line - 1, error.reason, [...error.cures]);
  }
}

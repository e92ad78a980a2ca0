// A sheet of an Excel workbook as a table.
import { NodevecError } from "../../core/errors.ts";
import { listed, quote } from "../../core/words.ts";
import { type Chunks, wholeOf } from "../bytes.ts";
import { findColumn } from "../table/names.ts";
import { type TableFile, type TableText, tabSeparated } from "../table-text.ts";
import { faultAt } from "../text.ts";
import { MAX_BYTES, tooLarge, unpackWorkbook } from "./workbook-archive.ts";
import { type Sheet, sheetsOf, UNCOMPUTED } from "./workbook-sheets.ts";

function chooseSheet(sheets: Sheet[], { name, sheet: wanted, sheetNames, onNote }: TableFile): Sheet {
  const filled = sheets.filter(({ data }) => data.length > 0);
  const fitting = filled.length > 1 ? filled.filter(({ sheet }) => sheetNames?.test(sheet)) : filled;
  const all = sheets.map(({ sheet }) => sheet);
  const given = wanted === undefined ? undefined : sheets[findColumn(all, wanted)];
  if (given) return given;
  if (filled.length === 0) throw faultAt(name, 0, "its sheets are empty. Check the file.");
  if (wanted === undefined && fitting.length === 1) {
    if (filled.length > 1) onNote?.(`read the sheet ${quote(fitting[0].sheet)}`);
    return fitting[0];
  }
  const names = filled.map(({ sheet }) => sheet);
  const cause = wanted === undefined ? "several sheets have rows:" : `it has no sheet ${quote(wanted)}, only`;
  const cures = names.slice(0, 5).map((sheet) => ({ options: { sheet }, effect: "read that one" }));
  throw faultAt(name, 0, `${cause} ${listed(names)}.`, cures);
}

export async function workbookTable(chunks: Chunks, file: TableFile): Promise<TableText> {
  const { name } = file;
  const archive = await wholeOf(chunks, MAX_BYTES, () => tooLarge(name, "it is larger than 300 MB"));
  let sheets: Sheet[];
  try {
    sheets = await sheetsOf(unpackWorkbook(archive, name));
  } catch (error) {
    if (error instanceof NodevecError) throw error;
    throw faultAt(
      name,
      0,
      `this workbook is damaged or cut short: ${quote(`${(error as Error).message}`)}. Save it again.`,
    );
  }
  file.signal?.throwIfAborted();
  const { data } = chooseSheet(sheets, file);
  const row = data.findIndex((cells) => cells.includes(UNCOMPUTED));
  if (row >= 0) throw faultAt(name, row + 1, "a formula has no value yet. Open the workbook in Excel, and save it.");
  return { text: tabSeparated([data]) };
}

// The zip archive of a workbook. The library holds every cell, so the size is checked before it runs.
import { Unzip, UnzipInflate, unzipSync } from "fflate";
import type { NodevecError } from "../../core/errors.ts";
import { faultAt } from "../text.ts";

/** Bytes, packed or not. Excel's full 1,048,576 rows of six columns fit, and so does the text in one string. */
export const MAX_BYTES = 300_000_000;
/** Rows × columns up to the last value of each sheet: the library fills in the empty cells. */
const MAX_CELLS = 30_000_000;
/** Deflate expands at most a thousandfold, so one step yields 16 MB at most. */
const PACKED_STEP = 1 << 14;
/** A row's number, or the address of a cell. One that closes at once has only a style. */
const ADDRESS = /<(?:\w+:)?(?:c|row)\s[^<>]*?\br\s*=\s*["']([A-Z]*)(\d+)[^<>]*?(\/?)>/g;
/** Characters kept from one piece to the next, so that no tag is cut. */
const OVERLAP = 500;

export function tooLarge(name: string, what: string): NodevecError {
  return faultAt(name, 0, `${what}, the limit for a workbook. Save the sheet as CSV.`);
}

function isRead(path: string): boolean {
  return /\.xml(\.rels)?$/.test(path);
}

/** Unpacks the archive once without keeping it, since the sizes that it declares may be false. */
function checkSize(archive: Uint8Array, name: string): void {
  const declared = new Map<string, number>();
  unzipSync(archive, { filter: (file) => !declared.set(file.name, file.originalSize) });
  if (!declared.has("xl/workbook.xml")) {
    throw faultAt(name, 0, "this is a zip archive or an Office file, but no .xlsx workbook. Save it as .xlsx or CSV.");
  }
  const total = [...declared].reduce((sum, [path, size]) => sum + (isRead(path) ? size : 0), 0);
  if (total > MAX_BYTES) throw tooLarge(name, "it unpacks to more than 300 MB");
  let cells = 0;
  const unzip = new Unzip((file) => {
    if (!isRead(file.name)) return;
    const decoder = new TextDecoder();
    let [left, rows, columns, lastRow, tail] = [declared.get(file.name) ?? 0, 0, 0, 0, ""];
    declared.delete(file.name);
    file.ondata = (error, data) => {
      if (error) throw error;
      left -= data.length;
      if (left < 0) throw new Error("a part is larger than it declares");
      const text = tail + decoder.decode(data, { stream: true });
      const span = (): number => Math.max(rows * columns, lastRow);
      cells -= span();
      for (const [, letters, row, isEmpty] of text.matchAll(ADDRESS)) {
        lastRow = Math.max(lastRow, Number(row));
        if (letters && !isEmpty)
          [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnNumber(letters))];
      }
      cells += span();
      if (cells > MAX_CELLS) throw tooLarge(name, "its sheets span more than 30 million cells");
      tail = text.slice(-OVERLAP);
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < archive.length; at += PACKED_STEP) {
    unzip.push(archive.subarray(at, at + PACKED_STEP), at + PACKED_STEP >= archive.length);
  }
}

function columnNumber(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = 26 * number + letters.charCodeAt(at) - 64;
  return number;
}

/** The XML files in the archive, by their paths. */
export function unpackWorkbook(archive: Uint8Array, name: string): Record<string, Uint8Array> {
  checkSize(archive, name);
  return unzipSync(archive, { filter: (file) => isRead(file.name) });
}

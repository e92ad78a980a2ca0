// A table of results into the bytes of a format.
import { NodevecError } from "../../core/errors.ts";
import { csvCell, guardNote, needsGuard, tsvCell } from "../cells.ts";
import { extensionOf } from "../text.ts";
import { type Columns, inBatches, type Row, type Rows } from "./columns.ts";
import { spellNumber } from "./spell-number.ts";

type Encoder = (columns: Columns, rows: Rows, onNote?: (text: string) => void) => AsyncIterable<string | Uint8Array>;

/** Some hundreds of kilobytes of text, which one system call writes. */
const CHUNK_CELLS = 1 << 13;
/** Extensions that promise another format. Excel would open TSV named .xls, and run the ids that look like formulas. */
const FOREIGN = /^(xls[xmb]?|ods|feather|arrow|npy|npz|pkl|safetensors|zip|bz2|xz|zst)$/;

async function* lines(columns: Columns, rows: Rows, spell: (row: Row) => string): AsyncGenerator<string> {
  for await (const batch of inBatches(rows, Math.ceil(CHUNK_CELLS / Object.keys(columns).length))) {
    yield `${batch.map(spell).join("\n")}\n`;
  }
}

async function* delimited(
  columns: Columns,
  rows: Rows,
  delimiter: string,
  spellText: (text: string) => string,
): AsyncGenerator<string> {
  const spell = (row: Row): string =>
    row
      .map((cell) => (typeof cell === "string" ? spellText(cell) : cell === null ? "" : spellNumber(cell)))
      .join(delimiter);
  yield `${spell(Object.keys(columns))}\n`;
  yield* lines(columns, rows, spell);
}

function jsonObject(columns: Columns): (row: Row) => string {
  const keys = Object.keys(columns).map((name) => `${JSON.stringify(name)}:`);
  return (row) =>
    `{${row.map((cell, column) => keys[column] + (Number.isFinite(cell) ? spellNumber(cell as number) : JSON.stringify(cell))).join(",")}}`;
}

const encoders = {
  tsv: (columns, rows) => delimited(columns, rows, "\t", tsvCell),
  async *csv(columns, rows, onNote) {
    let guarded = 0;
    yield* delimited(columns, rows, ",", (text) => {
      if (needsGuard(text)) guarded++;
      return csvCell(text);
    });
    if (guarded > 0) onNote?.(guardNote(guarded, "cell"));
  },
  jsonl: (columns, rows) => lines(columns, rows, jsonObject(columns)),
  async *json(columns, rows) {
    const spell = jsonObject(columns);
    let count = 0;
    yield "[\n";
    yield* lines(columns, rows, (row) => (count++ === 0 ? " " : ",") + spell(row));
    yield "]\n";
  },
  async *parquet(columns, rows) {
    yield* (await import("./parquet.ts")).encodeParquet(columns, rows);
  },
} satisfies Record<string, Encoder>;

export type TableFormat = keyof typeof encoders;
const SYNONYMS = new Map([
  ["ndjson", "jsonl"],
  ["pq", "parquet"],
]);

/** The format that a file's name asks for: TSV, unless it names another. It fails if we do not write that one. */
export function tableFormatOf(name: string): TableFormat {
  const extension = extensionOf(name);
  if (FOREIGN.test(extension)) {
    const others = "Use .csv for a spreadsheet, or .tsv, .jsonl or .parquet.";
    throw new NodevecError(`Cannot write a table as .${extension}. ${others}`);
  }
  const format = SYNONYMS.get(extension) ?? extension;
  return Object.hasOwn(encoders, format) ? (format as TableFormat) : "tsv";
}

/** The content of a table named `name`, made as it is consumed. */
export function encodeTable(name: string, ...table: Parameters<Encoder>): ReturnType<Encoder> {
  const encode: Encoder = encoders[tableFormatOf(name)];
  return encode(...table);
}

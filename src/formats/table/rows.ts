import { type Chunks, concatenate, utf8Of } from "../bytes.ts";

export interface TextRow {
  /** Where the row starts in its file, from 1. */
  line: number;
  cells: string[];
}

export interface TableOptions {
  /** The file's name, for messages. */
  name: string;
  /** One character, or "tab" or "space". Default: told from the first rows. */
  delimiter?: string;
  encoding?: string;
}

/** The rows of a delimited table, in batches, header included. Empty rows, comments and a title are left out. */
export async function* tableRows(chunks: Chunks, { delimiter, encoding }: TableOptions): AsyncIterable<TextRow[]> {
  const parts: Uint8Array[] = [];
  for await (const chunk of utf8Of(chunks, encoding)) parts.push(chunk);
  const text = new TextDecoder().decode(concatenate(parts));
  const separator = delimiter ?? (text.includes("\t") ? "\t" : text.includes(",") ? "," : /\s+/);
  yield text
    .split(/\r\n?|\n/)
    .flatMap((row, i) => (/^\s*([#%]|$)/.test(row) ? [] : [{ line: i + 1, cells: row.trim().split(separator) }]));
}

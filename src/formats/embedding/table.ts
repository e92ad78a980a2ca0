// CSV and TSV: a header, then an id, a type if the nodes have one, and a column for each dimension.
import type { Embedding } from "../../embedding/embedding.ts";
import type { RunOptions } from "../../jobs/run.ts";
import { csvCell, guardNote, needsGuard, tsvCell } from "../cells.ts";
import { type Content, textRows } from "./writing.ts";

function rows(embedding: Embedding, run: RunOptions, separator: string, cell: (text: string) => string): Content {
  const { idTable, types, dimensions } = embedding;
  const names = ["id", ...(types ? ["type"] : []), ...Array.from({ length: dimensions }, (_, index) => `d${index}`)];
  const prefix = (row: number): string =>
    cell(idTable.at(row)) + separator + (types ? cell(types.names[types.of[row]]) + separator : "");
  return textRows(embedding, run, { header: `${names.join(separator)}\n`, prefix, separator, suffix: "\n" });
}

function* csv(embedding: Embedding, run: RunOptions): Content {
  let guarded = 0;
  yield* rows(embedding, run, ",", (text) => {
    if (needsGuard(text)) guarded++;
    return csvCell(text);
  });
  if (guarded > 0) run.onNote?.(guardNote(guarded, embedding.types?.names.some(needsGuard) ? "cell" : "id"));
}

export function writeCsv(embedding: Embedding, run: RunOptions): Content[] {
  return [csv(embedding, run)];
}

export function writeTsv(embedding: Embedding, run: RunOptions): Content[] {
  return [rows(embedding, run, "\t", tsvCell)];
}

// CSV and TSV: a header, then an id, a type if the nodes have one, and a column for each dimension.

import type { RunOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { csvCell, guardNote, needsGuard, tsvCell } from "../cells.ts";
import { type Content, textRows } from "./writing.ts";

function rows(
  embedding: Embedding,
  run: RunOptions,
  separator: string,
  cell: (text: string) => string,
): Promise<Content> {
  const { idTable, types, dimensions } = embedding;
  const names = ["id", ...(types ? ["type"] : []), ...Array.from({ length: dimensions }, (_, index) => `d${index}`)];
  const prefix = (row: number): string =>
    cell(idTable.at(row)) + separator + (types ? cell(types.names[types.of[row]]) + separator : "");
  return textRows(embedding, run, { header: `${names.join(separator)}\n`, prefix, separator, suffix: "\n" });
}

export async function writeCsv(embedding: Embedding, run: RunOptions): Promise<Content[]> {
  let guarded = 0;
  const content = await rows(embedding, run, ",", (text) => {
    if (needsGuard(text)) guarded++;
    return csvCell(text);
  });
  function* thenNote(): Content {
    yield* content;
    if (guarded > 0) run.onNote?.(guardNote(guarded, embedding.types?.names.some(needsGuard) ? "cell" : "id"));
  }
  return [thenNote()];
}

export async function writeTsv(embedding: Embedding, run: RunOptions): Promise<Content[]> {
  return [await rows(embedding, run, "\t", tsvCell)];
}

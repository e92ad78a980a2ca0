import { readFile } from "node:fs/promises";
import { Embedding } from "../embedding/embedding.ts";
import type { IdTable } from "../graph/ids.ts";
import type { RunOptions } from "../jobs/run.ts";
import { checkWritable, writeAtomically } from "./output.ts";

export type EmbeddingFileOptions = RunOptions & { format?: string };

export async function readEmbedding(path: string, _options: EmbeddingFileOptions = {}): Promise<Embedding> {
  const [, ...lines] = (await readFile(path, "utf8")).trim().split("\n");
  const rows = lines.map((line) => line.trim().split(" "));
  const vectors = Float32Array.from(rows.flatMap((row) => row.slice(1).map(Number)));
  return new Embedding({ ids: rows.map((row) => row[0]), vectors, dimensions: rows[0].length - 1 });
}

export async function writeEmbedding(
  embedding: Embedding,
  path: string,
  options: EmbeddingFileOptions = {},
): Promise<void> {
  function* lines(): Generator<string> {
    yield `${embedding.size} ${embedding.dimensions}\n`;
    for (const [index, id] of embedding.ids.entries()) yield `${id} ${embedding.row(index).join(" ")}\n`;
  }
  await writeAtomically(path, lines(), options);
}

/** Fails now if an embedding with these ids could not be written to `path`. */
export async function checkEmbeddingOutput(
  path: string,
  _ids?: IdTable,
  _options: EmbeddingFileOptions = {},
): Promise<void> {
  await checkWritable(path);
}

import { mkdir, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import type { NodeTypes } from "../core/graph/csr.ts";
import type { IdTable } from "../core/graph/ids.ts";
import { checkIds, chooseFormat, type EncodeOptions, encodeEmbedding } from "../io/embedding/encode.ts";
import { type EmbeddingFormat, formats, idsPathFor } from "../io/embedding/formats.ts";
import type { EmbeddingSource, ReadEmbeddingOptions } from "../io/embedding/parse.ts";
import { inputName, inputOf, openBytes } from "./input.ts";
import { checkWritable, isStdout, type WriteOptions, writeTogether } from "./output.ts";
import { kindAt } from "./paths.ts";

export interface ReadEmbeddingFileOptions extends ReadEmbeddingOptions {
  /** For a matrix without ids: the path of its list of ids. Default: NAME.ids.txt beside it. */
  ids?: string;
}

/** The vectors in `path`, if it is a folder of the projector. */
export async function projectorFile(path: string): Promise<string | undefined> {
  const tensors = join(path, "tensors.tsv");
  return (await kindAt(tensors)) && tensors;
}

/** The file at `path`, with the list of ids beside it. */
export function sourceAt(path: string, { signal, ids }: ReadEmbeddingFileOptions): EmbeddingSource {
  const idsPath = ids ?? idsPathFor(path);
  return {
    ...inputOf(path),
    chunks: openBytes(path, signal),
    idList: async () =>
      ids !== undefined || (path !== "-" && (await kindAt(idsPath)))
        ? { name: inputName(idsPath), chunks: openBytes(idsPath, signal) }
        : undefined,
    isListGiven: ids !== undefined,
  };
}

/** Reads an embedding in any format, gzipped or not. "-" is stdin; a folder is the projector's, or holds Parquet parts. */
export async function readEmbedding(path: string, options: ReadEmbeddingFileOptions = {}): Promise<Embedding> {
  const tensors = await projectorFile(path);
  if (tensors) return readEmbedding(tensors, { format: "projector", ...options });
  return (await import("../io/embedding/parse.ts")).embeddingFrom(sourceAt(path, options), options);
}

async function checkDestination(path: string, name: EmbeddingFormat): Promise<void> {
  const { title, files, isBinary } = formats[name];
  const kind = isStdout(path) ? "other" : await kindAt(path);
  if (files && (kind === "other" || path.startsWith("/dev/fd/"))) {
    throw new NodevecError(
      `Writing ${title} takes several files. Give -o the name of a ${isBinary ? "file" : "folder"}.`,
    );
  }
  if (isBinary && isStdout(path) && process.stdout.isTTY) {
    throw new NodevecError(`Will not write ${title} to a terminal. Pass -o, or redirect the output.`);
  }
  if (name === "projector" && (kind === "file" || /\.(tsv|gz)$/i.test(path))) {
    throw new NodevecError(`${path} names a file, but the projector's files go in a folder. Give the name of one.`);
  }
  const isNewFolder = name === "projector" && !kind;
  for (const file of isNewFolder ? [path.replace(/\/+$/, "")] : (files?.(path) ?? [path])) await checkWritable(file);
}

/** Fails now if an embedding with these ids could not be written to `path`. It changes nothing. */
export async function checkEmbeddingOutput(
  path: string,
  ids?: IdTable,
  options: EncodeOptions & { types?: NodeTypes | null } = {},
): Promise<void> {
  const format = chooseFormat(path, options);
  await checkDestination(path, format);
  if (!ids) return;
  checkIds(formats[format], ids, options.types ?? null, options.type);
  // Loads the writer while this thread waits for training. A failure will show again when it is needed.
  const nothing = new Embedding({ ids: [], vectors: new Float32Array(0), dimensions: 1 });
  encodeEmbedding(nothing, path, { format }).catch(() => {});
}

/** Writes an embedding in the format that the extension names. "-" is stdout; ".gz" compresses. */
export async function writeEmbedding(
  embedding: Embedding,
  path: string,
  options: EncodeOptions & Pick<WriteOptions, "durable"> = {},
): Promise<void> {
  const format = chooseFormat(path, options);
  await checkDestination(path, format);
  const files = await encodeEmbedding(embedding, path, options);
  const isNewFolder = format === "projector" && !(await kindAt(path));
  if (isNewFolder) await mkdir(path);
  try {
    await writeTogether(
      files.map(({ name, chunks }) => [name, chunks] as const),
      options,
    );
  } catch (error) {
    if (isNewFolder) await rmdir(path);
    throw error;
  }
  if (files.length > 1) options.onNote?.(`Wrote ${files.map(({ name }) => name).join(", ")}.`);
}

// The bytes of any format into an embedding.

import type { RunOptions } from "../../compute/worker/run.ts";
import { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { type ByteSource, binaryText, bytesOf, type Chunks, peek, usingBytes, utf8Of } from "../bytes.ts";
import { FOREIGN_BYTES, isWorkbook } from "../foreign.ts";
import { extensionOf } from "../text.ts";
import { detectBinary, detectText, HEAD_BYTES } from "./detect.ts";
import { type EmbeddingFormat, formats, idsPathFor, readOptions } from "./formats.ts";
import type { Parsed, ReadContext, Reader } from "./reading.ts";

export interface ReadEmbeddingOptions extends RunOptions {
  /** Default: told by the content and the name. */
  format?: EmbeddingFormat;
  /** Of a text file. Default: UTF-8, or UTF-16 if the file is marked so. */
  encoding?: string;
  /** Of an Excel workbook, by name or by number from 1. */
  sheet?: string;
  /** For a matrix without ids: the ids are "0", "1" and so on. */
  numberRows?: boolean;
  /** False leaves out a model's training state, which is larger than its vectors. Default: true. */
  keepModel?: boolean;
}

export interface ParseEmbeddingOptions extends ReadEmbeddingOptions {
  /** The file's name, for messages and as a hint of its format. */
  name?: string;
  /** For a matrix without ids: the content of its list of ids, one a line. */
  ids?: ByteSource;
}

/** An embedding's bytes, and its list of ids in case it needs one. */
export interface EmbeddingSource extends Pick<ReadContext, "name" | "parts"> {
  chunks: ByteSource;
  idList(): Promise<{ name: string; chunks: Chunks } | undefined>;
  /** The user has supplied the list, so it must not go unused. */
  isListGiven: boolean;
}

/** The format, and the bytes that its reader takes: UTF-8 for text. */
export async function openVectors(
  chunks: Chunks,
  name: string,
  options: ReadEmbeddingOptions,
): Promise<[Reader, Chunks]> {
  let [head, all] = await peek(chunks, HEAD_BYTES);
  if (head.length === 0) throw new NodevecError(`${name}: the file is empty.`);
  if (isWorkbook(binaryText(head.subarray(0, FOREIGN_BYTES)), extensionOf(name))) {
    const { workbookTable } = await import("../converters/workbook.ts");
    const onNote = (note: string): void => options.onNote?.(`${name}: ${note}`);
    const { text } = await workbookTable(all, { ...options, name, onNote, sheetNames: /vector|embedding/i });
    return openVectors(text, name, { format: "tsv" });
  }
  let format = options.format ?? detectBinary(head, name);
  if (!format || !formats[format].isBinary) [head, all] = await peek(utf8Of(all, options.encoding), HEAD_BYTES);
  format ??= detectText(head, name);
  return [(await formats[format].reader?.()) as Reader, all];
}

/** The ids of a matrix's `rows`, if its source has a list of them. */
export async function listedIds(
  source: EmbeddingSource,
  rows: number,
  encoding?: string,
): Promise<{ ids: IdTable; types?: NodeTypes | null } | undefined> {
  const list = await source.idList();
  if (!list) return undefined;
  const { readIdList } = await import("./id-list.ts");
  const listed = await readIdList(utf8Of(list.chunks, encoding), list.name, rows);
  if (listed.ids.size === rows) return listed;
  const counts = `${list.name} lists ${counted(listed.ids.size, "id")}, but ${source.name} has ${counted(rows, "row")}`;
  throw new NodevecError(`${counts}. Check that they belong together.`);
}

async function withIds(parsed: Parsed, source: EmbeddingSource, options: ReadEmbeddingOptions): Promise<Embedding> {
  const { name } = source;
  const rows = parsed.vectors.length / parsed.dimensions;
  if (parsed.ids && (options.numberRows || source.isListGiven)) {
    throw new NodevecError(
      `${name} has ids of its own. Leave out ${named(options.numberRows ? "numberRows" : "ids")}.`,
    );
  }
  if (parsed.ids) return new Embedding({ ...parsed, ids: parsed.ids });
  if (options.numberRows) return new Embedding({ ...parsed, ids: IdTable.numbered(rows) });
  const listed = await listedIds(source, rows, options.encoding);
  if (listed) return new Embedding({ ...parsed, ...listed });
  const advice = `List them, one a line, in ${idsPathFor(name)}, or convert the file with ${named("ids")} or ${named("numberRows")}.`;
  throw new NodevecError(`${name}: the rows hold only numbers, and no ids. ${advice}`);
}

export async function embeddingFrom(source: EmbeddingSource, options: ReadEmbeddingOptions): Promise<Embedding> {
  const { format, encoding, sheet, numberRows } = options;
  resolveOptions(readOptions, { inputFormat: format, encoding, sheet, numberRows }, "nodevec");
  if (numberRows && source.isListGiven)
    throw new NodevecError(`Pass ${named("ids")} or ${named("numberRows")}, not both.`);
  return usingBytes(source.chunks, source.name, options.signal, async (chunks) => {
    const [read, all] = await openVectors(chunks, source.name, options);
    return withIds(await read(all, { ...options, ...source }), source, options);
  });
}

/** The content of a file, with the list of ids that `options` give. */
export function sourceOf(content: ByteSource, options: ParseEmbeddingOptions, fallbackName: string): EmbeddingSource {
  const { signal, ids, name = (content as { name?: string }).name ?? fallbackName } = options;
  const idList: EmbeddingSource["idList"] = async () =>
    ids === undefined ? undefined : { name: "ids", chunks: bytesOf(ids, "ids", signal) };
  return { name, chunks: content, idList, isListGiven: ids !== undefined };
}

/** Reads an embedding from the content of a file, gzipped or not: text, bytes, a Blob or a stream. */
export function parseEmbedding(content: ByteSource, options: ParseEmbeddingOptions = {}): Promise<Embedding> {
  return embeddingFrom(sourceOf(content, options, "embedding"), options);
}

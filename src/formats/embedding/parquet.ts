// Parquet: a column of ids and a column that holds a list of floats in each row.
import type { AsyncBuffer, FileMetaData } from "hyparquet";
import type { SchemaElement } from "hyparquet-writer";
import { NodevecError } from "../../base/errors.ts";
import type { Embedding } from "../../embedding/embedding.ts";
import type { RunOptions } from "../../jobs/run.ts";
import { type Chunks, startsWith } from "../bytes.ts";
import { atRow, noRows, type Parsed, type ReadContext } from "./reading.ts";
import { RecordRows } from "./records.ts";
import { type Content, rowBlocks, type Writer } from "./writing.ts";

type Library = typeof import("hyparquet-writer");

/** A row group is encoded in one go, so this bounds both the memory used and the wait of the event loop. */
const GROUP_NUMBERS = 1 << 18;

function schemaOf(textColumns: string[]): SchemaElement[] {
  const repetition_type = "REQUIRED";
  return [
    { name: "root", num_children: textColumns.length + 1 },
    ...textColumns.map(
      (name): SchemaElement => ({ name, type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type }),
    ),
    { name: "vector", converted_type: "LIST", repetition_type, num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", type: "FLOAT", repetition_type },
  ];
}

function listOf(row: Float32Array): number[] {
  // Several times faster than Array.from, which goes through an iterator.
  const list = new Array<number>(row.length);
  for (let index = 0; index < row.length; index++) list[index] = row[index];
  return list;
}

function* content({ ByteWriter, ParquetWriter }: Library, embedding: Embedding, run: RunOptions): Content {
  const { idTable, types } = embedding;
  const writer = new ByteWriter();
  const drain = (): Uint8Array => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  const schema = schemaOf(types ? ["id", "type"] : ["id"]);
  // Floats do not compress, and trying takes longer than the rest.
  const file = new ParquetWriter({ writer, schema, codec: "UNCOMPRESSED", statistics: false });
  for (const [start, end] of rowBlocks(embedding, run, GROUP_NUMBERS)) {
    const rows = Array.from({ length: end - start }, (_, offset) => start + offset);
    file.write({
      columnData: [
        { name: "id", data: rows.map((row) => idTable.at(row)), encoding: "PLAIN" },
        ...(types ? [{ name: "type", data: rows.map((row) => types.names[types.of[row]]) }] : []),
        { name: "vector", data: rows.map((row) => listOf(embedding.row(row))), encoding: "PLAIN", offsetIndex: false },
      ],
      rowGroupSize: rows.length,
    });
    yield drain();
  }
  file.finish();
  yield drain();
}

export async function loadWriter(): Promise<Writer> {
  const library = await import("hyparquet-writer");
  return (embedding, run) => [content(library, embedding, run)];
}

/** Parquet is read from its end. A plain file allows that; a stream or a gzipped file must be held whole. */
async function openAnywhere(chunks: Chunks, { randomAccess }: ReadContext): Promise<AsyncBuffer> {
  const file = await randomAccess?.();
  if (file && startsWith(new Uint8Array(await file.slice(0, 4)), "PAR1")) return file;
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(chunk as BlobPart);
  const blob = new Blob(parts);
  return { byteLength: blob.size, slice: (start, end) => blob.slice(start, end).arrayBuffer() };
}

function needsCompressors({ row_groups: groups }: FileMetaData): boolean {
  return groups.some(({ columns }) =>
    columns.some((own) => !/^(UNCOMPRESSED|SNAPPY)$/.test(`${own.meta_data?.codec}`)),
  );
}

async function readGroups(file: AsyncBuffer, context: ReadContext): Promise<Parsed> {
  const { parquetMetadataAsync, parquetReadObjects } = await import("hyparquet");
  const metadata = await parquetMetadataAsync(file);
  const compressors = needsCompressors(metadata) ? (await import("hyparquet-compressors")).compressors : undefined;
  const where = atRow(context.name);
  const total = Number(metadata.num_rows);
  let rows: RecordRows | undefined;
  let row = 0;
  for (const group of metadata.row_groups) {
    context.signal?.throwIfAborted();
    const range = { rowStart: row, rowEnd: row + Number(group.num_rows) };
    for (const record of await parquetReadObjects({ file, metadata, compressors, ...range })) {
      rows ??= new RecordRows(record, 1, where, context, total);
      rows.add(record, ++row);
    }
  }
  if (row !== total) throw new Error(`it has ${row} of its ${total} rows`);
  if (!rows) throw noRows(context.name);
  return rows.finish();
}

export async function read(chunks: Chunks, context: ReadContext): Promise<Parsed> {
  const file = await openAnywhere(chunks, context);
  try {
    return await readGroups(file, context);
  } catch (error) {
    if (error instanceof NodevecError || context.signal?.aborted) throw error;
    const cause = (error as Error).message.replace(/\s+/g, " ").slice(0, 100);
    throw new NodevecError(`${context.name}: this Parquet file is damaged or cut short (${cause}). Get it again.`);
  }
}

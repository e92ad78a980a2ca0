import type { SchemaElement } from "hyparquet-writer";
import type { writeColumn } from "hyparquet-writer/src/column.js";
import type { RunOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import type { Chunks } from "../bytes.ts";
import { atRow, noRows, type Parsed, type ReadContext } from "./reading.ts";
import { RecordRows } from "./records.ts";
import { type Content, rowBlocks } from "./writing.ts";

type PageData = Parameters<typeof writeColumn>[0]["pageData"];

/** A row group is encoded in one go, so this bounds both the memory used and the wait of the event loop. */
const GROUP_NUMBERS = 1 << 20;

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

/** The vectors of a row group, as the library's own encoder takes them. Going through arrays is ten times slower. */
function vectorPages(values: Float32Array, dimensions: number): PageData {
  const definitionLevels = new Uint8Array(values.length).fill(1);
  const repetitionLevels = definitionLevels.slice();
  for (let at = 0; at < values.length; at += dimensions) repetitionLevels[at] = 0;
  return { values, definitionLevels, repetitionLevels, maxDefinitionLevel: 1 } as unknown as PageData;
}

export async function write(embedding: Embedding, run: RunOptions): Promise<Content[]> {
  const { ByteWriter, ParquetWriter } = await import("hyparquet-writer");
  const { writeColumn } = await import("hyparquet-writer/src/column.js");
  const { idTable, types, vectors, dimensions } = embedding;
  const writer = new ByteWriter();
  const schema = schemaOf(types ? ["id", "type"] : ["id"]);
  // Floats do not compress, and trying takes longer than the rest.
  const file = new ParquetWriter({ writer, schema, codec: "UNCOMPRESSED", statistics: false });
  const column = {
    ...({ codec: "UNCOMPRESSED", encoding: "PLAIN", compressors: {}, stats: false, pageSize: 0 } as const),
    ...{
      columnName: "vector.list.element",
      element: schema[schema.length - 1],
      columnIndex: false,
      offsetIndex: false,
    },
    schemaPath: [schema[0], ...schema.slice(-3)],
  };

  function writeGroup(start: number, end: number): void {
    const rows = Array.from({ length: end - start }, (_, offset) => start + offset);
    const ids = { name: "id", data: rows.map((row) => idTable.at(row)) };
    const columnData = types ? [ids, { name: "type", data: rows.map((row) => types.names[types.of[row]]) }] : [ids];
    file.write({ columnData, rowGroupSize: rows.length });
    const pageData = vectorPages(vectors.subarray(start * dimensions, end * dimensions), dimensions);
    const { chunk } = writeColumn({ writer, column, pageData });
    const group = file.row_groups[file.row_groups.length - 1];
    group.columns.push(chunk);
    group.total_byte_size += chunk.meta_data?.total_uncompressed_size ?? 0n;
    group.total_compressed_size = group.total_byte_size;
  }

  function* content(): Content {
    for (const [start, end] of rowBlocks(embedding, run, GROUP_NUMBERS)) {
      writeGroup(start, end);
      yield writer.getBytes().slice();
      writer.index = 0;
    }
    file.finish();
    yield writer.getBytes();
  }
  return [content()];
}

export async function read(chunks: Chunks, context: ReadContext): Promise<Parsed> {
  const table = await (await import("../converters/parquet.ts")).ParquetTable.open(chunks, context);
  const where = atRow(context.name);
  let rows: RecordRows | undefined;
  let row = 0;
  for await (const records of table.records()) {
    for (const record of records) {
      rows ??= new RecordRows(record, 1, where, context, table.rowCount);
      rows.add(record, ++row);
    }
  }
  if (!rows) throw noRows(context.name);
  return rows.finish();
}

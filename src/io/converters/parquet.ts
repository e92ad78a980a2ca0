// A Parquet table: one file, or the parts that Spark and Arrow write to a folder. A file's index is at its end.
import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetReadObjects,
  parquetSchema,
} from "hyparquet";
import { listed, quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { type ParquetPart, type TableFile, type TableText, tabSeparated } from "../table-text.ts";
import { faultAt } from "../text.ts";
import { exactValues } from "./parquet-values.ts";

export type Column = ArrayLike<unknown>;

interface OpenPart extends ParquetPart {
  names: string[];
  /** By column, for those that the library is made to leave as stored. */
  converters: Map<string, (stored: unknown) => unknown>;
  reading: { file: AsyncBuffer; metadata: FileMetaData; compressors?: Compressors };
}

/** A stream held whole, so that it can be read in any order. */
async function heldWhole(chunks: Chunks): Promise<AsyncBuffer> {
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk as BlobPart]));
  const blob = new Blob(parts);
  return { byteLength: blob.size, slice: (start, end) => blob.slice(start, end).arrayBuffer() };
}

function needsCompressors({ row_groups: groups }: FileMetaData): boolean {
  return groups.some(({ columns }) =>
    columns.some((own) => !/^(UNCOMPRESSED|SNAPPY)$/.test(`${own.meta_data?.codec}`)),
  );
}

/** Turns the library's errors into ours. */
async function checked<Result>({ name }: ParquetPart, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ").slice(0, 100);
    throw faultAt(name, 0, `this Parquet file is damaged or cut short (${cause}). Get it again.`);
  }
}

async function openPart(part: ParquetPart): Promise<OpenPart> {
  const metadata = await parquetMetadataAsync(part.file);
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (rows !== Number(metadata.num_rows)) throw new Error("rows are missing");
  const compressors = needsCompressors(metadata) ? (await import("hyparquet-compressors")).compressors : undefined;
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const names = [...new Set([...elements.map(({ name }) => name), ...Object.keys(part.partition)])];
  const reading = { file: part.file, metadata, compressors, utf8: false };
  return { ...part, names, converters: exactValues(elements), reading };
}

export class ParquetTable {
  readonly names: string[];
  readonly rowCount: number;

  private constructor(
    readonly parts: OpenPart[],
    private readonly signal?: AbortSignal,
  ) {
    this.names = parts[0].names;
    this.rowCount = parts.reduce((sum, { reading }) => sum + Number(reading.metadata.num_rows), 0);
  }

  static async open(chunks: Chunks, { name, parts, signal }: TableFile): Promise<ParquetTable> {
    const opened: OpenPart[] = [];
    for (const part of (await parts?.()) ?? [{ name, file: await heldWhole(chunks), partition: {} }]) {
      signal?.throwIfAborted();
      const { names } = opened[opened.push(await checked(part, () => openPart(part))) - 1];
      if (names.toSorted().join() === opened[0].names.toSorted().join()) continue;
      const found = `its columns are ${listed(names)}, but those of ${opened[0].name} are ${listed(opened[0].names)}`;
      throw faultAt(part.name, 0, `${found}. Name one file, or keep only one table in the folder.`);
    }
    return new ParquetTable(opened, signal);
  }

  /** The named columns of each row group. */
  async *columns(names: string[]): AsyncIterable<Column[]> {
    for (const [part, rowStart, rowEnd] of this.groups()) {
      const pieces = new Map(names.map((name) => [name, [] as Column[]]));
      yield await checked(part, async () => {
        await parquetRead({
          ...part.reading,
          columns: names.filter((name) => !Object.hasOwn(part.partition, name)),
          rowStart,
          rowEnd,
          onChunk: ({ columnName, columnData }) => pieces.get(columnName)?.push(columnData),
        });
        return names.map((name) => {
          if (Object.hasOwn(part.partition, name)) return new Array(rowEnd - rowStart).fill(part.partition[name]);
          const own = pieces.get(name) ?? [];
          const column = own.length === 1 ? own[0] : ([] as unknown[]).concat(...own.map((piece) => Array.from(piece)));
          if (column.length !== rowEnd - rowStart) throw new Error(`the column ${quote(name)} lacks rows`);
          const convert = part.converters.get(name);
          return convert ? Array.from(column, convert) : column;
        });
      });
    }
  }

  /** The first `limit` rows, a row group at a time. */
  async *records(limit: number = Infinity): AsyncIterable<Record<string, unknown>[]> {
    let left = limit;
    for (const [part, rowStart, groupEnd] of this.groups()) {
      if (left === 0) return;
      const rowEnd = Math.min(groupEnd, rowStart + left);
      left -= rowEnd - rowStart;
      yield await checked(part, async () => {
        const records = await parquetReadObjects({ ...part.reading, rowStart, rowEnd });
        if (records.length !== rowEnd - rowStart) throw new Error("rows are missing");
        for (const record of records) {
          for (const [name, convert] of part.converters) record[name] = convert(record[name]);
          Object.assign(record, part.partition);
        }
        return records;
      });
    }
  }

  private *groups(): Iterable<[part: OpenPart, rowStart: number, rowEnd: number]> {
    for (const part of this.parts) {
      let start = 0;
      for (const { num_rows: rows } of part.reading.metadata.row_groups) {
        this.signal?.throwIfAborted();
        if (rows > 0) yield [part, start, start + Number(rows)];
        start += Number(rows);
      }
    }
  }
}

/** The names as a header. pandas's index has none. */
export function headerOf({ names }: ParquetTable): string[] {
  return names.map((name) => name.replace(/^__index_level_.*/, ""));
}

export async function parquetTable(chunks: Chunks, file: TableFile): Promise<TableText> {
  const table = await ParquetTable.open(chunks, file);
  async function* rows(): AsyncIterable<unknown[][]> {
    yield [headerOf(table)];
    for await (const records of table.records()) yield records.map((record) => table.names.map((name) => record[name]));
  }
  return { text: tabSeparated(rows()), hasAddedHeader: true };
}

// Parquet: one edge a row, in columns that are chosen as for a table with a header.

import { MAX_EDGES } from "../../core/graph/builder.ts";
import type { IdTable } from "../../core/graph/ids.ts";
import { counted } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { type Column, headerOf, ParquetTable } from "../converters/parquet.ts";
import { SAMPLE_ROWS, Sample } from "../table/sample.ts";
import { Row } from "../table/scanner.ts";
import { cellOf } from "../table-text.ts";
import { type EdgeRows, edgeRowsOf } from "./edge-table/edge-rows.ts";
import type { Reading } from "./reading.ts";

function isId(value: unknown): value is string | number | bigint {
  return typeof value === "string" ? value !== "" : typeof value === "bigint" || Number.isInteger(value);
}

function nodeOf(value: string | number | bigint, ids: IdTable): number {
  return typeof value !== "string" && Number.isSafeInteger(Number(value))
    ? ids.addNumber(Number(value))
    : ids.add(String(value));
}

/** Whether the undecided columns hold in row `at` what they hold in the row above. */
function repeatsWatched({ watched }: EdgeRows, columns: Column[], at: number): boolean {
  for (const { column } of watched) if (!Object.is(columns[column]?.[at], columns[column]?.[at - 1])) return false;
  return true;
}

/** `columns` has a gap where a column was not read. `start` is the number of rows before these. */
function addEdges(reading: Reading, rows: EdgeRows, columns: Column[], start: number): void {
  const { builder } = reading;
  const { source, target, time } = rows.roles;
  const row = new Row(reading.name);
  for (let at = 0; at < columns[source].length; at++) {
    const { weight } = rows.roles;
    const [from, to, given] = [columns[source][at], columns[target][at], columns[weight]?.[at]];
    // Most rows need not become text.
    const hasPlainWeight = weight < 0 || typeof given === "bigint" || Number.isFinite(given);
    if (rows.isPlain && isId(from) && isId(to) && hasPlainWeight && repeatsWatched(rows, columns, at)) {
      const value = weight < 0 ? 1 : reading.weight(Number(given), start + at + 1);
      const arose = rows.times?.of(columns[time][at], start + at + 1);
      builder.add(nodeOf(from, builder.ids), nodeOf(to, builder.targetIds), value, arose);
    } else {
      rows.add(
        row.fill(
          Array.from(columns, (column) => cellOf(column?.[at])),
          start + at + 1,
        ),
      );
      rows.flush(row);
    }
  }
}

async function sampleOf(table: ParquetTable): Promise<Sample> {
  const rows: string[][] = [];
  for await (const records of table.records(SAMPLE_ROWS)) {
    for (const record of records) rows.push(table.names.map((name) => cellOf(record[name])));
  }
  return new Sample(
    rows.map((cells, at) => ({ line: at + 1, cells })),
    headerOf(table),
    table.rowCount <= SAMPLE_ROWS,
  );
}

export async function readParquet(chunks: Chunks, reading: Reading): Promise<void> {
  const table = await ParquetTable.open(chunks, reading);
  if (table.rowCount > MAX_EDGES)
    throw reading.fault(0, `it declares ${table.rowCount} rows, and the limit is 2 billion.`);
  if (table.parts.length > 1) reading.notes.push(`read ${counted(table.parts.length, "part")}`);
  const rows = edgeRowsOf(reading, await sampleOf(table));
  const used = rows.columns;
  let start = 0;
  for await (const read of table.columns(used.map((column) => table.names[column]))) {
    const columns: Column[] = [];
    for (const [at, column] of used.entries()) columns[column] = read[at];
    addEdges(reading, rows, columns, start);
    start += read[0].length;
  }
  rows.finish();
}

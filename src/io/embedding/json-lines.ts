// JSON Lines: an object such as {"id":"alice","vector":[0.1,0.2]} on each line.

import type { RunOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Chunks } from "../bytes.ts";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import { eachLine } from "../table/scanner.ts";
import { atLine, noRows, type Parsed, type ReadContext } from "./reading.ts";
import { RecordRows } from "./records.ts";
import { type Content, textRows } from "./writing.ts";

export async function write(embedding: Embedding, run: RunOptions): Promise<Content[]> {
  const { idTable, types } = embedding;
  const typeFields = types?.names.map((name) => `"type":${JSON.stringify(name)},`) ?? [];
  const prefix = (row: number): string =>
    `{"id":${JSON.stringify(idTable.at(row))},${types ? typeFields[types.of[row]] : ""}"vector":[`;
  return [await textRows(embedding, run, { prefix, separator: ",", suffix: "]}\n" })];
}

function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

function parseObject(text: string, where: string): JsonObject {
  try {
    const value = JSON.parse(text);
    // Keeping every digit of a long id is slow, so it is done only where there is one.
    if (isObject(value))
      return Object.values(value).some(isRounded) ? (parseJson(text, where, 0) as JsonObject) : value;
  } catch {
    // The parser's own message quotes the line, which may be very long.
  }
  const fault = /[[,]\s*-?(NaN|Infinity)\b/.test(text) ? "holds NaN or Infinity" : "is not one whole JSON object";
  throw new NodevecError(`${where}: this line ${fault}. Each must be like {"id":"a","vector":[0.1,0.2]}.`);
}

export async function read(chunks: Chunks, context: ReadContext): Promise<Parsed> {
  const where = atLine(context.name);
  let rows: RecordRows | undefined;
  await eachLine(chunks, context.name, (row) => {
    const record = parseObject(row.text(0), where(row.line));
    rows ??= new RecordRows(record, row.line, where, context);
    rows.add(record, row.line);
  });
  if (!rows) throw noRows(context.name);
  return rows.finish();
}

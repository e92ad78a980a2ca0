// JSON and JSON Lines as a table: a row for each record, with a column for each key.
import { quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import { weightRank } from "../table/names.ts";
import { Scanner } from "../table/scanner.ts";
import { type TableFile, type TableText, tabSeparated } from "../table-text.ts";
import { faultAt, wholeText } from "../text.ts";

/** The records whose keys make the header. Writers such as Spark leave out a key whose value is null. */
const HEADER_RECORDS = 10_000;
/** Every row has a cell for each key, so the work would otherwise grow with the square of the file. */
const MAX_KEYS = 1000;
/** Characters of JSON that is parsed as one string, of which engines allow about 500 million. */
const MAX_JSON = 400_000_000;

/** The key b of an object under the key a becomes a.b. */
function flattened(record: JsonObject): JsonObject {
  if (!Object.values(record).some(isObject)) return record;
  const entries = Object.entries(record).flatMap(([key, value]): [string, unknown][] =>
    isObject(value) ? Object.entries(value).map(([inner, own]) => [`${key}.${inner}`, own]) : [[key, value]],
  );
  return Object.fromEntries(entries);
}

function valueIn(record: object, key: string): unknown {
  return Object.hasOwn(record, key) ? (record as JsonObject)[key] : null;
}

/** The records in batches, each with its line. The first batch is the same however the bytes arrive. */
async function* recordsOf(chunks: Chunks, name: string): AsyncGenerator<[object, number][], undefined> {
  const records: [object, number][] = [];
  const scanner = new Scanner(name, { delimiter: "\n", raw: true }, (row) => {
    const record = parseJson(row.text(0), name, row.line);
    if (!(record instanceof Object)) throw row.fault('expected an object such as {"source":"a","target":"b"}.');
    records.push([isObject(record) ? flattened(record) : record, row.line]);
  });
  for await (const _ of scanner.steps(chunks)) {
    while (records.length >= HEADER_RECORDS) yield records.splice(0, HEADER_RECORDS);
  }
  yield records;
}

export async function jsonLinesTable(chunks: Chunks, { name }: TableFile): Promise<TableText> {
  const batches = recordsOf(chunks, name);
  const first = (await batches.next()).value ?? [];
  const keys = new Set(first.flatMap(([record]) => Object.keys(record)));
  if (keys.size > MAX_KEYS) throw faultAt(name, 0, `its records have more than ${MAX_KEYS} keys, which is the limit.`);
  const header = [...keys];
  const hasAddedHeader = isObject(first[0]?.[0]);
  let linesDone = 0;

  function rowsOf(records: [object, number][]): unknown[][] {
    const rows: unknown[][] = [];
    for (const [record, line] of records) {
      const late = Object.keys(record).find((key) => !keys.has(key) && (!hasAddedHeader || weightRank(key) >= 0));
      if (late) throw faultAt(name, line, `the key ${quote(late)} first occurs here. Give it to the first record too.`);
      // Empty lines stay, so that messages name the right line.
      rows[line - linesDone - 1] = header.map((key) => valueIn(record, key));
    }
    linesDone += rows.length;
    return rows;
  }

  async function* rows(): AsyncIterable<unknown[][]> {
    if (hasAddedHeader) yield [header];
    yield rowsOf(first);
    for await (const records of batches) yield rowsOf(records);
  }
  return { text: tabSeparated(rows()), hasAddedHeader };
}

/** A list of records, or an object from each id to its attributes, its tags or its vector. */
export async function jsonTable(chunks: Chunks, { name }: TableFile): Promise<TableText> {
  const tooLong = "it is larger than 400 MB, the limit for JSON. Save it as JSON Lines.";
  const document = parseJson(await wholeText(chunks, name, MAX_JSON, tooLong), name, 0);
  const listed = isObject(document)
    ? Object.entries(document).map(([id, own]) => (isObject(own) ? { ...own, id } : { id, features: own }))
    : document;
  if (!Array.isArray(listed) || !listed.every(isObject)) {
    throw faultAt(name, 0, 'expected a list of records, such as [{"id":"a","age":31}].');
  }
  const records = listed.map(flattened);
  const header = [...new Set(records.flatMap(Object.keys))];
  const rows = records.map((record) => header.map((key) => valueIn(record, key)));
  return { text: tabSeparated([[header], rows]), hasAddedHeader: true };
}

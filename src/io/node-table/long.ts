// A table with a row for each feature of each node: node, feature and value, or only node and tag.
import { IdTable } from "../../core/graph/ids.ts";
import type { NodeColumn } from "../../core/node-table/columns.ts";
import { UNNAMED_COLUMN } from "../../core/node-table/inputs.ts";
import { namesAnIndex, plainName } from "../table/names.ts";
import type { Sample } from "../table/sample.ts";
import type { Table } from "../table/table.ts";
import type { Note } from "./cells.ts";
import { Entries } from "./entries.ts";
import type { IdColumn } from "./id-column.ts";

const FEATURE_NAMES = /^(feature|feat|attribute|attr|variable|property|key|word|term|token|tag)( (id|name|index))?$/;
const VALUE_NAMES = /^(value|val|count|weight|freq|frequency|tf|tfidf|tf idf)$/;

export interface LongColumns {
  feature: number;
  /** Without one, every value is 1. */
  value?: number;
}

/** The columns of such a table, if this is one: its header says so, or its ids often recur with other features. */
export function longColumns(sample: Sample, idColumn: number): LongColumns | undefined {
  const { header, rows, columns } = sample;
  const others = columns.filter((column) => column !== idColumn && !(header && namesAnIndex(header[column])));
  const [byName, valueByName] = [FEATURE_NAMES, VALUE_NAMES].map((names) =>
    others.find((column) => names.test(plainName(header?.[column] ?? ""))),
  );
  const ids = new Set(sample.values(idColumn)).size;
  const areBothNamed = valueByName !== undefined && (others.length === 2 || ids < rows.length);
  if (byName !== undefined && (areBothNamed || others.length === 1)) return { feature: byName, value: valueByName };
  if (others.length === 0 || others.length > 2) return undefined;
  const [feature, value] = others.length === 2 && valueByName === others[0] ? others.toReversed() : others;
  const pairs = new Set(rows.map(({ cells }) => `${cells[idColumn]}\n${cells[feature]}`)).size;
  // A few ids that recur are a mistake in a table of nodes, which is reported as one.
  return pairs - ids > rows.length / 5 && sample.profile(feature).kind !== "number" ? { feature, value } : undefined;
}

export async function readLong(
  table: Table,
  ids: IdColumn,
  { feature, value }: LongColumns,
  note: Note,
): Promise<NodeColumn[]> {
  const names = new IdTable();
  const entries = new Entries();
  await table.read((row) => {
    if (ids.isSkipped(row)) return;
    const node = ids.numberOf(row);
    if (!row.isEmpty(feature)) entries.add(node, row.node(feature, names), row, value ?? row.count);
  });
  const name = table.sample.header?.[feature] ?? UNNAMED_COLUMN;
  const columns = entries.columns(ids.size, names.toArray(), note);
  return columns.map((column) => (column.name === UNNAMED_COLUMN ? { ...column, name } : column));
}

// The columns that tables of nodes give to a scene.
import { NodevecError } from "../core/errors.ts";
import type { TypedIds } from "../core/graph/typed-ids.ts";
import { GROUP_NAMES, labelRank } from "../core/label-names.ts";
import { isNumberColumn, type NodeColumn, type TextColumn, valueAt } from "../core/node-table/columns.ts";
import { matchRows } from "../core/node-table/match-rows.ts";
import type { NodeTable } from "../core/node-table.ts";
import { named } from "../core/option-names.ts";
import { counted, listed, quote, splitName } from "../core/words.ts";
import { columnOf } from "./columns.ts";
import { isNameLike } from "./naming.ts";
import { type Column, spelt } from "./scene.ts";

type Note = (text: string) => void;

/** A table, and for each node of the scene its row there, or -1. */
export interface Matched {
  table: NodeTable;
  rows: Int32Array;
}

/** One table's share of a column. */
interface Part {
  kind: Column["kind"];
  listOf(node: number): Column["values"];
}

/** A menu of more is of no use, and a table of word counts has thousands. */
const MOST_COLUMNS = 200;
/** Characters that the columns may take in a page, of the 500 million that a string can hold. */
const MOST_TEXT = 100e6;
/** The most that a node's place in a column takes, beside its value's text. */
const CELL_TEXT = 5;
const CODE_NAMES = /\b(id|code|zip|postcode|type|kind|block|partition|component)$/;

export function matchTable(nodes: TypedIds, table: NodeTable, note?: Note): Matched {
  const { rows, unmatched } = matchRows(nodes, table);
  const [example] = unmatched.values();
  if (unmatched.size === table.size) {
    const examples = `They look like ${quote(example)}, and the nodes like ${quote(nodes.idTable.at(0))}`;
    throw new NodevecError(`No id in ${named("nodes")} matches a node. ${examples}. Check that both use the same ids.`);
  }
  if (unmatched.size > 0) {
    note?.(`Left out ${counted(unmatched.size, "row")} of the table that no node has, such as ${quote(example)}.`);
  }
  return { table, rows };
}

/** Whether whole numbers stand for categories, as those of a column "community" do. */
function holdsCodes(name: string, values: Float64Array): boolean {
  const words = splitName(name).join(" ");
  const lastWord = words.replace(/.* /, "");
  const isNamedSo = GROUP_NAMES.test(lastWord) || labelRank(lastWord) === 0 || CODE_NAMES.test(words);
  return isNamedSo && values.every((value) => Number.isNaN(value) || Number.isInteger(value));
}

/** The tags of each level, for cells such as "Comedy|Drama". A comma or a semicolon is as often part of one value. */
function tagsOf({ name, levels }: TextColumn): string[][] {
  const splitAt = (mark: string): string[][] =>
    levels.map((level) => level.split(mark).flatMap((tag) => tag.trim() || []));
  const divides = (mark: string): boolean =>
    !isNameLike(name) &&
    levels.some((level) => level.includes(mark)) &&
    (mark === "|" ||
      (/s$/i.test(name) && labelRank(name) >= 0) ||
      2 * new Set(splitAt(mark).flat()).size <= levels.length);
  const mark = ["|", ";", ","].find(divides);
  return mark ? splitAt(mark) : levels.map((level) => [level]);
}

function partOf(column: NodeColumn, rows: Int32Array): Part {
  if (column.kind === "text") {
    const tags = tagsOf(column);
    return { kind: "category", listOf: (node) => tags[column.codes[rows[node]]] ?? [] };
  }
  const isAmount = isNumberColumn(column) && column.kind === "number" && !holdsCodes(column.name, column.values);
  const kind = column.kind === "date" ? "date" : isAmount ? "number" : "category";
  const listOf = (node: number): Column["values"] => {
    const value = rows[node] < 0 ? null : valueAt(column, rows[node]);
    if (value === null) return [];
    return Array.isArray(value) ? value : [kind === "category" ? String(value) : Number(value)];
  };
  return { kind, listOf };
}

/** A node takes the value of the first table that has one for it. Where the tables differ in kind, all is text. */
function merged(name: string, parts: Part[], size: number): Column {
  const kind = parts.every((part) => part.kind === parts[0].kind) ? parts[0].kind : "category";
  return columnOf({ name, role: "attribute", kind }, size, (node) => {
    for (const part of parts) {
      const list = part.listOf(node);
      if (list.length > 0) return part.kind === kind ? list : list.map((value) => spelt(part.kind, value));
    }
    return [];
  });
}

function textSize({ values, offsets, members }: Column): number {
  const cells = Math.max(offsets.length, members.length);
  return values.reduce<number>((sum, value) => sum + String(value).length, CELL_TEXT * cells);
}

/** Columns of one name become one. Those in `wanted`, and those that may hold names, are kept however many there are. */
export function tableColumns(tables: Matched[], wanted: (string | undefined)[], note?: Note): Column[] {
  const sources = new Map<string, [NodeColumn, Int32Array][]>();
  for (const { table, rows } of tables) {
    for (const column of table.columns) {
      if (column.kind !== "vector") sources.set(column.name, [...(sources.get(column.name) ?? []), [column, rows]]);
    }
  }
  const columns: Column[] = [];
  const leftOut: string[] = [];
  let room = MOST_TEXT;
  for (const [name, own] of sources) {
    const isNeeded = isNameLike(name) || wanted.some((other) => other?.toLowerCase() === name.toLowerCase());
    const hasRoom = isNeeded || (columns.length < MOST_COLUMNS && room > 0);
    const column =
      hasRoom &&
      merged(
        name,
        own.map(([source, rows]) => partOf(source, rows)),
        tables[0].rows.length,
      );
    if (column) room -= textSize(column);
    if (!column || (room < 0 && !isNeeded)) leftOut.push(name);
    else if (column.members.length > 0) columns.push(column);
  }
  if (leftOut.length > 0) {
    note?.(`A picture has no room for the columns ${listed(leftOut)}. Pass ${named("color")} to bring one in.`);
  }
  return columns;
}

// Which columns of a table become features.
import { NodevecError } from "../../core/errors.ts";
import { bestRanked, labelRank } from "../../core/label-names.ts";
import { isNumberColumn, type NodeColumn } from "../../core/node-table/columns.ts";
import { UNNAMED_COLUMN } from "../../core/node-table/inputs.ts";
import type { NodeTable } from "../../core/node-table.ts";
import { named } from "../../core/option-names.ts";
import { type Settings, texts } from "../../core/options.ts";
import { listed, quote, splitName } from "../../core/words.ts";

export const featureOptions = {
  featureColumns: texts("use only these columns of the node features, even a label or unique text"),
  ignoreColumns: texts("columns of the node features to leave out"),
};

export type FeatureSettings = Settings<typeof featureOptions> & {
  /** Set by a task that predicts no labels, so that no column is left out for looking like one. */
  keepsLabels?: boolean;
};

/** The columns that the user means by the names given for `option`. */
export function namedColumns(
  table: NodeTable,
  settings: FeatureSettings,
  option: keyof typeof featureOptions,
): NodeColumn[] {
  return [settings[option] ?? []].flat().map((name) => {
    const column = table.column(name) ?? table.column(name.trim());
    if (column) return column;
    const known = listed(table.columns.map((own) => own.name));
    throw new NodevecError(`${named(option)} ${quote(name)} is not a column of the features. They have ${known}.`);
  });
}

/** Whether the values could be classes: they are no measurements, and some recur. */
function groupsRows(column: NodeColumn, size: number): boolean {
  if (column.kind === "text") return column.levels.length < column.codes.filter((code) => code >= 0).length;
  if (!isNumberColumn(column)) return column.kind === "tags";
  const values = column.values.filter((value) => !Number.isNaN(value));
  const recurs = new Set(values).size < values.length || (column.rest === 0 && column.rows.length < size - 1);
  return recurs && values.every(Number.isInteger);
}

/** The columns that reading the table for labels would take, or would ask the user to choose from. */
export function labelColumns({ columns, size }: NodeTable): NodeColumn[] {
  const rankOf = (column: NodeColumn): number => {
    const rank = labelRank(column.name);
    return rank >= 0 && groupsRows(column, size) ? rank : -1;
  };
  const byName = bestRanked([...columns], rankOf);
  // Beside a column with one class for each node, lists of tags describe the nodes.
  if (byName.length > 0)
    return byName.some(({ kind }) => kind !== "tags") ? byName.filter(({ kind }) => kind !== "tags") : byName;
  // Without a header, every column is read as a label. Beside numbers, only one of text is likely to be meant so.
  const unnamed = columns.filter(({ name, kind }) => kind === "text" && /^\d+$/.test(name));
  const others = columns.filter(({ name }) => !/^(label|name)$/i.test(name));
  const isAlone = others.length === 1 && others[0].kind !== "tags" && others[0].name !== UNNAMED_COLUMN;
  return (isAlone ? others : unnamed).filter((column) => groupsRows(column, size));
}

/** Whether the name says that the column's numbers are codes, whose size means nothing. */
export function namesACode(name: string): boolean {
  return /^(id|zip|zipcode|postcode|code)$/.test(splitName(name).at(-1) ?? "");
}

/** Whether the column only numbers the rows, in any order. */
export function countsRows(column: NodeColumn, size: number): boolean {
  if (column.kind !== "number" || column.rows.length < size - 1 || size < 3) return false;
  const values = new Set(column.values);
  if (column.rows.length < size) values.add(column.rest);
  if (values.size < size || ![...values].every(Number.isInteger)) return false;
  const isIndex = /^(|unnamed: 0|index|idx|row)$/i.test(column.name);
  return isIndex || [...values].filter((value) => !values.has(value + 1)).length === 1;
}

// A clustering as a file: the table that `cluster` writes, in any of its formats, or one community a line.

import type { Labels } from "../core/graph/labels.ts";
import type { Chunks } from "./bytes.ts";
import { detectFormat } from "./graph/detect.ts";
import { withTable } from "./open-table.ts";
import type { HeaderRules } from "./table/header.ts";
import type { Table } from "./table/table.ts";
import type { TableChoices } from "./table-text.ts";
import { faultAt } from "./text.ts";

type Assignment = [node: string, cluster: string];

const CLUSTER_COLUMN = /^(cluster|community|label|group|class|module|partition|modularity)([ _-]?(id|class))?$/i;
const NODE_COLUMN = /^(node|id|name|vertex)([ _-]?id)?$/i;
const SAMPLE_LINES = 100;

/** A line of members may name a node "group" too, but then others are longer. */
const judge: HeaderRules["judge"] = (cells, below) => {
  const isNamed = cells.filter(Boolean).length > 1 && cells.some((cell) => CLUSTER_COLUMN.test(cell));
  return isNamed && below.every((row) => row.cells.length <= cells.length) ? "certain" : undefined;
};

/** Vectors would otherwise pass for communities: they have word2vec's counts on top, or negative fractions. */
function looksLikeVectors(rows: string[][]): boolean {
  const [first, second] = rows;
  if (second && first.join() === `${rows.length - 1},${second.length - 1}` && second.length > 2) return true;
  return rows
    .slice(0, SAMPLE_LINES)
    .some((cells) => cells.length > 2 && cells.some((cell) => /^-\d*\.\d+$/.test(cell)));
}

function fromColumns(header: string[], rows: string[][], name: string): Assignment[] {
  const cluster = header.findLastIndex((cell) => CLUSTER_COLUMN.test(cell));
  if (cluster < 0) throw faultAt(name, 0, 'no column is named "cluster". Give the output of cluster.');
  const named = header.findIndex((cell) => NODE_COLUMN.test(cell));
  const node = named >= 0 ? named : header.findIndex((cell, column) => cell !== "" && column !== cluster);
  if (rows.some((cells) => cells[cluster] && !cells[node]))
    throw faultAt(name, 0, "a row has no node. Fill it in, or remove the row.");
  return rows.flatMap((cells) => (cells[cluster] ? [[cells[node], cells[cluster]]] : []));
}

function fromRows(rows: string[][], name: string): Assignment[] {
  if (looksLikeVectors(rows))
    throw faultAt(name, 0, "this holds vectors. Run cluster on it, and give the output here.");
  // Without a header, pairs are nodes and their clusters if some cluster recurs.
  const arePairs = rows.every((cells) => cells.length === 2);
  if (arePairs && new Set(rows.map((cells) => cells[1])).size < rows.length) return rows as Assignment[];
  return rows.flatMap((members, line) => members.filter(Boolean).map((node): Assignment => [node, String(line)]));
}

async function fromTable(table: Table, name: string): Promise<Assignment[]> {
  const rows: string[][] = [];
  await table.read((row) => rows.push(row.texts().map((cell) => table.unguarded(cell))));
  return table.sample.header ? fromColumns(table.sample.header, rows, name) : fromRows(rows, name);
}

/** The clusters of each node. */
export async function parseClusters(
  chunks: Chunks,
  name: string,
  options: TableChoices & { encoding?: string } = {},
): Promise<Labels> {
  const file = { ...options, name, sheetNames: /clusters?|communit/i };
  const rules = { idColumns: 0, judge, lacksSettings: true };
  const assignments = await withTable(await detectFormat(chunks, name, options), file, rules, (table) =>
    fromTable(table, name),
  );
  const clusters: Labels = new Map();
  for (const [node, cluster] of assignments) {
    if (!clusters.get(node)?.push(cluster)) clusters.set(node, [cluster]);
  }
  return clusters;
}

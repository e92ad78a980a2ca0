// The layout of the TU collection (Morris et al. 2020): files of numbers in which line i is about node, edge or graph i.

import { withCapacity } from "../../core/arrays.ts";
import { Collection, graphSetOf, labelCode } from "../../core/graph/collection.ts";
import { IdTable } from "../../core/graph/ids.ts";
import type { Labels } from "../../core/graph/labels.ts";
import { counted, quote } from "../../core/words.ts";
import { type Chunks, utf8Of } from "../bytes.ts";
import { wholeNumberIn } from "../table/numbers.ts";
import type { Row } from "../table/scanner.ts";
import { Table } from "../table/table.ts";
import { faultAt } from "../text.ts";

export interface TuFile {
  name: string;
  open(): Chunks;
}

export interface TuFiles {
  edges: TuFile;
  indicator: TuFile;
  nodeLabels?: TuFile;
  edgeLabels?: TuFile;
}

async function scan({ name, open }: TuFile, visit: (row: Row) => void): Promise<void> {
  const table = await Table.open(utf8Of(open()), { name, idColumns: 0, header: false, lacksSettings: true });
  await table.read(visit);
}

/** The number of a node or graph, which NumPy may have written as 1.000000e+00. */
function indexIn(row: Row, cell: number, what: string, most: number): number {
  let value = row.isEmpty(cell) ? NaN : wholeNumberIn(row, cell);
  if (Number.isNaN(value)) value = Number(row.text(cell));
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw row.fault(
    `${quote(row.text(cell))} is not a ${what} number from 1 to ${most}. The TU layout counts from 1 and has no header.`,
  );
}

/** A label of several columns is one label, and 1.0 is the label 1. */
function labelIn(row: Row): string {
  const spell = (cell: string): string => (/^-?\d+\.\d+(e[+-]\d+)?$/i.test(cell) ? String(Number(cell)) : cell);
  return row.texts().map(spell).join(",");
}

async function readColumn(file: TuFile, valueIn: (row: Row) => number): Promise<Uint32Array> {
  let values = new Uint32Array(1024);
  let length = 0;
  await scan(file, (row) => {
    values = withCapacity(values, length + 1);
    values[length++] = valueIn(row);
  });
  return values.slice(0, length);
}

function checkLength({ name }: TuFile, found: number, expected: number, noun: string): void {
  if (found === expected) return;
  const sizes = `${counted(found, "label")} for ${counted(expected, noun)}`;
  throw faultAt(name, 0, `${sizes}. Give one a line, with no header.`);
}

async function readCodes(file: TuFile, expected: number, noun: string): Promise<Uint32Array> {
  // Only the first use of a spelling makes a string.
  const spellings = new IdTable();
  const known: number[] = [];
  const codes = await readColumn(file, (row) => {
    const spelling = spellings.addBytes(row.bytes, row.starts[0], row.ends[row.count - 1]);
    known[spelling] ??= labelCode(labelIn(row));
    return known[spelling];
  });
  checkLength(file, codes.length, expected, noun);
  return codes;
}

const MOST_GRAPHS = 100_000_000;

/** The graph of each node, and the highest graph number. */
async function readIndicator(file: TuFile): Promise<{ graphOf: Uint32Array; last: number }> {
  let last = 0;
  const graphOf = await readColumn(file, (row) => {
    if (!row.isEmpty(1)) throw row.fault("more than one value. Give the graph number of one node on each line.");
    const graph = indexIn(row, 0, "graph", MOST_GRAPHS);
    last = Math.max(last, graph);
    return graph;
  });
  if (last === 0) throw faultAt(file.name, 0, "it is empty. Give the graph number of one node on each line.");
  return { graphOf, last };
}

/** Renumbers the nodes so that those of a graph are together. A number that no node has is no graph. */
function groupNodes(graphOf: Uint32Array, last: number): { ids: IdTable; starts: Uint32Array; places: Uint32Array } {
  const next = new Uint32Array(last + 1);
  for (let node = 0; node < graphOf.length; node++) next[graphOf[node]]++;
  const ids = new IdTable();
  const starts = [0];
  for (let graph = 1; graph <= last; graph++) {
    if (next[graph] === 0) continue;
    const start = starts[ids.addNumber(graph)];
    starts.push(start + next[graph]);
    next[graph] = start;
  }
  return { ids, starts: Uint32Array.from(starts), places: graphOf.map((graph) => next[graph]++) };
}

export async function parseTu(files: TuFiles, directed: boolean): Promise<Collection> {
  const { graphOf, last } = await readIndicator(files.indicator);
  const { ids, starts, places } = groupNodes(graphOf, last);
  let targets = new Uint32Array(1024);
  let length = 0;
  const sources = await readColumn(files.edges, (row) => {
    if (row.isEmpty(1) || !row.isEmpty(2))
      throw row.fault("not a pair. Give two node numbers on each line, as in 1, 2.");
    const source = indexIn(row, 0, "node", places.length) - 1;
    const target = indexIn(row, 1, "node", places.length) - 1;
    if (graphOf[source] !== graphOf[target]) {
      throw row.fault(
        `the edge joins graphs ${graphOf[source]} and ${graphOf[target]}. Check ${files.indicator.name}.`,
      );
    }
    targets = withCapacity(targets, length + 1);
    targets[length++] = places[target];
    return places[source];
  });
  if (length === 0) throw faultAt(files.edges.name, 0, "it holds no edges. Check the file.");
  const labels = files.edgeLabels ? await readCodes(files.edgeLabels, length, "listed edge") : null;
  const codes = files.nodeLabels ? await readCodes(files.nodeLabels, places.length, "node") : null;
  const nodeLabels = codes && new Uint32Array(codes.length);
  for (let node = 0; nodeLabels && node < codes.length; node++) nodeLabels[places[node]] = codes[node];
  const arcs = { sources, targets: targets.subarray(0, length), weights: null, labels };
  return new Collection(ids, graphSetOf(starts, arcs, nodeLabels, directed));
}

/** The class of each graph, under its number. The indicator shows whether a line is missing or extra. */
export async function parseTuLabels(file: TuFile, indicator: TuFile): Promise<Labels> {
  const labels: Labels = new Map();
  await scan(file, (row) => labels.set(String(labels.size + 1), [labelIn(row)]));
  checkLength(file, labels.size, (await readIndicator(indicator)).last, "graph");
  return labels;
}

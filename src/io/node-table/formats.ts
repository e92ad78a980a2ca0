// What is known about nodes, from each kind of file that may hold it.

import type { IdTable } from "../../core/graph/ids.ts";
import { rowsMeant, type TypedIds } from "../../core/graph/typed-ids.ts";
import { isNumberColumn, type NodeColumn } from "../../core/node-table/columns.ts";
import { vectorColumn } from "../../core/node-table/inputs.ts";
import { resolveOptions } from "../../core/options.ts";
import { binaryText, type Chunks, peek } from "../bytes.ts";
import { detectBinary, HEAD_BYTES } from "../embedding/detect.ts";
import { formatByExtension } from "../embedding/formats.ts";
import { type EmbeddingSource, openVectors } from "../embedding/parse.ts";
import type { Watcher } from "../graph/attributes.ts";
import { type Attribute, addValue } from "../graph/attributes.ts";
import { type Detected, detectFormat } from "../graph/detect.ts";
import { scanMatrixMarket } from "../graph/mtx.ts";
import { graphOptions } from "../graph/options.ts";
import { readAs } from "../graph/parse.ts";
import { Reading } from "../graph/reading.ts";
import { NODE_SHEETS } from "../labels.ts";
import { MAX_DECLARED_NODES } from "../limits.ts";
import { withTable } from "../open-table.ts";
import type { HeaderRules } from "../table/header.ts";
import { findIdColumn, type IsId } from "../table/id-column.ts";
import { holdsChosenName, namesANode, namesAnId } from "../table/names.ts";
import { isNumeric } from "../table/numbers.ts";
import { holdsNumbers } from "../table/profile.ts";
import { type Sample, usualWidth } from "../table/sample.ts";
import type { Table, TableSettings } from "../table/table.ts";
import type { TableChoices } from "../table-text.ts";
import { faultAt } from "../text.ts";
import type { Note } from "./cells.ts";
import { columnOfValues, Entries } from "./entries.ts";
import { IdColumn } from "./id-column.ts";
import { longColumns, readLong } from "./long.ts";
import { readWide } from "./wide.ts";

export interface NodeTableOptions extends TableSettings, TableChoices {
  /** The column, by name or by number from 1, that holds the ids. Default: the one that matches `nodes` best. */
  idColumn?: string;
  /** @internal What messages call that option. */
  idOption?: string;
  /** The graph or the embedding that the table is about. Its ids tell the column of ids, and a header from data. */
  nodes?: TypedIds;
  /** For a graph file: the node attribute that names the nodes, as in `parseGraph`. */
  nodeId?: string;
  encoding?: string;
  signal?: AbortSignal;
  /** Receives the line that says what was read, and what had to be assumed. */
  onNote?: (text: string) => void;
}

/** What a file holds. `ids` is the number of rows, if they have none. */
export interface Content {
  ids: IdTable | number;
  columns: NodeColumn[];
  idName?: string;
}

type Context = NodeTableOptions & EmbeddingSource & { note: Note };

function featureRules(idColumn: string | undefined, isId: IsId | undefined): HeaderRules {
  const judge: HeaderRules["judge"] = (cells, below) => {
    if (holdsChosenName(cells, [idColumn])) return "certain";
    if (cells.length < usualWidth(below) - 1 || (cells.length === 1 && usualWidth(below) > 1)) return undefined;
    const [first, ...others] = cells;
    // Spreadsheets put a row of group names, with gaps, above the names of the columns.
    if (others.includes("") || cells.length < usualWidth(below)) {
      if (below.length > 1 && below[0].cells.some(namesANode) && !below[0].cells.some(isNumeric)) return undefined;
    }
    if (namesANode(first) && !/\d/.test(first)) return "plain";
    if (cells.some(isNumeric)) return undefined;
    if (others.some((cell) => namesAnId(cell) && !/\d/.test(cell))) return "plain";
    return cells.length >= usualWidth(below) && new Set(cells).size === cells.length ? "likely" : undefined;
  };
  return { idColumns: 1, judge, isId };
}

/** Ages and numbered words match numbered nodes by chance, and often better than the ids of new nodes do. */
function idColumnOf(sample: Sample, context: Context, isId: IsId | undefined): number {
  const notes: string[] = [];
  const usual = findIdColumn(sample, context);
  const best = findIdColumn(sample, { ...context, isId, onNote: (text) => notes.push(text) });
  if (best === usual) return usual;
  const [isUsualNamed, isBestNamed] = [usual, best].map((column) => namesANode(sample.header?.[column] ?? ""));
  const isUsualPlausible = isUsualNamed || sample.values(usual).some((text) => isId?.(text));
  const isByChance = !isBestNamed && holdsNumbers(sample.profile(best)) && isUsualPlausible;
  if (isByChance || (isUsualPlausible && longColumns(sample, usual))) return usual;
  for (const text of notes) context.onNote?.(text);
  return best;
}

async function fromTable(table: Table, context: Context, isId?: IsId): Promise<Content> {
  const { note } = context;
  const { sample } = table;
  const column = idColumnOf(sample, context, isId);
  const idName = sample.header?.[column];
  const lacksIds =
    context.idColumn === undefined &&
    !namesANode(idName ?? "") &&
    sample.profile(column).kind === "number" &&
    !sample.values(column).every((text) => isId?.(text));
  if (lacksIds) {
    const { size, columns } = await readWide(table, undefined, note);
    return { ids: size, columns };
  }
  const ids = new IdColumn(table, column, isId);
  const long = longColumns(sample, column);
  const columns = long ? await readLong(table, ids, long, note) : (await readWide(table, ids, note)).columns;
  return { ids: ids.finish(), columns, idName };
}

async function fromAttributes(detected: Detected, context: Context): Promise<Content> {
  const { name, nodeId, encoding, signal, note } = context;
  const attributes = new Map<string, Attribute>();
  const watcher: Watcher = {
    node(node, fields) {
      for (const [key, value] of fields) {
        if (!attributes.has(key)) attributes.set(key, []);
        addValue(attributes.get(key) as Attribute, node, value.trim());
      }
    },
    edge() {},
  };
  const settings = resolveOptions(graphOptions, { nodeId, encoding, weighted: false }, "Reading node features");
  const reading = new Reading(name, settings, { signal, watcher });
  await readAs(detected, reading);
  const { ids } = reading.builder;
  const others = [...attributes].filter(
    ([key]) => !reading.idAttribute || reading.attributes.get(key) !== reading.idAttribute,
  );
  return { ids, columns: others.map(([key, values]) => columnOfValues(key, values, ids.size, note)) };
}

async function fromMatrixMarket(chunks: Chunks, { name, note }: Context): Promise<Content> {
  const entries = new Entries();
  let shape = { rows: 0, columns: 0, isSymmetric: false };
  await scanMatrixMarket(chunks, name, {
    start(rows, columns, isSymmetric, line) {
      if (Math.max(rows, columns) > MAX_DECLARED_NODES) {
        throw faultAt(name, line, `it declares ${rows} rows of ${columns}, and the limit for each is 50,000,000.`);
      }
      shape = { rows, columns, isSymmetric };
    },
    entry(row, column, line, cell) {
      entries.add(row, column, line, cell);
      if (shape.isSymmetric && row !== column) entries.add(column, row, line, cell);
    },
  });
  const names = Array.from({ length: shape.columns }, (_, column) => String(column + 1));
  // A matrix leaves out its zeros, and has no gaps.
  const columns = entries
    .columns(shape.rows, names, note)
    .map((own) => (isNumberColumn(own) ? { ...own, rest: 0 } : own));
  return { ids: shape.rows, columns };
}

/** Whether the file is in a format that only embeddings have. Vectors in a table are read as any table is. */
function holdsVectors(head: Uint8Array, name: string): boolean {
  if (/(^|[\\/])tensors\.tsv$|\.(emb|emd|vec)(\.gz)?$/i.test(name)) return true;
  const text = binaryText(head.subarray(0, HEAD_BYTES));
  if (text.startsWith("PK")) return false;
  const [, dimensions, row] = /^\d+ (\d+) ?\r?\n([^\r\n]*)/.exec(text) ?? [];
  const isWord2vec = Number(dimensions) > 1 && row.trim().split(" ").length > 2 && /\d\.\d/.test(row);
  const binary =
    /\0|^\d+ \d+ ?\r?\n/.test(text) || formatByExtension(name) === "npy" ? detectBinary(head, name) : undefined;
  return isWord2vec || (binary !== undefined && binary !== "parquet");
}

async function fromVectors(chunks: Chunks, context: Context): Promise<Content> {
  const format = /tensors\.tsv$/.test(context.name) ? "projector" : undefined;
  const [read, all] = await openVectors(chunks, context.name, { ...context, format });
  const { ids, vectors, dimensions } = await read(all, { ...context, keepModel: false });
  return { ids: ids ?? vectors.length / dimensions, columns: [vectorColumn(vectors, dimensions)] };
}

export async function readContent(bytes: Chunks, context: Context): Promise<Content> {
  const { name, nodes, note } = context;
  const [head, all] = await peek(bytes, HEAD_BYTES);
  if (holdsVectors(head, name)) return fromVectors(all, context);
  const detected = await detectFormat(all, name, { encoding: context.encoding });
  if (detected.format === "mtx") return fromMatrixMarket(detected.chunks, context);
  if (detected.hasAttributes) return fromAttributes(detected, context);
  const file = { ...context, sheetNames: NODE_SHEETS, onNote: note };
  const isId = nodes && ((text: string): boolean => rowsMeant(nodes, text).length > 0);
  return withTable(detected, file, featureRules(context.idColumn, isId), (table) => fromTable(table, context, isId));
}

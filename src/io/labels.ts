// Labels, and so node types too: from a table, a bare list of ids, or a node attribute of a graph file.

import { type Labels, withColumn } from "../core/graph/labels.ts";
import { prefixed } from "../core/graph/typed-ids.ts";
import { bestRanked, GROUP_NAMES, LABEL_NAMES } from "../core/label-names.ts";
import { named } from "../core/option-names.ts";
import { resolveOptions } from "../core/options.ts";
import { listed, quote } from "../core/words.ts";
import { type ByteSource, usingBytes } from "./bytes.ts";
import { detectFormat } from "./graph/detect.ts";
import { givenAttribute, valuesOf } from "./graph/node-names.ts";
import { graphOptions } from "./graph/options.ts";
import { readAs } from "./graph/parse.ts";
import { Reading } from "./graph/reading.ts";
import { withTable } from "./open-table.ts";
import type { HeaderRules } from "./table/header.ts";
import { findIdColumn, type IsId } from "./table/id-column.ts";
import { findColumn, holdsChosenName, namesANode, namesAnId, namesAnIndex, plainName, stemOf } from "./table/names.ts";
import { isNumeric, plainSpelling } from "./table/numbers.ts";
import type { Sample } from "./table/sample.ts";
import type { Table, TableRules, TableSettings } from "./table/table.ts";
import type { TableChoices } from "./table-text.ts";
import { faultAt } from "./text.ts";

export interface ParseLabelsOptions extends TableSettings, TableChoices {
  /** The file's name, for messages and for its extension. */
  name?: string;
  /** The column, by name or by number from 1, or the node attribute, that holds the labels. */
  labelColumn?: string;
  /** The column, by name or by number from 1, that holds the ids. Default: the one that matches `nodes` best. */
  idColumn?: string;
  /** The ids that the labels are for. They tell the column of ids, a header from data, and when an id needs its type. */
  nodes?: { indexOf(id: string): number };
  /** For a graph file: the node attribute that names the nodes, as in `parseGraph`. */
  nodeId?: string;
  encoding?: string;
  signal?: AbortSignal;
  /** Is told if the ids were taken from another column than the header suggests. */
  onNote?: (text: string) => void;
}

/** What the values are to be: how to know their column, and which option names it. */
interface Purpose {
  option: string;
  /** Patterns for the column's name, the best first. */
  names: RegExp[];
}

const AS_LABELS: Purpose = { option: "labelColumn", names: LABEL_NAMES };
const AS_TYPES: Purpose = {
  option: "nodeType",
  names: [/\b(types?|kind|bipartite)\b/, /\blabels?\b/, GROUP_NAMES],
};
export const NODE_SHEETS = /^(nodes?|vertices|labels?|types?|classes|attributes|features)([ _-]?list)?$/i;
const MAX_IDS = 2 ** 24;

interface Candidate {
  name: string;
  values: string[];
}

function rankOf(name: string, { names }: Purpose): number {
  return names.findIndex((pattern) => pattern.test(plainName(name)));
}

/** The candidates that hold the labels: one, or a run such as label1, label2. */
function choose<Own extends Candidate>(all: Own[], purpose: Purpose, file: string): Own[] {
  // A column in which no value repeats, as Gephi's Label, names nodes and does not group them.
  const grouping = all.filter(({ name, values }) => /\d$/.test(name) || new Set(values).size < values.length);
  const candidates = grouping.length > 0 ? grouping : all;
  const best = bestRanked(candidates, ({ name }) => rankOf(name, purpose));
  const isRun = new Set(best.map(({ name }) => name.replace(/\d+$/, ""))).size === 1;
  if (isRun && !(best.length > 1 && best.every(({ values }) => values.every((value) => /^[01]$/.test(value)))))
    return best;
  if (
    all.length === 1 ||
    (candidates.length === 1 && all.every((own) => own === candidates[0] || /^(label|name)$/i.test(own.name)))
  )
    return candidates;
  const names = listed(all.map(({ name }) => name));
  // Classes are few, but more than one.
  const classes = ({ values }: Own): number =>
    new Set(values).size > 1 ? new Set(values).size : Number.MAX_SAFE_INTEGER;
  const likely = (best.length > 0 ? best : candidates.toSorted((a, b) => classes(a) - classes(b))).slice(0, 3);
  const cures = likely.map(({ name }) => ({ options: { [purpose.option]: name }, effect: `take ${listed([name])}` }));
  throw faultAt(file, 0, `cannot tell which to take of ${names}.`, cures);
}

function labelRules({ labelColumn, idColumn, nodes }: ParseLabelsOptions, purpose: Purpose): TableRules {
  const judge: HeaderRules["judge"] = (cells) => {
    if (holdsChosenName(cells, [labelColumn, idColumn])) return "certain";
    if (cells.slice(0, 3).some(isNumeric)) return undefined;
    const isWord = (cell: string): boolean => !/\d/.test(cell);
    const hasId = cells.some((cell) => isWord(cell) && namesAnId(cell));
    const hasLabel = cells.slice(hasId ? 0 : 1).some((cell) => isWord(cell) && rankOf(cell, purpose) >= 0);
    if (cells.length === 1) return hasId ? "likely" : undefined;
    if (hasLabel && (hasId || namesANode(cells[0]))) return "plain";
    return hasLabel || (isWord(cells[0]) && namesAnId(cells[0])) ? "likely" : undefined;
  };
  return {
    idColumns: 1,
    judge,
    isId: nodes && ((text) => nodes.indexOf(text) >= 0),
    lacksSettings: purpose === AS_TYPES,
  };
}

/** Picks a row's labels from its cells. */
function labelPicker(
  sample: Sample,
  idColumn: number,
  { name = "", labelColumn }: ParseLabelsOptions,
  purpose: Purpose,
): (cells: string[]) => string[] {
  const { header } = sample;
  if (labelColumn !== undefined) {
    const column = findColumn(header ?? [], labelColumn);
    if (column >= 0 && sample.values(column).length > 0) return (cells) => cells.slice(column, column + 1);
    const known = header ? `The columns are ${listed(header)}.` : "There is no header, so give its number.";
    throw faultAt(name, 0, `${named(purpose.option)} ${quote(labelColumn)} is not a column with values. ${known}`);
  }
  const others = (header ?? []).flatMap((own, column) =>
    !namesAnIndex(own) && column !== idColumn ? [{ name: own, column, values: sample.values(column) }] : [],
  );
  if (!header || others.length === 0)
    return (cells) => (header ? cells.slice(idColumn + 1) : cells.toSpliced(idColumn, 1));
  const columns = choose(others, purpose, name).map(({ column }) => column);
  // The last column may run on, as in "node label label".
  const runsOn = columns.includes(header.length - 1);
  return (cells) => cells.filter((_, column) => columns.includes(column) || (runsOn && column >= header.length));
}

/** A data frame writes several labels as one cell, such as ['x', 'y'] or [1, 2]. */
function labelsIn(cell: string): string | string[] {
  if (!/^\[(('[^']*'|"[^"]*"|\d+)(, ?|(?=\]$)))*\]$/.test(cell)) return cell;
  return Array.from(
    cell.matchAll(/'([^']*)'|"([^"]*)"|\d+/g),
    ([number, single, double]) => single ?? double ?? number,
  );
}

/** Gives the id that a cell stands for. Where two types of node share ids, 5 under item_id is the node item:5. */
function idReader(sample: Sample, column: number, isId?: IsId): (cell: string) => string {
  if (!isId) return (cell) => cell;
  const type = stemOf(sample.header?.[column] ?? "");
  const isPrefixed = sample.values(column).some((cell) => isId(prefixed(type, plainSpelling(cell))));
  return (cell) => {
    const spellings = [cell, plainSpelling(cell)];
    if (isPrefixed) spellings.unshift(...spellings.map((id) => prefixed(type, id)));
    return spellings.find(isId) ?? spellings[0];
  };
}

async function fromTable(
  table: Table,
  options: ParseLabelsOptions & { name: string; isId?: IsId },
  purpose: Purpose,
): Promise<Labels> {
  const { isId } = options;
  const idColumn = findIdColumn(table.sample, options);
  const idOf = idReader(table.sample, idColumn, isId);
  const pick = labelPicker(table.sample, idColumn, options, purpose);
  const labels: Labels = new Map();
  const seen = new Set<string>();
  await table.read((row) => {
    const cells = row.texts().map((cell) => (cell.startsWith("'") && isId?.(cell) ? cell : table.unguarded(cell)));
    if (!cells[idColumn]) throw row.fault("the row has no id. Fill it in, or remove the row.");
    const id = idOf(cells[idColumn]);
    const own = labels.get(id);
    if (own) seen.add(id);
    else if (labels.size === MAX_IDS) throw row.fault("more than 16,777,216 ids have labels, which is the limit.");
    const more = pick(cells).flatMap(labelsIn).filter(Boolean);
    if (more.length > 1) seen.add(id);
    if (own) for (const label of more) own.push(label);
    else labels.set(id, more);
  });
  for (const id of seen) labels.set(id, [...new Set(labels.get(id))]);
  return labels;
}

function fromAttribute(reading: Reading, { labelColumn }: ParseLabelsOptions, purpose: Purpose): Labels {
  const ids = reading.builder.ids.toArray();
  const candidates = [...reading.attributes].map(([name, attribute]) => ({
    name,
    attribute,
    values: attribute.flat() as string[],
  }));
  const unused = candidates.filter(({ attribute }) => attribute !== reading.idAttribute);
  if (labelColumn === undefined && unused.length === 0) throw reading.fault(0, "its nodes have no attribute to take.");
  const attributes =
    labelColumn === undefined
      ? choose(unused, purpose, reading.name).map(({ attribute }) => attribute)
      : [givenAttribute(reading, labelColumn, named(purpose.option))];
  const labelled = ids.map((id, node): [string, string[]] => [
    id,
    [...new Set(attributes.flatMap((own) => valuesOf(own, node)))],
  ]);
  return new Map(labelled.filter(([, own]) => own.length > 0));
}

async function parseNodeValues(source: ByteSource, options: ParseLabelsOptions, purpose: Purpose): Promise<Labels> {
  const { name = "labels", labelColumn, nodeId, encoding, delimiter, skipRows, signal } = options;
  const settings = resolveOptions(
    graphOptions,
    { nodeId, encoding, delimiter, skipRows, weighted: false },
    "Reading labels",
  );
  const labels = await usingBytes(source, name, signal, async (bytes) => {
    const detected = await detectFormat(bytes, name, settings);
    if (!detected.hasAttributes) {
      const onNote = (note: string): void => options.onNote?.(`${name}: ${note}`);
      const file = { ...options, name, sheetNames: NODE_SHEETS, onNote };
      const rules = labelRules(options, purpose);
      return withTable(detected, file, rules, (table) =>
        fromTable(table, { ...options, name, isId: rules.isId }, purpose),
      );
    }
    const reading = new Reading(name, settings, { signal, labels: { column: labelColumn } });
    await readAs(detected, reading);
    return fromAttribute(reading, options, purpose);
  });
  if (labels.size === 0) throw faultAt(name, 0, "it lists no nodes. Check the file.");
  return withColumn(labels, labelColumn);
}

/** Reads labels from the content of a table, of a bare list of ids, or of a graph file with node attributes. */
export function parseLabels(source: ByteSource, options: ParseLabelsOptions = {}): Promise<Labels> {
  return parseNodeValues(source, options, AS_LABELS);
}

/** The same for the types of nodes, whose column goes by other names. */
export function parseTypes(source: ByteSource, options: ParseLabelsOptions): Promise<Labels> {
  return parseNodeValues(source, options, AS_TYPES);
}

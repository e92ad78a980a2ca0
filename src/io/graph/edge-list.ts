// A table of edges in text: CSV, TSV and the like, with the habits of SNAP, KONECT, Gephi, STRING, networkx and R.

import { counted, listed, quote } from "../../core/words.ts";
import type { HeaderRules } from "../table/header.ts";
import {
  areNumberedPair,
  holdsChosenName,
  MEASURE_RANK,
  NAMED_COLUMNS,
  namePairs,
  namesAnId,
  weightRank,
} from "../table/names.ts";
import { isNumeric } from "../table/numbers.ts";
import { type Sample, usualWidth } from "../table/sample.ts";
import { BLANKS } from "../table/scanner.ts";
import type { Table } from "../table/table.ts";
import { checkAllNumbers } from "./edge-table/all-numbers.ts";
import { askAboutBaskets } from "./edge-table/baskets.ts";
import { EdgeRows } from "./edge-table/edge-rows.ts";
import { type EdgeTable, ENOUGH_ROWS } from "./edge-table/edge-table.ts";
import { namedEnds } from "./edge-table/ends.ts";
import { checkFirstRow, HEADER_CURES } from "./edge-table/first-row.ts";
import { endsByValues } from "./edge-table/headerless-ends.ts";
import { readMatrix } from "./edge-table/matrix.ts";
import { askAboutNeighbours } from "./edge-table/neighbours.ts";
import { isProse } from "./edge-table/prose.ts";
import { chooseRoles } from "./edge-table/roles.ts";
import { findRowShape } from "./edge-table/row-shapes.ts";
import { readTransposed } from "./edge-table/transposed.ts";
import type { Reading } from "./reading.ts";
import type { ReaderSettings } from "./settings.ts";

/** What the comments above a table say. */
interface Banner {
  directed: boolean;
  /** KONECT's word for its kind of graph: sym, asym or bip. */
  konect?: string;
  edges?: number;
}

export function edgeHeaderRules({
  source,
  target,
  weight,
  time,
  edgeIf,
  header,
}: Partial<ReaderSettings>): HeaderRules {
  const judge: HeaderRules["judge"] = (cells, below) => {
    if (holdsChosenName(cells, [source, target, weight, time, edgeIf])) return "certain";
    // Most rows are dismissed here, before any name is taken apart.
    if (cells.length < 2 || cells.slice(0, 3).some(isNumeric)) return undefined;
    const [pair] = namePairs(cells);
    if (pair) return pair.rank === 0 ? "plain" : "likely";
    if (cells.slice(0, NAMED_COLUMNS).filter((cell) => /^\D{3,}$/.test(cell) && namesAnId(cell)).length > 1)
      return "likely";
    const isNumbered = (own: string[]): boolean => areNumberedPair(own[0], own[1] ?? "");
    if (isNumbered(cells) && below.length >= ENOUGH_ROWS && !below.some((row) => isNumbered(row.cells)))
      return "likely";
    const isRole = /^(relation|type|sign|date|time(stamp)?)$/i.test(cells[2] ?? "");
    if (isRole && below.length >= ENOUGH_ROWS && below.every((row) => row.cells[2] !== cells[2])) return "likely";
    const rank = cells.length === 3 && cells[2].length > 2 ? weightRank(cells[2]) : -1;
    return rank >= 0 && rank < MEASURE_RANK ? "likely" : undefined;
  };
  return { idColumns: 2, judge, header };
}

function readBanner(comments: string[]): Banner {
  const text = comments.join("\n");
  const konect = /^%\s*(a?sym|bip)\b/.exec(text)?.[1];
  const edges = (konect ? /\n%\s*(\d+) \d+ \d+\s*$/m : /^#\s*Nodes: *\d+\s+Edges: *(\d+)/m).exec(text)?.[1];
  const directed = konect === "asym" || /^[#%]\s*directed(?:\s*$|\s+(?:graph|network|edge))/im.test(text);
  return { directed, konect, edges: edges === undefined ? undefined : Number(edges) };
}

/** The titles that are a lone number, as OpenKE's count of rows is. */
function countLines({ titles, sample }: Table): Table["titles"] {
  return sample.header ? [] : titles.filter(({ cells }) => cells.length === 1 && /^\d+$/.test(cells[0]));
}

/** Checks the counts that stand above the rows, and the rows that were taken for comments. */
function checkSurroundings(reading: Reading, table: Table, banner: Banner): void {
  const { builder, notes } = reading;
  const rows = builder.listed + reading.relations.dropped;
  if (rows < (banner.edges ?? 0) && !reading.settings.edgeIf) {
    const found = `its comment promises ${counted(banner.edges ?? 0, "edge")}, but it ends after ${rows}`;
    throw reading.fault(0, `${found}. Get the whole file, or remove the comment if it was cut on purpose.`);
  }
  for (const { line, cells } of countLines(table)) {
    // A count of nodes includes those with no edge.
    const [count, nodes] = [Number(cells[0]), builder.ids.size];
    if (count === rows || (count >= nodes && count <= 1.5 * nodes) || reading.settings.relation) continue;
    const reason = `${quote(cells[0])} is only one id, and not the number of nodes or rows. Get the whole file.`;
    throw reading.fault(line, reason, [{ options: { skipRows: line }, effect: "pass over it" }]);
  }
  for (const [id, line] of table.commentedOut.lines) {
    if (builder.targetIds.indexOf(id) < 0) continue;
    throw reading.fault(line, `${quote(id)} starts a comment here, but is an id elsewhere. Put it in quotes.`);
  }
  if (table.commentedOut.count > 0)
    notes.push(`skipped ${counted(table.commentedOut.count, "row")} marked as a comment`);
  if (table.titles.length > 0) notes.push(`skipped ${counted(table.titles.length, "line")} of title`);
}

/** The most cells that a row may have. */
function widthOf({ header, rows, width }: Sample, areEndsGuessed: boolean, byBlanks: boolean): number {
  const usual = usualWidth(rows);
  if (!header) return areEndsGuessed ? Math.max(byBlanks ? usual : width, 3) : Infinity;
  // The last name may stand for a list of features, as in JODIE's files. A stray decimal comma adds only one cell.
  return usual > header.length + 1 && rows.every(({ cells }) => cells.length === usual) ? usual : header.length;
}

async function readEdges(table: Table, edges: EdgeTable, isKonect: boolean): Promise<void> {
  const { reading, sample } = edges;
  const { settings } = reading;
  const isStated = isKonect || settings.format === "edgelist";
  const byBlanks = table.delimiter === BLANKS;
  const thirds = sample.header ? [] : sample.values(2);
  const hasDicts = thirds.length > 0 && thirds.every((cell) => cell.startsWith("{"));
  const named = hasDicts && !settings.source && !settings.target ? undefined : namedEnds(edges);
  const areEndsGuessed = !named && !isStated && !hasDicts;
  const ends = named ?? (areEndsGuessed ? endsByValues(edges) : [0, 1]);
  const areFirst = ends[0] === 0 && ends[1] === 1;
  if (areEndsGuessed && areFirst && !settings.weighted && settings.weight === undefined && !settings.time)
    askAboutNeighbours(edges, byBlanks);
  askAboutBaskets(edges, ends);
  const hints = { hasDicts, isKonect, hasCountLine: countLines(table).length > 0 };
  const roles = chooseRoles(edges, ends, hints);
  const rows = new EdgeRows(edges, roles, { width: widthOf(sample, areEndsGuessed, byBlanks), ...hints });
  await table.read(
    (row) => rows.add(row),
    (row) => rows.flush(row),
  );
  rows.finish();
  if (areEndsGuessed && areFirst && sample.width > 2) checkAllNumbers(edges, roles);
  if (!sample.header && settings.header === undefined && areFirst && sample.rows.length > 0 && !settings.relation) {
    reading.checkGraph = (csr) => checkFirstRow(edges, byBlanks, csr);
  }
}

/** `isText` says that the file is delimited text, and not a table in another format. */
export async function readEdgeList(table: Table, reading: Reading, isText: boolean): Promise<void> {
  const { settings, builder } = reading;
  const { delimiter, source, target, weight, format, matrix, transpose } = settings;
  const { sample } = table;
  const banner = readBanner(table.comments);
  const isStated = format === "edgelist" || banner.konect !== undefined;
  const isChosen = isStated || (source ?? target ?? weight ?? matrix ?? transpose) !== undefined;
  const mayBeProse = isText && !isChosen && delimiter === undefined;
  if (mayBeProse && edgeHeaderRules(settings).judge?.(sample.header ?? [], []) !== "plain" && isProse(table)) {
    throw reading.fault(0, "this is prose, not a graph. Give a table with the two ends of an edge in each row.");
  }
  if (table.isHeaderDoubtful) {
    throw reading.fault(table.headerLine, `${listed(sample.header ?? [])} may be a header or an edge.`, HEADER_CURES);
  }
  if (banner.konect === "bip" && settings.bipartite !== false) builder.splitSides();
  builder.directed = banner.directed || /^-*[-=]>$|^→$/.test(table.delimiter);
  const edges = { reading, sample, line: table.headerLine || (sample.rows[0]?.line ?? 0) };
  const shape = matrix ? "matrix" : transpose ? "transposed" : isChosen ? "edges" : findRowShape(edges);
  if (shape === "matrix") await readMatrix(table, reading);
  else if (shape === "transposed") await readTransposed(table, reading);
  else await readEdges(table, edges, banner.konect !== undefined);
  checkSurroundings(reading, table, banner);
}

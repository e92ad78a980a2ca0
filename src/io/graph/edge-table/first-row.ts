// A first row that was read as an edge, but that the whole graph shows to be a header, a title or counts.
import type { Cure } from "../../../core/errors.ts";
import { type Csr, degreesOf } from "../../../core/graph/csr.ts";
import { listed } from "../../../core/words.ts";
import { isColumnName } from "../../table/names.ts";
import { isNumeric } from "../../table/numbers.ts";
import { shareOf, styleOf } from "../../table/profile.ts";
import { Sample } from "../../table/sample.ts";
import type { EdgeTable } from "./edge-table.ts";

const AS_EDGE: Cure = { options: { header: false }, effect: "take it as an edge" };
export const HEADER_CURES: Cure[] = [{ options: { header: true }, effect: "take it as the header" }, AS_EDGE];
/** In fewer rows, two numbers may equal the counts by chance, and one pair may well stand apart. */
const COUNTED_ROWS = 10;

/** Whether the row holds a word that names columns, or both its ids are written unlike nearly all those below. */
function looksDifferent(ends: string[], below: Sample): boolean {
  const isUnlike = (end: string, column: number): boolean =>
    /^[\p{L}_ ]+$/u.test(end) && shareOf(below.profile(column), (id) => styleOf(id) === styleOf(end)) < 0.1;
  const isOfOneStyle = shareOf(below.profile(0), (id) => styleOf(id) === styleOf(below.values(0)[0])) > 0.9;
  return ends.some(isColumnName) || (below.rows.length > 1 && isOfOneStyle && ends.every(isUnlike));
}

/** A header or title that was taken for an edge is a pair that touches nothing else. */
function mayBeHeader({ rows: [first, ...rest] }: Sample, byBlanks: boolean, csr: Csr): boolean {
  const ends = first.cells.slice(0, 2);
  const recurs = rest.some(({ cells }) => ends.includes(cells[0]) || ends.includes(cells[1]));
  if (recurs || rest.length === 0 || ends[0] === ends[1]) return false;
  const areWords = !isNumeric(first.cells[2] ?? "") && !/\d/.test(ends.join()) && ends.some((end) => end.length > 1);
  const hasGap = rest.length > 1 && rest[0].line > first.line + 1 && rest[1].line === rest[0].line + 1;
  if (!areWords && !(hasGap && rest.length >= COUNTED_ROWS && !ends.every(isNumeric))) return false;
  const { offsets, targets, nodeCount, directed } = csr;
  const degrees = degreesOf(csr);
  const isApart = (degree: number, node: number): boolean =>
    degree === 1 && offsets[node] < offsets[node + 1] && degrees[targets[offsets[node]]] === 1;
  if (!isApart(degrees[0], 0)) return false;
  if (hasGap || looksDifferent(ends, new Sample(rest))) return true;
  // Otherwise only if they can be pronounced, and are the one such pair in a graph with edges enough to be connected.
  // Lists divided by blanks seldom have a header.
  const sides = directed ? 1 : 2;
  const isDense = rest.length >= COUNTED_ROWS && targets.length >= sides * (nodeCount - 2);
  const areSpoken = ends.every((end) => /[aeiouyäöüéа-я]/i.test(end) && !/[b-df-hj-np-tv-xz]{5}|q(?!u)/i.test(end));
  return !byBlanks && isDense && areSpoken && degrees.filter(isApart).length === sides;
}

/** "nodes edges", or Matrix Market's "nodes nodes edges". */
function mayBeCounts(cells: string[], edges: number, csr: Csr): boolean {
  if (edges < COUNTED_ROWS || cells.at(-1) !== String(edges)) return false;
  // Each of the two numbers may have become a node.
  if (!/^\d+$/.test(cells[0]) || Number(cells[0]) < csr.nodeCount - 2) return false;
  if (cells.length === 3) return cells[0] === cells[1];
  return cells.length === 2 && degreesOf(csr)[cells[0] === cells[1] ? 0 : 1] === 1;
}

export function checkFirstRow({ reading, sample }: EdgeTable, byBlanks: boolean, csr: Csr): void {
  const [{ line, cells }, ...rest] = sample.rows;
  const isShort = cells.length === 2 && rest.every((row) => row.cells.length === 3);
  const edges = reading.builder.listed - 1;
  if (mayBeCounts(cells, edges, csr) || (isShort && edges > 1 && cells[1] === String(edges) && isNumeric(cells[0]))) {
    const skip = { options: { skipRows: line }, effect: "pass over it" };
    throw reading.fault(line, `${listed(cells)} may be the numbers of nodes and edges.`, [skip, AS_EDGE]);
  }
  if (mayBeHeader(sample, byBlanks, csr)) {
    throw reading.fault(line, `${listed(cells)} may be a header or a title, as no other row names them.`, HEADER_CURES);
  }
}

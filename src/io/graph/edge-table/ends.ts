// Which two columns hold the ends of the edges, by the user's word or under a header.
import { named } from "../../../core/option-names.ts";
import {
  type NamePair,
  namePairs,
  namesANode,
  namesAnIndex,
  namesATime,
  QUALIFIED,
  TWO_KINDS,
  weightRank,
} from "../../table/names.ts";
import { sharedValues, shareOf } from "../../table/profile.ts";
import type { Sample } from "../../table/sample.ts";
import {
  drawOnSameIds,
  type EdgeTable,
  ENOUGH_ROWS,
  type Ends,
  givenColumn,
  MAX_CHOICES,
  mayHoldIds,
  pairsOf,
  takeEnds,
} from "./edge-table.ts";

/** A pair of columns with no more values than this, beside one with many more, holds kinds or species. */
const FEW_VALUES = 30;

/**
 * Of pairs such as BioGRID's, which names each end in four ways and gives its organism, those that tell nodes apart:
 * with many values, few gaps and few loops. Pairs that give the same graph count as one.
 */
function distinctGraphs(pairs: NamePair[], sample: Sample): NamePair[] {
  const measured = pairs.map((pair) => {
    const [sources, targets] = [sample.profile(pair.source), sample.profile(pair.target)];
    const loops = sample.rows.filter(({ cells }) => cells[pair.source] === cells[pair.target]).length;
    const nodes = sources.distinct + targets.distinct - sharedValues(sources, targets);
    return { pair, nodes: 2 * loops > sample.rows.length ? 0 : nodes, gaps: sources.missing + targets.missing };
  });
  const most = Math.max(...measured.map(({ nodes }) => nodes));
  const large = measured.filter(({ nodes }) => 4 * nodes >= most || nodes > FEW_VALUES);
  const full = large.filter(({ gaps }) => large.every((other) => gaps <= other.gaps));
  return full.filter(({ nodes }, at) => at === 0 || Math.abs(nodes - full[0].nodes) > most / 5).map(({ pair }) => pair);
}

/** Letters say too little to show that a row is the header, but enough once that is known. */
function pairsOfLetters(header: string[]): Ends[] {
  const pairs = ["uv", "ui", "ij", "ht"].map((letters) => [...letters].map((letter) => header.indexOf(letter)) as Ends);
  return pairs.filter((ends) => !ends.includes(-1)).slice(0, 1);
}

/** The pairs of columns that the header names as ends. More than one is a choice. */
export function pairsByName(sample: Sample, header: string[]): Ends[] {
  const holdsIds = (column: number): boolean =>
    mayHoldIds(sample.profile(column)) && !sample.profile(column).time && !namesATime(header[column]);
  const pairs = namePairs(header).filter(
    ({ rank, source, target }) => rank < QUALIFIED || [source, target].every(holdsIds),
  );
  if (pairs.length === 0) return pairsOfLetters(header);
  const share = ({ source, target }: NamePair): boolean =>
    sharedValues(sample.profile(source), sample.profile(target)) > 0;
  // Two kinds of node, such as city and country, do not outweigh home_team and away_team.
  const rival = pairs[0].rank === TWO_KINDS && pairs.slice(1).find(share);
  if (rival) return [rival, pairs[0]].map(({ source, target }) => [source, target]);
  const best = pairs.filter(({ rank }) => rank === pairs[0].rank);
  // Beside bare names such as source and target, source_city only describes a node.
  const chosen = best.length < 2 || best[0].isBare ? best.slice(0, 1) : distinctGraphs(best, sample);
  // Names that only may be ends, such as start_page and end_page, do not outweigh two columns before them.
  if (pairs[0].rank === QUALIFIED && chosen.every(({ source, target }) => Math.min(source, target) > 1)) {
    if (!chosen.some(share) || drawOnSameIds(sample, [0, 1])) return [];
  }
  return chosen.map(({ source, target }) => [source, target]);
}

/** The pairs of `columns` that fit, under a header that does not name the ends. */
function pairsByValues(sample: Sample, columns: number[]): [pairs: Ends[], isClear: boolean] {
  const countsRows = (column: number): boolean => sample.profile(column).isCounter && sample.rows.length >= ENOUGH_ROWS;
  const isId = (column: number): boolean => mayHoldIds(sample.profile(column)) && !namesATime(sample.title(column));
  const unweighed = columns.length > 2 ? columns.filter((column) => weightRank(sample.title(column)) < 0) : columns;
  const ids = unweighed.length > 2 ? unweighed.filter(isId) : unweighed;
  if (ids.length === 2) return [pairsOf(ids), true];
  // A column that few rows fill is no end, and of an id and its name, one will do.
  const isFilled = (column: number): boolean => sample.profile(column).filled >= sample.profile(column).missing;
  const isFirstName = (column: number): boolean => !ids.some((own) => own < column && sample.areSynonyms(own, column));
  const pairs = pairsOf(ids.filter((column) => !countsRows(column) && isFilled(column) && isFirstName(column)));
  const isMany = (column: number): boolean =>
    sample.profile(column).kind === "text" || sample.profile(column).distinct > 10;
  const sharing = pairs.filter((ends) => ends.some(isMany) && drawOnSameIds(sample, ends));
  const size = (ends: Ends): number => Math.min(...ends.map((column) => sample.profile(column).distinct));
  const large = pairs.filter((ends) => size(ends) > 1 || sample.rows.length < ENOUGH_ROWS);
  // The id of a review or a payment names the row, and so never repeats.
  const repeats = (column: number): boolean => sample.profile(column).distinct < sample.rows.length;
  const isNode = (column: number): boolean => namesANode(sample.title(column)) && repeats(column);
  const nodes = (ends: Ends): number => ends.filter(isNode).length;
  const ranked = (sharing.length > 0 ? sharing : large).sort((a, b) => nodes(b) - nodes(a) || size(b) - size(a));
  if (sharing.length > 0) return [ranked, sharing.length === 1];
  // In a table of numbered nodes, a column may name each node's parent.
  const [counter] = ids.filter((column) => countsRows(column) && namesANode(sample.title(column)));
  const isParent = (column: number): boolean =>
    column !== counter &&
    sample.profile(column).distinct > 1 &&
    shareOf(sample.profile(column), (id) => sample.profile(counter).counts.has(id)) > 0.9;
  const parents = counter === undefined ? [] : ids.filter(isParent).map((column): Ends => [counter, column]);
  return [parents.length > 0 ? [...ranked.filter((ends) => nodes(ends) === 2), ...parents] : ranked, false];
}

function endsUnderHeader({ reading, sample, line }: EdgeTable, header: string[], given: number[]): Ends {
  const free = sample.columns.filter((column) => !namesAnIndex(header[column]) && !given.includes(column));
  const byName = pairsByName(sample, header);
  const [byValues, isClear] = byName.length > 0 ? [byName, byName.length === 1] : pairsByValues(sample, free);
  const known = Math.max(given[0], given[1]);
  if (known < 0 && isClear && !byValues[0].some((column) => given.includes(column))) return byValues[0];
  const others = (byName[0] ?? free).filter((column) => !given.includes(column) && weightRank(header[column]) < 0);
  if (known >= 0 && others.length === 1) return given[0] < 0 ? [others[0], known] : [known, others[0]];
  const reason = `cannot tell the two ends of an edge among the columns ${sample.titles()}.`;
  if (header.length < 2) throw reading.fault(line, `${reason} Name what divides them with ${named("delimiter")}.`);
  const cures = known < 0 ? byValues.slice(0, MAX_CHOICES).map((ends) => takeEnds(sample, ends)) : [];
  const advice =
    cures.length > 1 && cures.length === byValues.length
      ? ""
      : ` Name them with ${named("source")} and ${named("target")}.`;
  throw reading.fault(line, reason + advice, cures);
}

/** The ends that the user or the header names. Undefined if the table has no header and the user named none. */
export function namedEnds(table: EdgeTable): Ends | undefined {
  const { reading, sample, line } = table;
  const given = (["source", "target", "weight", "edgeIf", "time"] as const).map((option) => givenColumn(table, option));
  const [source, target] = given;
  if (source >= 0 && source === target) {
    throw reading.fault(line, `${named("source")} and ${named("target")} name the same column.`);
  }
  if (source >= 0 && target >= 0) return [source, target];
  if (sample.header) return endsUnderHeader(table, sample.header, given);
  if (source < 0 && target < 0 && !given.includes(0) && !given.includes(1)) return undefined;
  const free = [0, 1, 2, 3, 4].filter((column) => !given.includes(column));
  return [source, target].map((column) => (column >= 0 ? column : free.shift())) as Ends;
}

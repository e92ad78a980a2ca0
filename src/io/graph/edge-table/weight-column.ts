// Which column is the weight, and whether another says that some rows are no edges at all.
import type { Cure } from "../../../core/errors.ts";
import { named } from "../../../core/option-names.ts";
import { quote } from "../../../core/words.ts";
import { describesAnEnd, MEASURE_RANK, mayNameAnId, plainName, weightRank } from "../../table/names.ts";
import { isNumeric } from "../../table/numbers.ts";
import { type ColumnProfile, holdsNumbers, isTrue, shareOf } from "../../table/profile.ts";
import type { Sample } from "../../table/sample.ts";
import { type EdgeTable, type Ends, givenColumn, isThird, MAX_CHOICES, WIDEST_EDGE } from "./edge-table.ts";

const UNWEIGHTED: Cure = { options: { weighted: false }, effect: "give every edge the same weight" };
const AS_WEIGHTS: Cure = { options: { weighted: true }, effect: "take them as weights" };
/** Among fewer rows, zeros or a steady rise say nothing about a column. */
const PATTERN_ROWS = 10;

/** Names of a column that says whether its row is an edge. Others, such as is_fraud, more often describe the edge. */
const IS_EDGE =
  /^(label|class|y)$|\b(edge|link(ed)?|exists?|present|connected|interact\w*|valid|ok|active|keep|click(ed)?)\b/;

/** Numbers that do not grow with the strength of a tie. */
const NO_WEIGHT = /^((adj )?[pq] ?val(ue)?|p ?adj|fdr)$|\b(lat|lon|lng|latitude|longitude)$/;

function isFlag(profile: ColumnProfile): boolean {
  const isBinary = profile.kind === "boolean" || (profile.kind === "integer" && profile.min === 0 && profile.max === 1);
  return isBinary && shareOf(profile, isTrue) < 1 && shareOf(profile, isTrue) > 0;
}

/** A weight of 0 is rare, since such an edge is never walked: one row in 20 is too many. */
function hasManyZeros({ counts, filled }: ColumnProfile): boolean {
  return filled >= PATTERN_ROWS && 20 * ((counts.get("0") ?? 0) + (counts.get("0.0") ?? 0)) > filled;
}

/** Whether the rows list every pair in turn, as a melted matrix does: one end runs through the same ids again and again. */
function listsEveryPair(sample: Sample, ends: Ends): boolean {
  return ends.some((column) => {
    const [ids, period] = [sample.values(column), sample.profile(column).distinct];
    return period > 2 && ids.length > 2 * period && ids.every((id, row) => id === ids[row % period]);
  });
}

/** Whether a column is about the edge itself, and not an id, a row number or something about one end. */
export function describesEdge(sample: Sample, column: number): boolean {
  const { header, rows } = sample;
  const { isCounter, kind, distinct } = sample.profile(column);
  // The rows of a data frame keep their numbers when they are filtered or shuffled.
  const isIndex = isCounter || (!header && kind === "integer" && distinct === rows.length);
  if (column === 0 && rows.length > 1 && isIndex) return false;
  return !header || !(mayNameAnId(header[column]) || describesAnEnd(column, header));
}

class WeightFinder {
  private readonly sample: Sample;
  private readonly weighted?: boolean;

  constructor(
    private readonly table: EdgeTable,
    private readonly ends: Ends,
    private free: number[],
    private readonly hasCountLine: boolean,
  ) {
    this.sample = table.sample;
    this.weighted = table.reading.settings.weighted;
  }

  find(): { weight: number; flag: number } {
    const { table, sample } = this;
    const [given, givenFlag] = [givenColumn(table, "weight"), givenColumn(table, "edgeIf")];
    const flag = table.reading.settings.edgeIf !== undefined ? givenFlag : this.zerosOfMatrix(given);
    // A column that holds more than yes and no may be the weight as well.
    if (flag >= 0 && !(sample.profile(flag).max > 1) && sample.profile(flag).kind !== "number") this.remove(flag);
    if (!table.reading.wantsWeights) return { weight: -1, flag };
    if (given >= 0) return { weight: given, flag };
    const expected = this.expected();
    if (this.weighted === false) return { weight: expected, flag };
    this.remove(expected);
    if (table.reading.settings.edgeIf === undefined && flag < 0) this.askAboutFlags(expected);
    if (flag < 0 && expected >= 0 && !this.weighted) this.checkValues(expected);
    return { weight: this.resolve(expected), flag };
  }

  private remove(column: number): void {
    this.free = this.free.filter((own) => own !== column);
  }

  private rankOf(column: number): number {
    return weightRank(this.sample.header?.[column] ?? "");
  }

  private ask(reason: string, cures: Cure[]): never {
    throw this.table.reading.fault(this.table.line, reason, cures);
  }

  /** In a list of every pair, the column whose zeros say that a pair is no edge. */
  private zerosOfMatrix(given: number): number {
    const { sample } = this;
    const [column, other] = given >= 0 ? [given] : this.free.filter((own) => sample.profile(own).kind !== "text");
    if (column === undefined || other !== undefined) return -1;
    const hasZeros = sample.profile(column).min === 0 || isFlag(sample.profile(column));
    return hasZeros && listsEveryPair(sample, this.ends) ? column : -1;
  }

  /** The column that its name or its place makes the weight. */
  private expected(): number {
    const { sample, free } = this;
    const namesTarget = sample.profile(2).kind === "text" && sample.areSynonyms(1, 2);
    // Where the sample has two columns, later rows may have a third.
    const isOpen = sample.width < 3 || (free.includes(2) && sample.profile(2).kind !== "boolean" && !namesTarget);
    if (isThird(sample, this.ends, 2) && isOpen) return 2;
    const fitting = free.filter((column) => {
      const { filled, missing } = sample.profile(column);
      const rank = this.rankOf(column);
      return rank === 0 || (rank > 0 && filled >= missing && sample.values(column).some(isNumeric));
    });
    const best = fitting.filter((column) => fitting.every((other) => this.rankOf(column) <= this.rankOf(other)));
    if (best.length > 1 && this.weighted !== false) this.askForWeight(best);
    return best[0] ?? -1;
  }

  private askAboutFlags(weight: number): void {
    const { sample, weighted } = this;
    const mayBeFlag = isThird(sample, this.ends, weight) && !weighted && sample.rows.length >= PATTERN_ROWS;
    const flags = [...(mayBeFlag ? [weight] : []), ...this.free].filter(
      (column) => isFlag(sample.profile(column)) && describesEdge(sample, column),
    );
    const isLikely = (column: number): boolean => {
      const name = plainName(sample.header?.[column] ?? "");
      return sample.width === 3 || !sample.header || IS_EDGE.test(name);
    };
    const flag = flags.find(isLikely) ?? flags[0];
    if (flag === undefined || (weighted && weight < 0)) return;
    const all = weight === flag ? UNWEIGHTED.options : { edgeIf: false };
    const cures = [
      { options: { edgeIf: sample.key(flag) }, effect: "leave out the rows where it is 0 or false" },
      { options: all, effect: "take every row as an edge" },
    ];
    this.ask(`${sample.titles([flag])} may say whether each row is an edge.`, isLikely(flag) ? cures : cures.reverse());
  }

  /** Stops if the values of a column that is not named as the weight look like something else. */
  private checkValues(column: number): void {
    const { sample } = this;
    const profile = sample.profile(column);
    const { kind, time, filled, distinct, min, max, isSorted } = profile;
    if (this.rankOf(column) === MEASURE_RANK && hasManyZeros(profile)) {
      const key = sample.key(column);
      this.ask(`${sample.titles([column])} is often 0, and an edge of weight 0 is never walked.`, [
        { options: { weight: key, edgeIf: key }, effect: "leave out those rows" },
        UNWEIGHTED,
      ]);
    }
    if (sample.header) return;
    // A log may count its seconds from the first event.
    const isClock = kind === "integer" && isSorted && min === 0 && filled >= PATTERN_ROWS && max > 10 * filled;
    if (isClock || (time && (time !== "year" || filled > 2))) {
      const reason = `the third column may hold times, such as ${quote(sample.values(column).at(-1) ?? "")}.`;
      this.ask(reason, [{ options: { time: "3" }, effect: "take them as times" }, AS_WEIGHTS]);
    }
    // Codes count from 0 with few gaps, and the first is a common one.
    const areCodes = kind === "integer" && min === 0 && max > 0 && max <= 4 * distinct;
    if (areCodes && (this.hasCountLine || (hasManyZeros(profile) && 3 * distinct <= filled))) {
      const reason = "the third column counts from 0, so it may hold the numbers of relations.";
      this.ask(reason, [{ ...UNWEIGHTED, effect: "merge the relations" }, AS_WEIGHTS]);
    }
  }

  /** `expected`, if no other column could be the weight in its place. */
  private resolve(expected: number): number {
    const { sample, weighted, free } = this;
    if (expected >= 0 && sample.isWhole && sample.profile(expected).max < 0) {
      this.ask(`every weight in ${sample.titles([expected])} is negative. Make them positive.`, [UNWEIGHTED]);
    }
    // A third column that is always 1 may only keep the place of the real weight.
    const isIdle =
      !sample.header && sample.profile(expected).distinct === 1 && sample.profile(expected).filled >= PATTERN_ROWS;
    if (expected >= 0 && (weighted || (this.rankOf(expected) !== MEASURE_RANK && !isIdle))) return expected;
    const others = free.filter((column) => {
      const profile = sample.profile(column);
      if (!holdsNumbers(profile) || !describesEdge(sample, column)) return false;
      if (!weighted && NO_WEIGHT.test(plainName(sample.header?.[column] ?? ""))) return false;
      // A database such as BioGRID exports many columns that few rows fill.
      if (profile.missing > profile.filled) return weighted || sample.width <= WIDEST_EDGE;
      return weighted || (profile.distinct > 1 && !isFlag(profile));
    });
    if (weighted && (others.length === 1 || free.length === 1)) return others[0] ?? free[0];
    if (others.length > 0) this.askForWeight(expected >= 0 && !isIdle ? [expected, ...others] : others);
    if (weighted && free.length > 0) this.ask(`no column is named as a weight. Name it with ${named("weight")}.`, []);
    return expected;
  }

  private askForWeight(columns: number[]): never {
    const { sample } = this;
    const isSigned = (column: number): number => Number(sample.profile(column).min < 0);
    const cures = columns
      .toSorted((a, b) => isSigned(a) - isSigned(b))
      .slice(0, MAX_CHOICES)
      .map((column) => ({
        options: { weight: sample.key(column), ...(isSigned(column) ? { dropNegative: true } : {}) },
        effect: `weigh the edges by ${columns.length > 1 ? sample.titles([column]) : "it"}`,
      }));
    const names = sample.titles(columns);
    const reason = columns.length > 1 ? `the weight may be any of ${names}.` : `${names} may be the weight.`;
    const { filled, missing } = sample.profile(columns[0]);
    this.ask(reason, missing > filled ? [UNWEIGHTED, ...cures] : [...cures, UNWEIGHTED]);
  }
}

/** Chooses among the `free` columns. `hasCountLine` says that the file opens as those of knowledge graphs do. */
export function chooseWeight(
  table: EdgeTable,
  ends: Ends,
  free: number[],
  hasCountLine: boolean,
): { weight: number; flag: number } {
  return new WeightFinder(table, ends, free, hasCountLine).find();
}

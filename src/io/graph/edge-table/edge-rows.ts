// Turns the rows of a table into edges, once its columns have their roles.

import { IdTable } from "../../../core/graph/ids.ts";
import { NO_TIME } from "../../../core/graph/time-column.ts";
import { counted, quote } from "../../../core/words.ts";
import { parseDelimiter } from "../../table/delimiter.ts";
import { isWrittenAsMissing, NumberParser } from "../../table/numbers.ts";
import { isTrue } from "../../table/profile.ts";
import { Sample } from "../../table/sample.ts";
import type { Row } from "../../table/scanner.ts";
import { nameNodes } from "../node-names.ts";
import { fieldsOfDict, weightInDict } from "../python-dict.ts";
import type { Reading } from "../reading.ts";
import { checkNamedApart } from "./all-numbers.ts";
import { askAboutBaskets, idsIn } from "./baskets.ts";
import { EdgeBatch } from "./edge-batch.ts";
import { AS_ADJACENCY, type EdgeTable, takeEnds } from "./edge-table.ts";
import { namedEnds } from "./ends.ts";
import { AS_MISSING, checkIdSpellings, Spellings } from "./id-spellings.ts";
import { chooseRoles, type EdgeRoles, noteRoles, type RoleHints, undecidedColumns } from "./roles.ts";
import { checkSides, prepareSides } from "./sides.ts";
import { TimeCells } from "./time-cells.ts";
import { DIRECTED, NEGATIVE } from "./vocabulary.ts";

export interface RowRules extends RoleHints {
  /** A row with more cells than this is a fault. */
  width?: number;
}

/** Bounds the memory where a column that should have few values has a new one in each row. */
const MAX_WORDS = 100_000;

/** The text of cells that come again and again, such as relations, decoded once each. */
class Words {
  private readonly numbers = new IdTable();
  private readonly texts: string[] = [];

  of(row: Row, cell: number): string {
    if (row.isEmpty(cell) || this.texts.length === MAX_WORDS) return row.text(cell);
    const number = row.node(cell, this.numbers);
    this.texts[number] ??= row.text(cell);
    return this.texts[number];
  }
}

export class EdgeRows {
  /** Every row is one edge between ids as written, so only its ends, weight and time need be read. */
  isPlain: boolean;
  readonly times?: TimeCells;
  /** The undecided columns, each with the one value that it has had. A row with another must go through `add`. */
  watched: { column: number; value: Uint8Array }[] = [];
  private readonly reading: Reading;
  private readonly batch: EdgeBatch;
  private readonly numbers: NumberParser;
  private readonly width: number;
  private readonly hasDicts: boolean;
  private readonly separator?: string;
  private readonly words = new Words();
  private readonly spellings = new Spellings();
  private readonly areSidesGuessed: boolean;
  /** Rows that their flag or a missing end made no edge. */
  private readonly skipped = { flagged: 0, incomplete: 0 };

  constructor(
    private table: EdgeTable,
    readonly roles: EdgeRoles,
    private readonly rules: RowRules = {},
  ) {
    const { width = Infinity, hasDicts = false } = rules;
    const { reading, sample } = table;
    const { splitTargets = "none", missingIds, mergeSpellings } = reading.settings;
    const { source, target, weight, time, relation, sign, flag, direction, node } = roles;
    if (!hasDicts) this.watch();
    this.areSidesGuessed = prepareSides(table, [source, target]);
    this.reading = reading;
    this.batch = new EdgeBatch(reading.builder, source, target);
    this.numbers = new NumberParser(sample.values(weight));
    if (time >= 0 && reading.settings.time !== false) this.times = new TimeCells(table, time);
    this.width = width;
    this.hasDicts = hasDicts;
    this.separator = splitTargets === "none" ? undefined : parseDelimiter(splitTargets, "splitTargets");
    this.isPlain =
      Math.max(relation, sign, flag, direction, node) < 0 && !this.separator && !missingIds && !mergeSpellings;
  }

  /** The columns that are read. */
  get columns(): number[] {
    const used = { ...this.roles, time: this.times ? this.roles.time : -1 };
    return [...new Set([...Object.values(used), ...this.watched.map(({ column }) => column)])].filter(
      (column) => column >= 0,
    );
  }

  add(row: Row): void {
    const { source, target } = this.roles;
    if (row.count > this.width) this.checkWidth(row);
    if (this.watched.length > 0 && this.showsMore(row)) this.reconsider(row);
    if (row.isEmpty(source) || row.isEmpty(target)) this.addIncomplete(row);
    else if (this.isPlain) this.batch.push(row, this.weightOf(row), this.timeOf(row));
    else this.addByRoles(row);
  }

  /** Call it before the bytes of the rows that were added are overwritten. */
  flush(row: Row): void {
    this.batch.flush(row);
  }

  /** Checks and notes what only the whole table shows. */
  finish(): void {
    const { reading, roles, skipped } = this;
    const { builder, notes } = reading;
    const { header, width } = this.table.sample;
    if (!this.hasDicts && (header || width > 2 || roles.source > 0)) noteRoles(this.table, roles);
    checkIdSpellings(reading);
    if (this.areSidesGuessed) checkSides(reading);
    checkNamedApart(this.table, roles);
    const unweighed =
      builder.weighted && reading.settings.weighted !== false ? builder.listed - reading.weightCount : 0;
    if (unweighed > 0) notes.push(`${counted(unweighed, "empty weight")} taken as 1`);
    if (skipped.flagged > 0) {
      notes.push(
        `left out ${counted(skipped.flagged, "row")} where ${this.table.sample.titles([roles.flag])} is 0 or false`,
      );
    }
    if (skipped.incomplete > 0) notes.push(`${counted(skipped.incomplete, "row")} with a missing end`);
    if (roles.node >= 0) nameNodes(reading, ["label"]);
  }

  private watch(): void {
    const { sample } = this.table;
    const lastOf = (column: number): Uint8Array => new TextEncoder().encode(sample.values(column).at(-1) ?? "");
    this.watched = undecidedColumns(sample, this.roles).map((column) => ({ column, value: lastOf(column) }));
  }

  /** Whether the row has a new value in an undecided column. */
  private showsMore(row: Row): boolean {
    for (const { column, value } of this.watched) {
      if (!row.isEmpty(column) && !row.holds(column, value) && !this.isKnown(row, column)) return true;
    }
    return false;
  }

  private isKnown(row: Row, column: number): boolean {
    const [cell, { counts }] = [row.text(column), this.table.sample.profile(column)];
    return counts.has(cell) || (isWrittenAsMissing(cell) && !(cell === "-" && counts.has("+")));
  }

  /** Decides the roles again with this row in the sample. The rows so far stand, as they were all alike. */
  private reconsider(row: Row): void {
    const { roles, table } = this;
    const sample = new Sample([...table.sample.rows, { line: row.line, cells: row.texts() }], table.sample.header);
    this.table = { ...table, sample, line: row.line };
    const { sign, flag, direction, weight } = chooseRoles(this.table, [roles.source, roles.target], this.rules);
    this.flush(row);
    Object.assign(roles, { sign, flag, direction, weight });
    this.isPlain &&= Math.max(sign, flag, direction) < 0;
    this.watch();
  }

  private weightOf(row: Row): number {
    const { weight } = this.roles;
    if (this.hasDicts) return row.count < 3 ? 1 : weightInDict(this.reading, row.texts().slice(2).join(" "), row.line);
    return weight >= 0 && weight < row.count ? this.reading.weightIn(row, weight, this.numbers) : 1;
  }

  private timeOf(row: Row): number {
    if (!this.hasDicts || row.count < 3) return this.times ? this.times.inRow(row) : NO_TIME;
    return this.reading.timeAmong(fieldsOfDict(row.texts().slice(2).join(" ")), row.line);
  }

  private checkWidth(row: Row): void {
    const { length } = row.texts();
    if (length <= this.width) return;
    const { sample } = this.table;
    if (sample.header) {
      throw row.fault(
        `the row has ${length} columns, more than the header. Put quotes around a value that holds the delimiter.`,
      );
    }
    const ignore = { ...takeEnds(sample, [this.roles.source, this.roles.target]), effect: "ignore the other columns" };
    throw row.fault(`the row has ${length} columns, more than those above.`, [AS_ADJACENCY, ignore]);
  }

  /** A row with an empty end. */
  private addIncomplete(row: Row): void {
    const { reading, roles, table } = this;
    const [hasSource, hasTarget] = [!row.isEmpty(roles.source), !row.isEmpty(roles.target)];
    if (roles.node >= 0 && !hasSource && !hasTarget && !row.isEmpty(roles.node)) this.declareNode(row);
    else if (reading.settings.missingIds || (this.separator && hasSource)) this.addByRoles(row);
    else if (row.count === 1 && !table.sample.header && table.sample.width < 2) {
      throw row.fault(`${quote(row.text(0))} is only one id, and an edge needs two. Check what divides the columns.`);
    } else {
      const lack =
        row.count === 1 ? `${quote(row.text(0))} is only one id` : `the edge has no ${hasSource ? "target" : "source"}`;
      const mayBeNode = (hasSource || hasTarget) && !/^((grand )?total|sum|```)$/i.test(row.text(0));
      throw row.fault(`${lack}. Fill it in, or remove the row.`, mayBeNode ? [AS_MISSING] : []);
    }
  }

  private declareNode(row: Row): void {
    const { builder, attributes, settings } = this.reading;
    this.flush(row);
    const node = row.node(this.roles.node, builder.ids);
    const wanted = ["label", settings.nodeId, settings.nodeType].map((name) => name?.toLowerCase());
    for (const [column, name] of (this.table.sample.header ?? []).slice(0, this.roles.source).entries()) {
      const values = attributes.get(name) ?? [];
      attributes.set(name, values);
      if (wanted.includes(name.toLowerCase())) values[node] = row.text(column);
    }
  }

  /** The nodes that a cell names: none, one or several. */
  private nodesIn(row: Row, column: number): number[] {
    const { builder, settings } = this.reading;
    const ids = column === this.roles.source ? builder.ids : builder.targetIds;
    const separator = column === this.roles.target ? this.separator : undefined;
    if (!separator && !settings.missingIds && !settings.mergeSpellings) return [row.node(column, ids)];
    const cell = row.text(column);
    return (separator ? idsIn(cell, separator) : [cell])
      .filter((id) => id !== "" && !(settings.missingIds && isWrittenAsMissing(id)))
      .map((id) => ids.add(settings.mergeSpellings ? this.spellings.of(id) : id));
  }

  /** Applies every role to a row. Its nodes are kept even if it is no edge, unless its relation is left out. */
  private addByRoles(row: Row): void {
    const { reading, skipped } = this;
    const { builder } = reading;
    const { source, target, relation, sign, flag, direction } = this.roles;
    if (relation >= 0 && !reading.relations.keeps(this.words.of(row, relation))) return;
    const [[from], targets] = [this.nodesIn(row, source), this.nodesIn(row, target)];
    if (from === undefined || targets.length === 0) skipped.incomplete++;
    else if (flag >= 0 && !isTrue(this.words.of(row, flag))) skipped.flagged++;
    else {
      const mark = sign < 0 ? "" : this.words.of(row, sign);
      const isNegative = mark.startsWith("-") || NEGATIVE.test(mark);
      const way = direction < 0 ? "" : this.words.of(row, direction);
      const time = this.timeOf(row);
      for (const to of targets) {
        const weight = isNegative ? reading.negative(row.line, `sign ${quote(mark)}`) : this.weightOf(row);
        if (way === "") builder.add(from, to, weight, time);
        else builder.addStated(from, to, weight, DIRECTED.test(way) || isTrue(way), time);
      }
    }
  }
}

/** For a table with named columns that does not come as text. Its rows are added through `Row.fill`. */
export function edgeRowsOf(reading: Reading, sample: Sample): EdgeRows {
  const table = { reading, sample, line: 0 };
  const ends = namedEnds(table) ?? [0, 1];
  askAboutBaskets(table, ends);
  return new EdgeRows(table, chooseRoles(table, ends));
}

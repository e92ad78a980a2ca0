import type { Cure, NodevecError } from "../../core/errors.ts";
import { DROPPED, GraphBuilder, weightFault } from "../../core/graph/builder.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { IGNORE_TIMES, NO_TIME, TimeColumn } from "../../core/graph/time-column.ts";
import { named } from "../../core/option-names.ts";
import { counted, quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { MAX_DECLARED_NODES } from "../limits.ts";
import { namesADuration, namesATime, timeRank } from "../table/names.ts";
import { isAbsent, isWrittenAsMissing, type NumberParser } from "../table/numbers.ts";
import type { Row } from "../table/scanner.ts";
import type { TableChoices } from "../table-text.ts";
import { faultAt } from "../text.ts";
import { type Attribute, type Fields, MAX_NAMES, type Watcher } from "./attributes.ts";
import { Relations } from "./relations.ts";
import type { ReaderSettings } from "./settings.ts";

/** A format's reader. A text format is handed UTF-8. */
export type GraphReader = (chunks: Chunks, reading: Reading) => Promise<void>;

/** One file being read: what the user asked for, and what has been found. */
export class Reading {
  readonly builder = new GraphBuilder();
  /** What the summary says about how the file was understood. */
  readonly notes: string[] = [];
  /** A reader of triples asks `relations.keeps(name)` of each edge. */
  readonly relations: Relations;
  readonly attributes = new Map<string, Attribute>();
  /** Set by a reader that has doubts which only the finished graph can settle. */
  checkGraph?: (csr: Csr) => void;
  /** How many edges were given a weight. */
  weightCount = 0;
  /** The column or attribute that gives the times. */
  timeName?: string;
  /** The attribute that names the nodes. */
  idAttribute?: Attribute;
  /** Whether each name of an edge attribute is that of a time, since every edge of a graph without times asks. */
  private readonly timeNames = new Map<string, boolean>();
  readonly signal?: AbortSignal;
  readonly watcher?: Watcher;
  readonly parts: TableChoices["parts"];
  /** Otherwise, unless the file is read for its labels, only the attributes that name and type nodes are kept. */
  keepsAttributes = false;
  /** Set if the file is read for its labels. */
  readonly labels?: { column?: string };

  constructor(
    readonly name: string,
    readonly settings: ReaderSettings,
    { signal, labels, watcher, parts }: Partial<Pick<Reading, "signal" | "labels" | "watcher" | "parts">>,
  ) {
    this.relations = new Relations(settings.relation);
    this.signal = signal;
    this.labels = labels;
    this.watcher = watcher;
    this.parts = parts;
  }

  fault(line: number, message: string, cures?: Cure[]): NodevecError {
    return faultAt(this.name, line, message, cures);
  }

  /** Checks and notes what only the whole file shows. */
  finish(): void {
    const { fault, note } = this.relations;
    if (fault) throw this.fault(0, fault);
    const { time } = this.settings;
    if (time && !this.builder.times) {
      throw this.fault(0, `${named("time", time)} names no column or edge attribute.`, [IGNORE_TIMES]);
    }
    if (note) this.notes.push(note);
    if (this.builder.dropped > 0) this.notes.push(`dropped ${counted(this.builder.dropped, "negative edge")}`);
  }

  /** Weights that are to be ignored are still read if their sign matters. */
  get wantsWeights(): boolean {
    return this.settings.weighted !== false || this.settings.dropNegative === true;
  }

  /** What to give the builder as the weight of a negative edge. `what` says what made it so. */
  negative(line: number, what: string): number {
    this.weightCount++;
    if (this.settings.dropNegative) return DROPPED;
    const cures = [{ options: { dropNegative: true }, effect: "leave out the negative edges" }];
    throw this.fault(line, `${what} is negative, and an edge can only draw its ends together.`, cures);
  }

  /** What to give the builder for `weight`, if it is a valid one. `written` is how the file spells it. */
  weight(weight: number, line: number, written?: string): number {
    if (weight < 0) return this.negative(line, `weight ${quote(written ?? String(weight))}`);
    const fault = weightFault(weight);
    if (fault) {
      const cures = [{ options: { weighted: false }, effect: "ignore the weights" }];
      throw this.fault(line, `weight ${quote(written ?? String(weight))} ${fault}. Fix the value.`, cures);
    }
    this.builder.weighted = true;
    this.weightCount++;
    return weight;
  }

  /** The weight in a cell. A missing one is 1. */
  weightIn(row: Row, cell: number, numbers: NumberParser): number {
    if (row.isEmpty(cell) || !this.wantsWeights) return 1;
    const weight = numbers.read(row, cell);
    if (!weightFault(weight)) return this.weight(weight, row.line);
    return isAbsent(row.text(cell)) ? 1 : this.weight(weight, row.line, row.text(cell));
  }

  /** Takes the edges' times from this column or attribute. */
  takeTimes(name: string, holdsDates?: boolean): TimeColumn {
    const { time, dateOrder } = this.settings;
    this.timeName = name;
    this.builder.times = new TimeColumn({
      dateOrder,
      holdsDates,
      isRequired: Boolean(time),
      fault: this.fault.bind(this),
    });
    return this.builder.times;
  }

  /** What to give the builder for a time as it is written. */
  time(written: string, line: number): number {
    return isWrittenAsMissing(written) ? NO_TIME : (this.builder.times?.read(written, line) ?? NO_TIME);
  }

  /** The time among an edge's attributes. The whole file takes it from the best that the first edge with any has. */
  timeAmong(fields: Fields, line: number): number {
    const { time } = this.settings;
    if (time === false) return NO_TIME;
    if (this.timeName === undefined) {
      const names = fields.map(([name]) => name);
      const best = time
        ? names.find((name) => name.toLowerCase() === time.toLowerCase())
        : names.filter((name) => this.isTime(name)).sort((a, b) => timeRank(a) - timeRank(b))[0];
      if (best === undefined) return NO_TIME;
      this.takeTimes(best);
    }
    return this.time(fields.find(([name]) => name === this.timeName)?.[1] ?? "", line);
  }

  /** Refuses a declared number of nodes that is past the limit. */
  checkSize(nodes: number, line: number): void {
    if (nodes > MAX_DECLARED_NODES) throw this.fault(line, `it declares ${nodes} nodes, and the limit is 50,000,000.`);
  }

  private isTime(name: string): boolean {
    const isTime = this.timeNames.get(name) ?? (namesATime(name) && !namesADuration(name));
    if (this.timeNames.size < MAX_NAMES) this.timeNames.set(name, isTime);
    return isTime;
  }
}

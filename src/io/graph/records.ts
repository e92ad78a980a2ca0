// For formats that declare each node and edge as a record with attributes: GML, GraphML, GEXF, DOT and JSON.

import type { IdTable } from "../../core/graph/ids.ts";
import { named } from "../../core/option-names.ts";
import { listed, quote } from "../../core/words.ts";
import { weightRank } from "../table/names.ts";
import { toNumber } from "../table/numbers.ts";
import { addValue, type Fields, MAX_NAMES } from "./attributes.ts";
import { nameNodes } from "./node-names.ts";
import type { Reading } from "./reading.ts";

export interface EdgeRecord {
  line: number;
  source: string | undefined;
  target: string | undefined;
  fields: Fields;
  /** If the edge states it. */
  directed?: boolean;
}

/** Ranks above this one are names that only end in "weight" or "score". */
const LAST_PLAIN_RANK = 3;

export class Records {
  /** By node: 0 once it is declared, and until then the line of the first edge that named it. */
  private readonly awaited: number[] = [];
  private readonly needed: Set<string | undefined>;
  private readonly ranks = new Map<string, number>();
  private weightName?: string;
  private weightRank = Infinity;
  private hasDeclarations = false;

  constructor(private readonly reading: Reading) {
    const { nodeId, nodeType } = reading.settings;
    this.needed = new Set(["label", "name", "type", "bipartite", nodeId?.toLowerCase(), nodeType?.toLowerCase()]);
  }

  node(line: number, id: string | undefined, fields: Fields): void {
    const { builder } = this.reading;
    if (builder.sides)
      throw this.reading.fault(line, `${named("bipartite")} cannot split declared nodes. Use ${named("nodeType")}.`);
    const node = this.numberOf(id, line, "the node has no id");
    if (this.awaited[node] === 0) throw this.reading.fault(line, `the node ${quote(id ?? "")} is declared twice.`);
    this.awaited[node] = 0;
    this.hasDeclarations = true;
    for (const [name, value] of fields) this.keep(node, name, value);
    this.reading.watcher?.node(node, fields);
  }

  /** Numbers a node that will be declared once all its attributes are known. */
  mention(line: number, id: string): void {
    this.numberOf(id, line, "the node has no id");
    this.hasDeclarations = true;
  }

  edge({ line, source, target, fields, directed }: EdgeRecord): void {
    const { builder, settings } = this.reading;
    if (settings.bipartite && !this.hasDeclarations) builder.splitSides();
    const from = this.numberOf(source, line, "the edge has no source");
    const to = this.numberOf(target, line, "the edge has no target", builder.targetIds);
    const weight = this.weightOf(fields, line);
    const time = this.reading.timeAmong(fields, line);
    if (directed === undefined) builder.add(from, to, weight, time);
    else builder.addStated(from, to, weight, directed, time);
    this.reading.watcher?.edge(from, to, fields);
  }

  /** `names` are the attributes that may name the nodes, the best first. */
  finish(names: string[]): void {
    const { reading, weightName } = this;
    const missing = this.hasDeclarations ? this.awaited.findIndex((line) => line > 0) : -1;
    if (missing >= 0) {
      const id = quote(reading.builder.ids.at(missing));
      throw reading.fault(this.awaited[missing], `the edge names the node ${id}, which is not declared.`);
    }
    const { weight } = reading.settings;
    const ignored = [...this.ranks.keys()].filter((name) => name !== weightName && name !== reading.timeName);
    if (weight !== undefined && weightName === undefined && reading.wantsWeights) {
      const known = ignored.length > 0 ? `The attributes are ${listed(ignored)}.` : "The edges have none.";
      throw reading.fault(0, `${named("weight")} ${quote(weight)} is not an edge attribute. ${known}`);
    }
    if (weightName !== undefined) reading.notes.push(`weights from ${listed([weightName])}`);
    if (ignored.length > 0) reading.notes.push(`ignored the edges' ${listed(ignored)}`);
    nameNodes(reading, names);
  }

  private numberOf(
    id: string | undefined,
    line: number,
    whenMissing: string,
    ids: IdTable = this.reading.builder.ids,
  ): number {
    if (id === undefined || id === "") throw this.reading.fault(line, `${whenMissing}.`);
    if (!id.isWellFormed()) throw this.reading.fault(line, `the id ${quote(id)} is not valid Unicode.`);
    const node = ids.add(id);
    if (node === this.awaited.length) this.awaited.push(line);
    return node;
  }

  private keep(node: number, name: string, value: string): void {
    const { attributes, labels, keepsAttributes } = this.reading;
    if (!attributes.has(name) && attributes.size < MAX_NAMES) attributes.set(name, []);
    const attribute = attributes.get(name);
    if (attribute && (labels || keepsAttributes || this.needed.has(name.toLowerCase())))
      addValue(attribute, node, value);
  }

  private rankOf(name: string): number {
    let rank = this.ranks.get(name);
    if (rank === undefined) {
      const { weight } = this.reading.settings;
      if (weight !== undefined) rank = name.toLowerCase() === weight.toLowerCase() ? 0 : -1;
      // In a drawing, w is a width.
      else rank = name === "w" || weightRank(name) > LAST_PLAIN_RANK ? -1 : weightRank(name);
      if (this.ranks.size < MAX_NAMES) this.ranks.set(name, rank);
    }
    return this.reading.wantsWeights ? rank : -1;
  }

  /** The whole file takes its weights from one attribute: the best that any edge has. */
  private weightOf(fields: Fields, line: number): number {
    let written = "";
    for (const [name, value] of fields) {
      const rank = this.rankOf(name);
      if (rank < 0 || rank > this.weightRank) continue;
      if (rank < this.weightRank) this.reading.builder.forgetWeights();
      this.weightRank = rank;
      this.weightName = name;
      written = value.trim();
    }
    return written === "" ? 1 : this.reading.weight(toNumber(written), line, written);
  }
}

// Graphviz's DOT. Subgraphs are flattened, and ports are dropped.
// The parsers on npm do not serve: dotparser turns the ids 007 and 7 into one number and takes exponential time on
// nested braces, and @ts-graphviz/ast refuses a subgraph as the end of an edge.

import { counted } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { MAX_DEPTH } from "../limits.ts";
import { wholeText } from "../text.ts";
import type { Fields } from "./attributes.ts";
import { DotTokens } from "./dot-tokens.ts";
import type { Reading } from "./reading.ts";
import { type EdgeRecord, Records } from "./records.ts";

/** Characters in a file, which is held whole. A string can hold twice as many. */
const MAX_TEXT = 250_000_000;
/** Edges that subgraphs may stand for, as in {a b} -> {c d}: a few seconds of work. */
const MAX_IMPLIED_EDGES = 5_000_000;
/** Attributes of one node or edge. Graphviz defines under 200, and defaults are copied to every statement. */
const MAX_ATTRIBUTES = 250;

type Defaults = Record<"node" | "edge", Fields>;
/** A node, or a subgraph as the ranges of `mentions` that it spans. */
type End = string[] | { ranges: [start: number, end: number][] };

class Dot {
  private readonly records: Records;
  private readonly nodes = new Map<string, { line: number; fields: Fields }>();
  /** Every node named inside a subgraph, in order. */
  private readonly mentions: string[] = [];
  private readonly subgraphs = new Map<string, [number, number][]>();
  /** In a strict graph, an edge that is stated again is the same edge. */
  private strictEdges?: Map<string, EdgeRecord>;
  private directed = false;
  private depth = 0;
  private implied = 0;

  constructor(
    private readonly tokens: DotTokens,
    private readonly reading: Reading,
  ) {
    this.records = new Records(reading);
  }

  read(): void {
    const { tokens, records } = this;
    if (tokens.accept("strict")) this.strictEdges = new Map();
    this.directed = this.reading.builder.directed = tokens.accept("digraph");
    if (!this.directed) tokens.expect("graph");
    tokens.optionalId();
    this.block({ node: [], edge: [] });
    tokens.accept(";");
    if (/graph|strict/.test(tokens.kind)) tokens.fail("a second graph starts here. Save each in a file of its own.");
    tokens.expect("end");
    for (const edge of this.strictEdges?.values() ?? []) records.edge(edge);
    for (const [id, { line, fields }] of this.nodes) records.node(line, id, fields);
    // A label in DOT is text to draw, and the ids are the names.
    records.finish([]);
  }

  private block(outer: Defaults): void {
    const { tokens } = this;
    const defaults = { ...outer };
    if (++this.depth > MAX_DEPTH) tokens.fail(`subgraphs are nested more than ${MAX_DEPTH} deep, which is the limit.`);
    tokens.expect("{");
    while (!tokens.accept("}")) {
      const { kind } = tokens;
      if (kind === "node" || kind === "edge") {
        tokens.accept(kind);
        defaults[kind] = this.merged(defaults[kind], this.attributes());
      } else if (tokens.accept("graph")) this.attributes();
      else if (!tokens.accept(";")) this.statement(defaults);
    }
    this.depth--;
  }

  private statement(defaults: Defaults): void {
    const { tokens } = this;
    const { line } = tokens;
    const first = tokens.optionalId();
    if (first !== undefined && tokens.accept("=")) return void tokens.id();
    const ends = [this.end(defaults, first)];
    while (tokens.kind === "->" || tokens.kind === "--") {
      tokens.expect(this.directed ? "->" : "--");
      ends.push(this.end(defaults, tokens.optionalId()));
    }
    const own = this.attributes();
    for (let at = 1; at < ends.length; at++) this.join(ends[at - 1], ends[at], line, defaults.edge, own);
    if (ends.length > 1 || !Array.isArray(ends[0])) return;
    for (const node of ends[0].flatMap((id) => this.nodes.get(id) ?? [])) node.fields = this.merged(node.fields, own);
  }

  /** A list of nodes that starts with `first`, or else a subgraph. */
  private end(defaults: Defaults, first?: string): End {
    const { tokens, mentions } = this;
    if (first !== undefined) {
      const ids = [this.node(first, defaults)];
      while (tokens.accept(",")) ids.push(this.node(tokens.id(), defaults));
      return ids;
    }
    if (tokens.kind !== "subgraph" && tokens.kind !== "{") tokens.expect("id");
    const name = tokens.accept("subgraph") ? tokens.optionalId() : undefined;
    const ranges = (name !== undefined && this.subgraphs.get(name)) || [];
    if (name !== undefined) this.subgraphs.set(name, ranges);
    const start = mentions.length;
    if (name === undefined || tokens.kind === "{") this.block(defaults);
    if (mentions.length > start) ranges.push([start, mentions.length]);
    return { ranges };
  }

  private node(id: string, defaults: Defaults): string {
    const { tokens, nodes } = this;
    if (!nodes.has(id)) {
      this.records.mention(tokens.line, id);
      nodes.set(id, { line: tokens.line, fields: defaults.node });
    }
    if (this.depth > 1) this.mentions.push(id);
    while (tokens.accept(":")) tokens.id();
    return id;
  }

  private attributes(): Fields {
    const { tokens } = this;
    const fields: Fields = [];
    while (tokens.accept("[")) {
      while (!tokens.accept("]")) {
        fields.push([tokens.id(), tokens.accept("=") ? tokens.id() : "true"]);
        if (!tokens.accept(",")) tokens.accept(";");
      }
    }
    return fields;
  }

  /** A later value of an attribute replaces an earlier one. */
  private merged(earlier: Fields, later: Fields): Fields {
    if (later.length === 0) return earlier;
    const fields = [...new Map([...earlier, ...later])];
    if (fields.length > MAX_ATTRIBUTES) this.tokens.fail(`more than ${MAX_ATTRIBUTES} attributes, which is the limit.`);
    return fields;
  }

  private countImplied(count: number): void {
    this.implied += count;
    if (this.implied <= MAX_IMPLIED_EDGES) return;
    this.tokens.fail(
      `edges between subgraphs stand for more than ${counted(MAX_IMPLIED_EDGES, "edge")}, which is the limit.`,
    );
  }

  private membersOf(end: End): string[] {
    if (Array.isArray(end)) return end;
    const mentioned = end.ranges.flatMap((range) => this.mentions.slice(...range));
    const members = [...new Set(mentioned)];
    // Gathering them is work too, even if the other end is empty.
    this.countImplied(mentioned.length);
    return members;
  }

  private join(from: End, to: End, line: number, defaults: Fields, own: Fields): void {
    const { strictEdges, directed } = this;
    const [sources, targets] = [this.membersOf(from), this.membersOf(to)];
    if (sources.length > 1 && targets.length > 1) this.countImplied(sources.length * targets.length);
    const fields = this.merged(defaults, own);
    for (const source of sources) {
      for (const target of targets) {
        if (!strictEdges) {
          this.records.edge({ line, source, target, fields });
          continue;
        }
        const key = JSON.stringify(directed || source < target ? [source, target] : [target, source]);
        const known = strictEdges.get(key);
        strictEdges.set(key, { line, source, target, fields: known ? this.merged(known.fields, own) : fields });
      }
    }
  }
}

export async function readDot(chunks: Chunks, reading: Reading): Promise<void> {
  const text = await wholeText(chunks, reading.name, MAX_TEXT, "it is larger than 250 MB, the limit for DOT.");
  new Dot(new DotTokens(text, reading.name), reading).read();
}

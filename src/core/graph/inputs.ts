// Graphs that a program holds: lists and streams of edges, columns of numbers, and graphology graphs.

import { NodevecError } from "../errors.ts";
import { shown } from "../words.ts";
import { type BuildOptions, type Built, GraphBuilder, weightFault } from "./builder.ts";
import type { IdTable } from "./ids.ts";
import { nodeTypes } from "./labels.ts";
import { type DateOrder, NO_TIME, TimeColumn } from "./time-column.ts";

export type NodeId = string | number;
/** A date, its text, seconds or milliseconds since 1970, or a plain number of steps. */
export type EdgeTime = Date | string | number | bigint | null;
export type Edge =
  | readonly [source: NodeId, target: NodeId, weight?: number, time?: EdgeTime]
  | readonly [source: NodeId, target: NodeId, time: Date];
type LooseId = NodeId | bigint;
/** A row of a database cursor, or a d3 link. Drivers give 64-bit and decimal columns as bigints or text. */
export interface EdgeRecord {
  source: LooseId | { id: LooseId };
  target: LooseId | { id: LooseId };
  weight?: number | bigint | string | null;
  time?: EdgeTime;
  /** Another name for `time`. */
  timestamp?: EdgeTime;
}
/** Edges as parallel arrays, typed or not. */
export interface EdgeColumns {
  sources: ArrayLike<LooseId>;
  targets: ArrayLike<LooseId>;
  weights?: ArrayLike<number> | null;
  times?: ArrayLike<EdgeTime> | null;
}

type Attributes = Record<string, unknown>;
/** The part of a graphology graph that is read. */
export interface GraphologyGraph {
  nodes(): string[];
  getNodeAttributes(node: string): Attributes;
  edgeEntries(): Iterable<{ source: string; target: string; attributes: Attributes; undirected: boolean }>;
}

export type EdgeSource = Iterable<Edge | EdgeRecord | readonly NodeId[]> | EdgeColumns | GraphologyGraph;
export type EdgeStream = AsyncIterable<Edge | EdgeRecord | readonly NodeId[]>;

export interface GraphOptions extends BuildOptions {
  /** Nodes to keep even if they have no edge. They come first, in this order. */
  nodes?: Iterable<NodeId>;
  /** Sources and targets are different kinds of node, even where their ids are equal. Two names name the kinds. */
  bipartite?: boolean | [string, string];
  /** The type of every node, by id. For a graphology graph, also the name of a node attribute. */
  types?: ReadonlyMap<string, string> | Record<string, string> | ((id: string) => string) | string;
  /** The property or attribute that holds an edge's time, or false to ignore times. Default: time or timestamp. */
  time?: string | false;
  /** How to read dates such as 01/02/2024, if none of them shows it. */
  dateOrder?: DateOrder;
}

function addNode(ids: IdTable, id: unknown): number {
  if (typeof id === "number" && Number.isFinite(id)) return ids.addNumber(id);
  if ((typeof id === "string" && id !== "") || typeof id === "bigint") return ids.add(String(id));
  if (typeof id === "object" && id !== null && "id" in id) return addNode(ids, id.id);
  throw new NodevecError(`${shown(id)} is not an id. Give [source, target, weight?] or { source, target, weight? }.`);
}

function typeLookup(types: NonNullable<GraphOptions["types"]>): (id: string) => unknown {
  if (typeof types === "string") throw new NodevecError("Only a graphology graph has node attributes to give types.");
  if (typeof types === "function") return types;
  const entries = types instanceof Map ? [...types] : Object.entries(types);
  const byId = new Map(entries.map(([id, type]) => [String(id), type]));
  return (id) => byId.get(id);
}

class Collector {
  private readonly builder = new GraphBuilder();

  constructor(private readonly options: GraphOptions) {
    const { bipartite, nodes } = options;
    if (bipartite && nodes) throw new NodevecError("Declared nodes have no side. Give types in place of bipartite.");
    if (Array.isArray(bipartite) && bipartite[0] === bipartite[1]) {
      throw new NodevecError("The two sides of a bipartite graph need different names.");
    }
    if (options.time !== false) {
      this.builder.times = new TimeColumn({
        dateOrder: options.dateOrder,
        isRequired: options.time !== undefined,
        fault: (edge, reason, cures) => new NodevecError(`${edge ? `Edge ${edge}` : "Edges"}: ${reason}`, { cures }),
      });
    }
    if (bipartite) this.builder.splitSides(bipartite === true ? undefined : bipartite);
    for (const node of nodes ?? []) addNode(this.builder.ids, node);
  }

  add(source: unknown, target: unknown, weight: unknown, when: unknown, directed?: boolean): void {
    const { builder } = this;
    const time = when === undefined || !builder.times ? NO_TIME : builder.times.read(when, builder.listed + 1);
    try {
      const from = addNode(builder.ids, source);
      const to = addNode(builder.targetIds, target);
      if (directed === undefined) builder.add(from, to, this.weightOf(weight), time);
      else builder.addStated(from, to, this.weightOf(weight), directed, time);
    } catch (error) {
      throw error instanceof NodevecError ? new NodevecError(`Edge ${builder.listed + 1}: ${error.message}`) : error;
    }
  }

  addEdge(edge: unknown): void {
    const record = edge as Partial<EdgeRecord> | null;
    if (!Array.isArray(edge)) this.add(record?.source, record?.target, record?.weight, this.timeIn(Object(edge)));
    else if (edge[2] instanceof Date) this.add(edge[0], edge[1], undefined, edge[2]);
    else this.add(edge[0], edge[1], edge[2], edge[3]);
  }

  timeIn(attributes: Attributes): unknown {
    const { time } = this.options;
    return time ? attributes[time] : (attributes.time ?? attributes.timestamp);
  }

  finish(): Built {
    const built = this.builder.build(this.options);
    if (this.options.types === undefined) return built;
    const typeOf = typeLookup(this.options.types);
    built.csr.types = nodeTypes(built.ids, (id) => [typeOf(id) ?? []].flat().map(String), "types");
    return built;
  }

  private weightOf(given: unknown): number {
    if (given === undefined || given === null || given === "" || this.options.weighted === false) return 1;
    const weight = typeof given === "object" ? NaN : Number(given);
    const fault = weightFault(weight);
    if (fault) throw new NodevecError(`weight ${shown(given)} ${fault}. Fix the value, or set weighted: false.`);
    this.builder.weighted = true;
    return weight;
  }
}

function fromGraphology(graph: GraphologyGraph, options: GraphOptions): Built {
  const { types } = options;
  const collector = new Collector({
    ...options,
    nodes: [...(options.nodes ?? []), ...graph.nodes()],
    types: typeof types === "string" ? (id) => graph.getNodeAttributes(id)[types] as string : types,
  });
  for (const { source, target, attributes, undirected } of graph.edgeEntries()) {
    collector.add(source, target, attributes.weight, collector.timeIn(attributes), !undirected);
  }
  return collector.finish();
}

function fromColumns({ sources, targets, weights, times }: EdgeColumns, options: GraphOptions): Built {
  if (targets?.length !== sources.length || [weights, times].some((list) => list && list.length !== sources.length)) {
    throw new NodevecError("sources, targets, weights and times must have the same length.");
  }
  const collector = new Collector(options);
  for (let i = 0; i < sources.length; i++) collector.add(sources[i], targets[i], weights?.[i], times?.[i]);
  return collector.finish();
}

export function collect(input: EdgeSource, options: GraphOptions): Built {
  if (typeof input === "object" && input !== null) {
    if ("edgeEntries" in input) return fromGraphology(input, options);
    if ("sources" in input) return fromColumns(input, options);
    if (Symbol.iterator in input && !ArrayBuffer.isView(input)) {
      const collector = new Collector(options);
      for (const edge of input) collector.addEdge(edge);
      return collector.finish();
    }
  }
  throw new NodevecError(
    "That is not a graph. Give a list of edges, { sources, targets }, a graphology graph, or await readGraph(path).",
  );
}

export function isStream(input: EdgeSource | EdgeStream): input is EdgeStream {
  return Symbol.asyncIterator in Object(input);
}

export async function collectStream(edges: EdgeStream, options: GraphOptions): Promise<Built> {
  const collector = new Collector(options);
  for await (const edge of edges) collector.addEdge(edge);
  return collector.finish();
}

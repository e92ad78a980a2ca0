// Collections that a program holds: lists of graphs, and named subgraphs of one graph.

import { NodevecError } from "../../core/errors.ts";
import {
  Collection,
  CollectionBuilder,
  type LabelledGraph,
  labelCode,
  typeCodes,
} from "../../core/graph/collection.ts";
import { findArc } from "../../core/graph/csr.ts";
import { type Graph, type GraphInput, type NodeId, toGraph } from "../../core/graph/graph.ts";
import type { GraphologyGraph } from "../../core/graph/inputs.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { counted, quote } from "../../core/words.ts";

type LabelledEdge = readonly [source: NodeId, target: NodeId, label: unknown];

export interface GraphWithLabels {
  graph: GraphInput;
  /** By node id or, for a graphology graph, the name of an attribute. Default: the graph's node types. */
  nodeLabels?: LabelsInput | string;
  /** Triples or, for a graphology graph, the name of an attribute. */
  edgeLabels?: Iterable<LabelledEdge> | string;
}

export type CollectedGraph = GraphInput | GraphWithLabels;
/** A list names its graphs "0", "1" and so on; a Map or an object, by its keys. */
export type CollectionInput =
  Collection | ReadonlyMap<NodeId, CollectedGraph> | Iterable<CollectedGraph> | Record<string, CollectedGraph>;

function graphologyOf(graph: GraphInput): GraphologyGraph {
  if ("edgeEntries" in graph) return graph;
  throw new NodevecError("Only a graphology graph has attributes to give labels. Give the labels themselves.");
}

function nodeAttribute(graph: GraphologyGraph, name: string): LabelsInput {
  return graph.nodes().map((id) => [id, graph.getNodeAttributes(id)[name] as string] as const);
}

function edgeAttribute(graph: GraphologyGraph, name: string): LabelledEdge[] {
  return Array.from(graph.edgeEntries(), ({ source, target, attributes }) => [source, target, attributes[name]]);
}

function nodeCodes({ idTable }: Graph, given: LabelsInput): Uint32Array {
  const codes = new Uint32Array(idTable.size);
  for (const [id, labels] of toLabels(given)) {
    const node = idTable.indexOf(id);
    if (node >= 0 && labels.length > 0) codes[node] = labelCode(labels.join(","));
  }
  if (codes.length > 0 && !codes.some(Boolean)) throw new NodevecError("nodeLabels gives none of its nodes a label.");
  return codes;
}

function edgeCodes({ idTable, csr }: Graph, given: Iterable<LabelledEdge>): Uint32Array {
  const codes = new Uint32Array(csr.targets.length);
  for (const [source, target, label] of given) {
    const [from, to] = [source, target].map((id) => idTable.indexOf(String(id)));
    const arc = from < 0 ? -1 : findArc(csr, from, to);
    if (arc < 0) throw new NodevecError(`no edge leads from ${quote(String(source))} to ${quote(String(target))}.`);
    if (label !== undefined && label !== null) codes[arc] = Math.max(codes[arc], labelCode(String(label)));
  }
  if (codes.length > 0 && !codes.some(Boolean)) throw new NodevecError("edgeLabels gives none of its edges a label.");
  return codes;
}

export async function withLabels(input: CollectedGraph): Promise<LabelledGraph & { graph: Graph }> {
  const given = ("graph" in Object(input) ? input : { graph: input }) as GraphWithLabels;
  const graph = await toGraph(given.graph);
  let { nodeLabels, edgeLabels } = given;
  if (typeof nodeLabels === "string") nodeLabels = nodeAttribute(graphologyOf(given.graph), nodeLabels);
  if (typeof edgeLabels === "string") edgeLabels = edgeAttribute(graphologyOf(given.graph), edgeLabels);
  return {
    graph,
    csr: graph.csr,
    nodeLabels: nodeLabels ? nodeCodes(graph, nodeLabels) : typeCodes(graph.csr),
    edgeLabels: edgeLabels ? edgeCodes(graph, edgeLabels) : null,
  };
}

function* namedGraphs(input: Exclude<CollectionInput, Collection>): Iterable<[NodeId, CollectedGraph]> {
  let index = 0;
  if (input instanceof Map) yield* input;
  else if (Symbol.iterator in input) for (const graph of input as Iterable<CollectedGraph>) yield [index++, graph];
  else yield* Object.entries(input);
}

export async function toCollection(input: CollectionInput, signal?: AbortSignal): Promise<Collection> {
  if (input instanceof Collection) return input;
  if (typeof input !== "object" || input === null) {
    throw new NodevecError("That is not a collection. Give a list or Map of graphs, or await readCollection(path).");
  }
  const builder = new CollectionBuilder();
  for (const [name, graph] of namedGraphs(input)) {
    signal?.throwIfAborted();
    const labelled = await withLabels(graph).catch((error) => {
      throw error instanceof NodevecError ? new NodevecError(`Graph ${quote(String(name))}: ${error.message}`) : error;
    });
    builder.add(String(name), labelled);
  }
  return builder.build();
}

/** The nodes of each subgraph, in order of first mention. `memberships` gives the subgraphs of each node. */
export function subgraphMembers(
  { idTable }: Graph,
  memberships: LabelsInput,
  note?: (text: string) => void,
): Map<string, number[]> {
  const members = new Map<string, number[]>();
  const strangers: string[] = [];
  for (const [id, names] of toLabels(memberships)) {
    const node = idTable.indexOf(id);
    if (node < 0) strangers.push(id);
    for (const name of node < 0 ? [] : new Set(names)) {
      if (!members.get(name)?.push(node)) members.set(name, [node]);
    }
  }
  const example = strangers.length > 0 ? `, such as ${quote(strangers[0])}` : "";
  if (members.size === 0) {
    const found = example ? `The members of the subgraphs${example}, are not nodes` : "No subgraph has a member";
    throw new NodevecError(`${found}. Give a node first on each row, then its subgraphs.`);
  }
  if (example) note?.(`Left out ${counted(strangers.length, "member")} that the graph does not have${example}.`);
  return members;
}

// What is known about the rows of an embedding without computing: their edges, columns and names.

import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import { type Graph, type GraphInput, toGraph } from "../core/graph/graph.ts";
import { bestRanked, labelRank } from "../core/label-names.ts";
import { type LabelsInput, toLabels } from "../core/labels-input.ts";
import { type NodeFeaturesInput, toNodeTable } from "../core/node-table/inputs.ts";
import { NodeTable } from "../core/node-table.ts";
import { named } from "../core/option-names.ts";
import { counted, listed, quote } from "../core/words.ts";
import { matchNodes } from "../embed/growth/match-nodes.ts";
import { checkFound } from "../learn/classification/match-labels.ts";
import { degreeColumn, labelColumn, typeColumn } from "./columns.ts";
import { namesOf, namingsOf } from "./naming.ts";
import { MARKER_COUNT } from "./palette.ts";
import { type Column, type Edges, type Scene, valuesOf } from "./scene.ts";
import { type Matched, matchTable, tableColumns } from "./table-columns.ts";

export interface SceneData {
  /** Gives the edges and degrees, and any node attributes that its file had. */
  graph?: GraphInput;
  labels?: LabelsInput;
  /** Names and attributes: what `nodeFeatures` takes, or a list of tables that were read. */
  nodes?: NodeFeaturesInput | NodeTable[];
}

interface Choices {
  color?: string;
  nameColumn?: string;
}

export interface Known extends Pick<Scene, "columns" | "names" | "edges" | "color"> {
  /** The name that is free for the column of clusters. */
  clusterName: string;
  /** The labels, or else the column of a table that stands for them. */
  labels?: Column;
}

type Note = (text: string) => void;

/** A page or figure is one string, and engines hold none longer than about 500 million characters. */
const LIMITS = { nodes: 2_000_000, edges: 20_000_000 };
const MOST_WEIGHTED_EDGES = 10_000_000;

function checkSize(count: number, what: keyof typeof LIMITS): void {
  if (count <= LIMITS[what]) return;
  const [found, most] = [count, LIMITS[what]].map((size) => counted(size, what, what));
  throw new NodevecError(`A picture holds up to ${most}, and this has ${found}. Show a part of the graph.`);
}

/** The edges between nodes that have vectors. `rows` gives each node's row, and `nodes` each row's node, or -1. */
function edgesAmong({ csr, edgeCount }: Graph, rows: Int32Array, nodes: Int32Array): Edges {
  const offsets = new Uint32Array(nodes.length + 1);
  const arcs = new Uint32Array(csr.targets.length);
  let [kept, count] = [0, 0];
  nodes.forEach((node, row) => {
    for (let arc = csr.offsets[node]; node >= 0 && arc < csr.offsets[node + 1]; arc++) {
      const target = rows[csr.targets[arc]];
      if (target < 0) continue;
      arcs[kept++] = arc;
      if (csr.directed || target <= row) count++;
    }
    offsets[row + 1] = kept;
  });
  const all = edgeCount <= MOST_WEIGHTED_EDGES ? csr.weights : null;
  const weights = all && new Float32Array(kept).map((_, at) => all[arcs[at]]);
  const targets = arcs.subarray(0, kept).map((arc) => rows[csr.targets[arc]]);
  return { offsets, targets, weights, directed: csr.directed, count };
}

/** The graph, with each of its nodes' row, and each row's node, or -1. */
async function matchGraph(
  embedding: Embedding,
  input: GraphInput,
  note?: Note,
): Promise<[Graph, Int32Array, Int32Array]> {
  const graph = await toGraph(input);
  if (graph.nodeCount === 0) throw new NodevecError("The graph has no nodes.");
  checkSize(graph.edgeCount, "edges");
  const rows = checkFound(embedding, graph.ids, matchNodes(embedding, graph, note).oldRows, "graph", note);
  const nodes = new Int32Array(embedding.size).fill(-1);
  for (let node = 0; node < rows.length; node++) if (rows[node] >= 0) nodes[rows[node]] = node;
  return [graph, rows, nodes];
}

/** A row for each node of `graph`, from its file or from the graphology graph that it was made of. */
function attributesOf(input: SceneData["graph"], graph: Graph): NodeTable | undefined {
  if (!input || !("getNodeAttributes" in input)) return graph.attributes;
  return toNodeTable(
    graph.ids.map((id) => [id, input.getNodeAttributes(id)] as const),
    "graph",
  );
}

function tablesOf(input: SceneData["nodes"]): NodeTable[] {
  if (input === undefined) return [];
  const areTables = Array.isArray(input) && input.every((table) => table instanceof NodeTable);
  return areTables ? input : [toNodeTable(input as NodeFeaturesInput, "nodes")];
}

/** The column of this name or, failing that, of this name in another letter case. */
function find<Own extends { name: string }>(columns: Own[], name: string): Own | undefined {
  return (
    columns.find((own) => own.name === name) ?? columns.find((own) => own.name.toLowerCase() === name.toLowerCase())
  );
}

/** The names of the nodes. It marks the columns that gave them. */
function takeNames(columns: Column[], ids: readonly string[], wanted?: string, note?: Note): Scene["names"] {
  const chosen = wanted === undefined ? undefined : find(columns, wanted);
  if (wanted === "id" && !chosen) return null;
  if (wanted !== undefined && !chosen) {
    const choices =
      columns.length > 0 ? `The columns are ${listed(columns.map(({ name }) => name))}` : `Pass ${named("nodes")}`;
    throw new NodevecError(`No column is called ${quote(wanted)}, so it cannot name the nodes. ${choices}.`);
  }
  const { names, used } = namesOf(chosen ? [[chosen]] : namingsOf(columns, ids), ids);
  for (const column of used) column.role = "name";
  if (names.every((name) => name === "")) return null;
  if (!chosen) note?.(`Named the nodes by ${listed([...used].map(({ name }) => name))}.`);
  return names;
}

function repeats(column: Column, other: Column): boolean {
  const textOf = (own: Column, node: number): string => JSON.stringify(valuesOf(own, node).map(String));
  return column.offsets.subarray(1).every((_, node) => textOf(column, node) === textOf(other, node));
}

/** `name`, with its origin added if one of `columns` has it already. */
function freeName(name: string, origin: string, columns: Column[]): string {
  return columns.some((own) => own.name === name) ? freeName(`${name} (${origin})`, origin, columns) : name;
}

function labelsAmong(columns: Column[]): Column | undefined {
  const groupsNodes = ({ role, kind, values, members }: Column): boolean =>
    role === "attribute" && kind === "category" && values.length > 1 && values.length < members.length;
  const [best] = bestRanked(columns.filter(groupsNodes), ({ name }) => labelRank(name));
  return columns.find(({ role }) => role === "label") ?? best;
}

function chosenColor(choices: { name: string }[], wanted: string): string {
  const found = find(choices, wanted);
  if (found) return found.name;
  const needs = new Map([
    ["label", named("labels")],
    ["type", `a ${named("graph")} with node types`],
    ["degree", named("graph")],
  ]).get(wanted);
  const fault = needs ? `needs ${needs}` : `is no column of ${named("nodes")}`;
  throw new NodevecError(
    `${named("color", wanted)} ${fault}. The choices are ${listed(choices.map(({ name }) => name))}.`,
  );
}

/** It looks only at the embedding's ids and types. */
export async function knownOf(embedding: Embedding, data: SceneData & Choices, note?: Note): Promise<Known> {
  if (embedding.size === 0) throw new NodevecError("The embedding has no vectors.");
  checkSize(embedding.size, "nodes");
  const columns = data.labels ? [labelColumn(embedding, toLabels(data.labels), note)] : [];
  const [graph, rows, nodes] = data.graph ? await matchGraph(embedding, data.graph, note) : [];
  if (embedding.types) columns.push(typeColumn(embedding.types));
  else if (graph?.types) columns.push(typeColumn(graph.types, nodes));

  const tables: Matched[] = tablesOf(data.nodes).map((table) => matchTable(embedding, table, note));
  const own = graph && attributesOf(data.graph, graph);
  if (own && nodes) tables.push({ table: own, rows: nodes });
  const attributes = tableColumns(tables, [data.color, data.nameColumn], note);
  const names = takeNames(attributes, embedding.ids, data.nameColumn, note);
  const given = [...columns];
  // The user's own columns keep their names, before those that are computed.
  for (const column of attributes.filter(
    (own) => !given.some((other) => own.name === other.name && repeats(own, other)),
  )) {
    columns.push({ ...column, name: freeName(column.name, "table", columns) });
  }
  if (graph && nodes) columns.push({ ...degreeColumn(graph.csr, nodes), name: freeName("degree", "graph", columns) });
  const clusterName = freeName("cluster", "k-means", columns);

  const labels = labelsAmong(columns);
  const usual = given[0] ?? (labels && labels.values.length <= MARKER_COUNT ? labels : { name: clusterName });
  const color = chosenColor([...columns, { name: clusterName }], data.color ?? usual.name);
  return {
    columns,
    names,
    color,
    clusterName,
    labels,
    edges: graph && rows && nodes ? edgesAmong(graph, rows, nodes) : null,
  };
}

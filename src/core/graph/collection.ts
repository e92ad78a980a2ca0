// Many graphs, kept as one graph of all their nodes.

import { range, unlessAll, withCapacity } from "../arrays.ts";
import { NodevecError } from "../errors.ts";
import { counted, quote } from "../words.ts";
import { type Arcs, type Csr, csrFromArcs, findArc, type Rows } from "./csr.ts";
import { IdTable } from "./ids.ts";
import { countSelfLoops } from "./info.ts";

/** Graphs without their names: plain data that can be posted to a job. Every edge stands in the rows of both ends. */
export interface GraphSet extends Rows {
  /** Graph i has the nodes from `starts[i]` up to `starts[i + 1]`. */
  starts: Uint32Array;
  /** The `labelCode` of each node, and of each entry of `targets`. 0 is no label. */
  nodeLabels: Uint32Array | null;
  edgeLabels: Uint32Array | null;
  /** For each entry of `targets`: LEAVES, ARRIVES or both. Null if no graph is directed. */
  directions: Uint8Array | null;
}

export const [LEAVES, ARRIVES] = [1, 2];

/** Named graphs, ready to be embedded. */
export class Collection {
  constructor(
    readonly idTable: IdTable,
    readonly graphs: GraphSet,
  ) {}

  get size(): number {
    return this.idTable.size;
  }
}

/** What graphs may have beside their edges, in words. */
export const TRAITS = {
  nodeLabels: "node labels",
  edgeLabels: "edge labels",
  directions: "directions",
  weights: "weights",
};
type Trait = keyof typeof TRAITS;

export function traitsOf(graphs: GraphSet): Trait[] {
  return (Object.keys(TRAITS) as Trait[]).filter((trait) => graphs[trait] !== null);
}

/** "188 graphs, 3,371 nodes, 3,721 edges, node labels". */
export function describeCollection({ size, graphs }: Collection): string {
  const nodeCount = graphs.starts[size];
  const edges = (graphs.targets.length + countSelfLoops({ ...graphs, nodeCount, directed: false, types: null })) / 2;
  const sizes = [counted(size, "graph"), counted(nodeCount, "node"), counted(edges, "edge")];
  return [...sizes, ...traitsOf(graphs).map((trait) => TRAITS[trait])].join(", ");
}

/** A number, never 0, that stands for a label in every collection. Models depend on it: it must not change. */
export function labelCode(label: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < label.length; at++) hash = Math.imul(hash ^ label.charCodeAt(at), 0x01000193);
  return hash >>> 0 || 1;
}

/** Arcs between the nodes of a whole set, with the label of each if there are any. */
interface LabelledArcs extends Arcs {
  labels: Uint32Array | null;
}

/** An edge that is listed with several labels keeps the largest code, so that the order of the list does not matter. */
export function graphSetOf(
  starts: Uint32Array,
  arcs: LabelledArcs,
  nodeLabels: Uint32Array | null,
  directed: boolean,
): GraphSet {
  const rows = csrFromArcs(starts[starts.length - 1], arcs, false);
  const { sources, targets, labels } = arcs;
  const edgeLabels = labels && new Uint32Array(rows.targets.length);
  const directions = directed ? new Uint8Array(rows.targets.length) : null;
  for (let arc = 0; (labels || directed) && arc < sources.length; arc++) {
    const there = findArc(rows, sources[arc], targets[arc]);
    const back = findArc(rows, targets[arc], sources[arc]);
    if (edgeLabels && labels[arc] > edgeLabels[there]) edgeLabels[there] = edgeLabels[back] = labels[arc];
    if (directions) {
      directions[there] |= LEAVES;
      directions[back] |= ARRIVES;
    }
  }
  const { offsets, weights } = rows;
  return { starts, offsets, targets: rows.targets, weights, nodeLabels, edgeLabels, directions };
}

/** One graph, with the `labelCode` of each node and of each entry of its rows. */
export interface LabelledGraph {
  csr: Csr;
  nodeLabels: Uint32Array | null;
  edgeLabels: Uint32Array | null;
}

/** The node types of a graph, as labels. */
export function typeCodes({ types }: Csr): Uint32Array | null {
  const codes = types?.names.map(labelCode) ?? [];
  return types && Uint32Array.from(types.of, (type) => codes[type]);
}

/** Joins graphs, or parts of one, into a collection. */
export class CollectionBuilder {
  private readonly ids = new IdTable();
  private readonly starts = [0];
  private arcCount = 0;
  private sources = new Uint32Array(0);
  private targets = new Uint32Array(0);
  private weights = new Float32Array(0);
  private edgeLabels = new Uint32Array(0);
  private nodeLabels = new Uint32Array(0);
  private directed = false;
  /** For each node of the graph in hand, its number in the collection + 1, or 0 if it is left out. */
  private places = new Uint32Array(0);

  /** Adds `graph`, or its subgraph on the distinct nodes `members`. */
  add(name: string, graph: LabelledGraph, members: ArrayLike<number> = range(graph.csr.nodeCount)): void {
    const { ids, starts } = this;
    if (ids.add(name) !== starts.length - 1) throw new NodevecError(`Two graphs are named ${quote(name)}. Rename one.`);
    const first = starts[starts.length - 1];
    starts.push(first + members.length);
    this.directed ||= graph.csr.directed;
    this.places = withCapacity(this.places, graph.csr.nodeCount);
    this.nodeLabels = withCapacity(this.nodeLabels, first + members.length);
    for (let i = 0; i < members.length; i++) {
      this.places[members[i]] = first + i + 1;
      if (graph.nodeLabels) this.nodeLabels[first + i] = graph.nodeLabels[members[i]];
    }
    for (let i = 0; i < members.length; i++) this.addArcs(graph, members[i], members);
    for (let i = 0; i < members.length; i++) this.places[members[i]] = 0;
  }

  private addArcs(graph: LabelledGraph, node: number, members: ArrayLike<number>): void {
    const { offsets, targets } = graph.csr;
    // A hub may belong to very many small subgraphs, and must not cost its whole row in each.
    if (offsets[node + 1] - offsets[node] > 16 * members.length) {
      for (let i = 0; i < members.length; i++) {
        const arc = findArc(graph.csr, node, members[i]);
        if (arc >= 0) this.addArc(graph, node, arc);
      }
      return;
    }
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      if (this.places[targets[arc]] > 0) this.addArc(graph, node, arc);
    }
  }

  private addArc({ csr, edgeLabels }: LabelledGraph, node: number, arc: number): void {
    const at = this.arcCount++;
    if (at === this.sources.length) {
      this.sources = withCapacity(this.sources, at + 1);
      this.targets = withCapacity(this.targets, at + 1);
      this.weights = withCapacity(this.weights, at + 1);
      this.edgeLabels = withCapacity(this.edgeLabels, at + 1);
    }
    this.sources[at] = this.places[node] - 1;
    this.targets[at] = this.places[csr.targets[arc]] - 1;
    this.weights[at] = csr.weights ? csr.weights[arc] : 1;
    if (edgeLabels) this.edgeLabels[at] = edgeLabels[arc];
  }

  build(): Collection {
    const { arcCount, starts } = this;
    const arcs = {
      sources: this.sources.subarray(0, arcCount),
      targets: this.targets.subarray(0, arcCount),
      weights: unlessAll(this.weights.subarray(0, arcCount), 1),
      labels: unlessAll(this.edgeLabels.subarray(0, arcCount), 0),
    };
    const nodeLabels = unlessAll(this.nodeLabels.slice(0, starts[starts.length - 1]), 0);
    return new Collection(this.ids, graphSetOf(Uint32Array.from(starts), arcs, nodeLabels, this.directed));
  }
}

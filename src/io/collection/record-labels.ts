// Finds the labels of nodes and edges, such as atoms and bonds, among the attributes of graph files.
import { type LabelledGraph, labelCode, typeCodes } from "../../core/graph/collection.ts";
import { type Csr, findArc } from "../../core/graph/csr.ts";
import type { Fields } from "../graph/attributes.ts";

/** The attributes that are taken, the best first. */
const NODE_NAMES = ["node_label", "element", "atom", "symbol", "type", "kind", "label"];
const EDGE_NAMES = ["edge_label", "bond", "bond_type", "order", "relation", "type", "kind", "label"];

/** One attribute of a file's nodes or edges. */
class Column {
  /** By the place of the record in its file. 0 is no label. */
  codes: number[] = [];
  /** The best of the names that the file has. */
  name?: string;

  constructor(private readonly names: string[]) {}

  add(fields: Fields): void {
    let code = 0;
    for (const [field, value] of fields) {
      const rank = this.names.indexOf(field.toLowerCase());
      if (rank < 0 || (this.name !== undefined && rank > this.names.indexOf(this.name))) continue;
      if (this.name !== this.names[rank]) this.codes.fill(0);
      this.name = this.names[rank];
      code = labelCode(value);
    }
    this.codes.push(code);
  }
}

/** What one attribute came to over a whole collection. */
export class LabelSurvey {
  readonly names = new Set<string>();
  private given = 0;
  private repeated = 0;

  add({ name, codes }: Column): void {
    if (name === undefined) return;
    const given = codes.filter(Boolean);
    this.names.add(name);
    this.given += given.length;
    this.repeated += given.length - (name === "label" ? new Set(given).size : 0);
  }

  /** In many files "label" is a node's own name. It is a class only if its values often recur within a graph. */
  get holdsClasses(): boolean {
    return this.repeated > this.given / 4;
  }
}

/** Watches one file being read. */
export class RecordLabels {
  readonly ofNodes = new Column(NODE_NAMES);
  readonly ofEdges: Column;
  private readonly nodes: number[] = [];
  private readonly ends: number[] = [];

  constructor(edgeAttribute?: string) {
    this.ofEdges = new Column(edgeAttribute === undefined ? EDGE_NAMES : [edgeAttribute.toLowerCase()]);
  }

  node(node: number, fields: Fields): void {
    this.nodes.push(node);
    this.ofNodes.add(fields);
  }

  edge(source: number, target: number, fields: Fields): void {
    this.ends.push(source, target);
    this.ofEdges.add(fields);
  }

  /** The graph that was read, with its labels. Node types, which the user asked for, come first. */
  attach(csr: Csr): LabelledGraph {
    return { csr, nodeLabels: typeCodes(csr) ?? this.nodeCodes(csr), edgeLabels: this.edgeCodes(csr) };
  }

  private nodeCodes({ nodeCount }: Csr): Uint32Array | null {
    if (this.ofNodes.name === undefined) return null;
    const codes = new Uint32Array(nodeCount);
    for (const [place, node] of this.nodes.entries()) codes[node] = this.ofNodes.codes[place];
    return codes;
  }

  private edgeCodes(csr: Csr): Uint32Array | null {
    if (this.ofEdges.name === undefined) return null;
    const codes = new Uint32Array(csr.targets.length);
    for (const [place, code] of this.ofEdges.codes.entries()) {
      const arc = findArc(csr, this.ends[2 * place], this.ends[2 * place + 1]);
      codes[arc] = Math.max(codes[arc], code);
    }
    return codes;
  }
}

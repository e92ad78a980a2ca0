import { NodevecError } from "../base/errors.ts";
import { type Csr, csrFromArcs, findArc } from "./csr.ts";
import { IdTable } from "./ids.ts";

export type NodeId = string | number;
export type Edge = readonly [source: NodeId, target: NodeId, weight?: number];

/** An immutable graph with string ids. Nodes are numbered in order of first appearance. */
export class Graph {
  private idList?: readonly string[];

  constructor(
    readonly idTable: IdTable,
    readonly csr: Csr,
  ) {}

  static fromEdges(edges: Iterable<Edge>, options: { directed?: boolean; nodes?: Iterable<NodeId> } = {}): Graph {
    const ids = new IdTable();
    for (const node of options.nodes ?? []) ids.add(String(node));
    const list = [...edges];
    const sources = new Uint32Array(list.length);
    const targets = new Uint32Array(list.length);
    const weights = list.some((edge) => edge[2] !== undefined) ? new Float32Array(list.length) : null;
    list.forEach(([source, target, weight = 1], index) => {
      if (!(weight >= 0)) throw new NodevecError(`Edge ${index + 1}: weight ${weight} is not a number of 0 or more.`);
      sources[index] = ids.add(String(source));
      targets[index] = ids.add(String(target));
      if (weights) weights[index] = weight;
    });
    return new Graph(ids, csrFromArcs(ids.size, { sources, targets, weights }, options.directed ?? false));
  }

  get ids(): readonly string[] {
    this.idList ??= this.idTable.toArray();
    return this.idList;
  }

  get nodeCount(): number {
    return this.csr.nodeCount;
  }

  /** Distinct edges (arcs, if directed), self loops included. */
  get edgeCount(): number {
    const { directed, targets, nodeCount } = this.csr;
    if (directed) return targets.length;
    let loops = 0;
    for (let node = 0; node < nodeCount; node++) if (findArc(this.csr, node, node) >= 0) loops++;
    return (targets.length + loops) / 2;
  }

  get directed(): boolean {
    return this.csr.directed;
  }

  get weighted(): boolean {
    return this.csr.weights !== null;
  }
}

/** What a library function takes for a graph. */
export type GraphInput = Graph | Iterable<Edge>;

export async function toGraph(input: GraphInput): Promise<Graph> {
  return input instanceof Graph ? input : Graph.fromEdges(input);
}

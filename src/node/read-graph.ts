import { counted } from "../base/words.ts";
import type { GraphSettings } from "../formats/graph/options.ts";
import { tableRows } from "../formats/table/rows.ts";
import { type Edge, Graph } from "../graph/graph.ts";
import { inputName, openBytes } from "./input.ts";

export interface ReadGraphOptions extends Partial<GraphSettings> {
  /** A file that gives each node's type. */
  types?: string;
  signal?: AbortSignal;
  /** Receives the line that says what was read. */
  onNote?: (text: string) => void;
}

/** Reads a graph file, or stdin for "-". */
export async function readGraph(path: string, options: ReadGraphOptions = {}): Promise<Graph> {
  const edges: Edge[] = [];
  for await (const rows of tableRows(openBytes(path), { name: inputName(path) })) {
    for (const { cells } of rows) {
      edges.push([cells[0], cells[1], cells[2] && options.weighted !== false ? Number(cells[2]) : undefined]);
    }
  }
  const graph = Graph.fromEdges(edges, { directed: options.directed });
  options.onNote?.(`${inputName(path)}: ${counted(graph.nodeCount, "node")}, ${counted(graph.edgeCount, "edge")}`);
  return graph;
}

/** The pairs of ids in a table, in its order and with its repeats. */
export async function readPairs(path: string): Promise<[string, string][]> {
  const pairs: [string, string][] = [];
  for await (const rows of tableRows(openBytes(path), { name: inputName(path) })) {
    for (const { cells } of rows) pairs.push([cells[0], cells[1]]);
  }
  return pairs;
}

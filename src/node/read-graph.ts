import { NodevecError } from "../core/errors.ts";
import type { Graph } from "../core/graph/graph.ts";
import { nodeTypes } from "../core/graph/labels.ts";
import { named } from "../core/option-names.ts";
import { type ParseGraphOptions, parseGraph } from "../io/graph/parse.ts";
import { isWorkbookName } from "../io/text.ts";
import { inputName, inputOf, rawBytes } from "./input.ts";

export interface ReadGraphOptions extends Omit<ParseGraphOptions, "name"> {
  /** A file that gives each node's type: rows of "node type", a CSV table, or a graph file with node attributes. */
  types?: string;
}

/** Reads a graph file, or stdin for "-". */
export async function readGraph(path: string, { types, ...options }: ReadGraphOptions = {}): Promise<Graph> {
  if (types === undefined) return parseGraph(rawBytes(path, options.signal), { ...options, ...inputOf(path) });
  if (types === "-" && path === "-")
    throw new NodevecError(`The graph and ${named("types")} cannot both come from stdin.`);
  const { nodeType, nodeId, encoding, signal } = options;
  const graph = await readGraph(path, { ...options, nodeType: undefined });
  const { readTypes } = await import("./read-labels.ts");
  const sheet = isWorkbookName(path) ? undefined : options.sheet;
  const values = await readTypes(types, {
    sheet,
    labelColumn: nodeType,
    nodes: graph.idTable,
    nodeId,
    encoding,
    signal,
  });
  return graph.withTypes(nodeTypes(graph.idTable, (id) => values.get(id) ?? [], inputName(types)));
}

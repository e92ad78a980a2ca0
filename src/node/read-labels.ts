import type { Labels } from "../core/graph/labels.ts";
import { type ParseLabelsOptions, parseLabels, parseTypes } from "../io/labels.ts";
import { inputOf, rawBytes } from "./input.ts";
import { listParts } from "./parquet-parts.ts";
import { isFolder } from "./paths.ts";
import { readTuLabels } from "./tu-folder.ts";

export type ReadLabelsOptions = Omit<ParseLabelsOptions, "name">;

/** Reads labels from a table, a bare list of ids, a node attribute of a graph file, or a TU folder. */
export async function readLabels(path: string, options: ReadLabelsOptions = {}): Promise<Labels> {
  if ((await isFolder(path)) && (await listParts(path)).length === 0) return readTuLabels(path);
  return parseLabels(rawBytes(path, options.signal), { ...options, ...inputOf(path) });
}

/** Reads the type of each node, from a table or a node attribute of a graph file. */
export function readTypes(path: string, options: ReadLabelsOptions): Promise<Labels> {
  return parseTypes(rawBytes(path, options.signal), { ...options, ...inputOf(path) });
}

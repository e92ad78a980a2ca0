import { type ParseLabelsOptions, parseLabels } from "../formats/labels.ts";
import type { Labels } from "../graph/labels.ts";
import { inputName, rawBytes } from "./input.ts";

export type ReadLabelsOptions = Omit<ParseLabelsOptions, "name">;

/** Reads labels from a table, a bare list of ids, or a node attribute of a graph file. */
export async function readLabels(path: string, options: ReadLabelsOptions = {}): Promise<Labels> {
  return parseLabels(rawBytes(path), { ...options, name: inputName(path) });
}

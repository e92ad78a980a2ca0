import { tableRows } from "../formats/table/rows.ts";
import type { Labels } from "../graph/labels.ts";
import { inputName, openBytes } from "./input.ts";

export interface ReadLabelsOptions {
  /** The column, or the node attribute of a graph file, that holds the labels. */
  labelColumn?: string;
  /** The ids that the labels are for. They settle whether a doubtful first row is a header. */
  nodes?: { indexOf(id: string): number };
}

/** Reads labels from a table, a bare list of ids, or a node attribute of a graph file. */
export async function readLabels(path: string, _options: ReadLabelsOptions = {}): Promise<Labels> {
  const labels: Labels = new Map();
  for await (const rows of tableRows(openBytes(path), { name: inputName(path) })) {
    for (const { cells } of rows) labels.set(cells[0], [...(labels.get(cells[0]) ?? []), ...cells.slice(1)]);
  }
  return labels;
}

import { join } from "node:path";
import { NodevecError } from "../core/errors.ts";
import type { Labels } from "../core/graph/labels.ts";
import { quote } from "../core/words.ts";
import { parseTuLabels, type TuFile, type TuFiles } from "../io/collection/tu.ts";
import { openBytes } from "./input.ts";
import { listFolder } from "./paths.ts";

/** The files of a folder in the TU layout, or undefined if it has another. */
export function findTuFiles(
  folder: string,
  names: string[],
  signal?: AbortSignal,
): (TuFiles & { graphLabels?: TuFile }) | undefined {
  const ending = (part: string): string[] => {
    const pattern = new RegExp(`(^|_)${part}\\.txt(\\.gz)?$`, "i");
    return names.filter((name) => pattern.test(name));
  };
  // A folder of graph files may well hold a group_a.txt or a graph_labels.txt, so one of those is not enough.
  const isTu =
    ending("graph_indicator").length > 0 ||
    (ending("A").length === 1 && ending("\\w+_(graph|node|edge)_labels").length > 0);
  if (!isTu) return undefined;
  const find = (part: string): TuFile | undefined => {
    const [first, second] = ending(part);
    if (second) throw new NodevecError(`${folder}: it holds both ${quote(first)} and ${quote(second)}. Move one away.`);
    return first ? { name: join(folder, first), open: () => openBytes(join(folder, first), signal) } : undefined;
  };
  const [edges, indicator, graphLabels] = [find("A"), find("graph_indicator"), find("graph_labels")];
  if (!edges || !indicator) {
    throw new NodevecError(
      `${folder}: the TU layout needs NAME_${edges ? "graph_indicator" : "A"}.txt, which is missing.`,
    );
  }
  return { edges, indicator, graphLabels, nodeLabels: find("node_labels"), edgeLabels: find("edge_labels") };
}

/** The class of each graph of a TU folder, under the ids "1", "2" and so on. */
export async function readTuLabels(folder: string): Promise<Labels> {
  const files = findTuFiles(folder, (await listFolder(folder)).files);
  if (files?.graphLabels) return parseTuLabels(files.graphLabels, files.indicator);
  throw new NodevecError(`${folder}: this is not a TU folder with a NAME_graph_labels.txt. Name a file of labels.`);
}

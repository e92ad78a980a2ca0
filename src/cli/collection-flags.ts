// What embed-graphs and evaluate graphs share: from a folder, or a graph and its subgraphs, to vectors.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Command, OptionValues } from "commander";
import { threadOptions } from "../compute/worker/run.ts";
import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import type { IdTable } from "../core/graph/ids.ts";
import { readEmbedding } from "../node/embedding-files.ts";
import { identityOf } from "../node/file-identity.ts";
import { withoutInputCheck } from "../node/input.ts";
import { collectionOptions, readCollection } from "../node/read-collection.ts";
import { readLabels } from "../node/read-labels.ts";
import { embedGraphs } from "../tasks/embed-graphs/embed-graphs.ts";
import { roleOptions } from "../tasks/embed-graphs/role-space.ts";
import { outputFiles } from "./embedding-flags.ts";
import { declareFiles, EARLIER_MODEL } from "./files.ts";
import { addFlags, pickFlags, refuseFlags } from "./flags.ts";
import { addGraphFlags, loadGraph, readingOptions } from "./graph-flags.ts";
import { terminal, timed } from "./terminal.ts";

const options = { ...roleOptions, ...threadOptions };

export function addCollectionFlags(command: Command): Command {
  addFlags(command, { ...options, ...collectionOptions })
    .option("--model <file>", "place the graphs in the space of an earlier run, saved as .safetensors")
    .option("--subgraphs <file>", 'rows of "node subgraph [subgraph...]": embed these parts of one graph')
    .option("--method <name>", "with --subgraphs: compare them by position under this node method, not by shape");
  return addGraphFlags(declareFiles(command, { model: EARLIER_MODEL }));
}

/** The output's files, if an earlier run left them among the graphs. Anything else of that name is an input. */
async function earlierOutput(folder: string, flags: OptionValues): Promise<string[]> {
  const { output, outputFormat: format } = flags;
  if (output === undefined || !existsSync(output)) return [];
  if ((await identityOf(dirname(output))) !== (await identityOf(folder))) return [];
  const read = (): Promise<Embedding> => readEmbedding(output, { format, keepModel: false });
  const earlier = await withoutInputCheck(read).catch(() => undefined);
  if (!earlier?.ids.some((id) => existsSync(join(folder, id)))) return [];
  return outputFiles(flags).map((file) => join(folder, basename(file)));
}

/** `check` sees the names of a folder's graphs before any work is spent on them. */
export async function embedCollection(
  path: string,
  flags: OptionValues,
  check?: (ids: IdTable) => Promise<unknown>,
): Promise<Embedding> {
  const { subgraphs, method } = flags;
  if (method !== undefined && subgraphs === undefined) {
    throw new NodevecError("--method needs --subgraphs: the nodes of separate graphs share no space. Leave it out.");
  }
  const ofFolder = pickFlags(collectionOptions, flags);
  if (subgraphs !== undefined)
    refuseFlags(flags, Object.keys(ofFolder), "applies to a folder, not to --subgraphs. Leave it out.");
  const model = flags.model === undefined ? undefined : await readEmbedding(flags.model, terminal);
  const given = { ...pickFlags(options, flags), ...terminal, model };
  if (subgraphs !== undefined) {
    const { embedSubgraphs } = await import("../tasks/embed-graphs/embed-subgraphs.ts");
    const graph = await loadGraph(path, flags);
    return embedSubgraphs(graph, await readLabels(subgraphs, { nodes: graph.idTable }), { ...given, method });
  }
  const except = [...(await earlierOutput(path, flags)), flags.labels, flags.types].filter(
    (file) => file !== undefined,
  );
  const reading = { ...readingOptions(flags), ...ofFolder, onProgress: terminal.onProgress, except };
  const collection = await timed("reading", () => readCollection(path, reading));
  await check?.(collection.idTable);
  return embedGraphs(collection, given);
}

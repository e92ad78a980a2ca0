import { join, resolve } from "node:path";
import type { RunOptions } from "../compute/worker/run.ts";
import { NodevecError } from "../core/errors.ts";
import { type Collection, CollectionBuilder, describeCollection } from "../core/graph/collection.ts";
import type { Csr } from "../core/graph/csr.ts";
import { named } from "../core/option-names.ts";
import { flag, type Settings, text } from "../core/options.ts";
import { counted, listed, quote } from "../core/words.ts";
import { LabelSurvey, RecordLabels } from "../io/collection/record-labels.ts";
import { parseTu, type TuFiles } from "../io/collection/tu.ts";
import { isFolder, type Listing, listFolder } from "./paths.ts";
import { type ReadGraphOptions, readGraph } from "./read-graph.ts";
import { findTuFiles } from "./tu-folder.ts";

export const collectionOptions = {
  edgeType: text(undefined, "the edge attribute that holds each edge's label, in a folder of graph files"),
  unlabelled: flag(false, "ignore the labels of nodes and edges"),
};

export interface ReadCollectionOptions
  extends ReadGraphOptions,
    Partial<Settings<typeof collectionOptions>>,
    Pick<RunOptions, "onProgress"> {
  /** Paths of files in the folder that are not graphs. */
  except?: string[];
}

/** What people keep beside their graphs. */
const NOT_A_GRAPH =
  /^(readme|licen[cs]e|(graph[_-])?labels)(\.|$)|\.(md|emb|safetensors|npy|html|py|ipynb|png|db|ini)$/i;
/** Files that are read at a time, so that the disk is never waited for. */
const BATCH = 32;

/** Pads numbers, so that g2 sorts before g10, in every locale. */
function sortKey(name: string): string {
  return `${name.replace(/\d+/g, (digits) => digits.padStart(20, "0"))}/${name}`;
}

function graphFiles(folder: string, { files, folders }: Listing, options: ReadCollectionOptions): string[] {
  const except = new Set(options.except?.map((path) => resolve(path)));
  const isGraph = (name: string): boolean => !NOT_A_GRAPH.test(name) && !except.has(resolve(folder, name));
  const keys = files.filter(isGraph).map(sortKey).sort();
  if (keys.length === 0) {
    const hint = folders.length > 0 ? `Name a folder in it, such as ${quote(folders[0])}.` : "Check the path.";
    throw new NodevecError(`${folder}: no graph files here. ${hint}`);
  }
  const others = keys.length < files.length ? [...files.filter((name) => !isGraph(name)), ...folders] : folders;
  if (others.length > 0) {
    options.onNote?.(
      `Left out ${counted(others.length, "file or folder", "files or folders")}, such as ${quote(others[0])}.`,
    );
  }
  return keys.map((key) => key.slice(key.indexOf("/") + 1));
}

/** The graphs of `names` in order, each with what its records held. */
async function* readEach(
  folder: string,
  names: string[],
  {
    except: _except,
    onNote: _onNote,
    unlabelled: _unlabelled,
    onProgress,
    edgeType,
    ...reading
  }: ReadCollectionOptions,
): AsyncIterable<{ name: string; csr: Csr; watcher: RecordLabels }> {
  for (let start = 0; start < names.length; start += BATCH) {
    const results = await Promise.allSettled(
      names.slice(start, start + BATCH).map(async (name) => {
        const watcher = new RecordLabels(edgeType);
        return { name, watcher, csr: (await readGraph(join(folder, name), { ...reading, watcher })).csr };
      }),
    );
    for (const result of results) {
      if (result.status === "rejected") throw result.reason;
      yield result.value;
    }
    onProgress?.({ stage: "reading", fraction: (start + results.length) / names.length });
  }
}

async function readFiles(folder: string, names: string[], options: ReadCollectionOptions): Promise<Collection> {
  const { edgeType, nodeType, types, bipartite, unlabelled, onNote } = options;
  const builder = new CollectionBuilder();
  const [ofNodes, ofEdges] = [new LabelSurvey(), new LabelSurvey()];
  for await (const { name, csr, watcher } of readEach(folder, names, options)) {
    builder.add(name, watcher.attach(csr));
    if (!csr.types) ofNodes.add(watcher.ofNodes);
    ofEdges.add(watcher.ofEdges);
  }
  if (edgeType !== undefined && ofEdges.names.size === 0) {
    throw new NodevecError(`${folder}: ${named("edgeType", edgeType)} is not an edge attribute in any file.`);
  }
  const keeps = (survey: LabelSurvey, kind: string, isAsked: unknown): boolean => {
    if (isAsked || unlabelled || survey.names.size === 0) return true;
    const attribute = listed([...survey.names]);
    if (survey.holdsClasses) onNote?.(`Took the ${kind} labels from ${attribute}.`);
    else
      onNote?.(
        `Ignored the ${kind}s' ${attribute}, which seldom recurs. To use it, pass ${named(`${kind}Type`, "label")}.`,
      );
    return survey.holdsClasses;
  };
  const collection = builder.build();
  if (!keeps(ofNodes, "node", nodeType ?? types ?? bipartite)) collection.graphs.nodeLabels = null;
  if (!keeps(ofEdges, "edge", edgeType)) collection.graphs.edgeLabels = null;
  return collection;
}

const FOR_TU = ["directed", "unlabelled", "except", "signal", "onNote", "onProgress"];

function readTu(files: TuFiles, options: ReadCollectionOptions): Promise<Collection> {
  const stray = Object.entries(options).find(([name, value]) => value && !FOR_TU.includes(name));
  if (stray) throw new NodevecError(`${named(stray[0])} does not apply to a TU folder. Leave it out.`);
  return parseTu(files, options.directed ?? false);
}

/** Reads a folder in the TU layout, whose graphs are named by number, or a folder of graph files, named by file. */
export async function readCollection(folder: string, options: ReadCollectionOptions = {}): Promise<Collection> {
  if (!(await isFolder(folder))) {
    throw new NodevecError(
      `${folder}: no such folder. Name a folder of graphs, or one graph file with ${named("subgraphs")}.`,
    );
  }
  const listing = await listFolder(folder);
  const tu = findTuFiles(folder, listing.files, options.signal);
  const collection = await (tu
    ? readTu(tu, options)
    : readFiles(folder, graphFiles(folder, listing, options), options));
  if (options.unlabelled) collection.graphs.nodeLabels = collection.graphs.edgeLabels = null;
  options.onNote?.(`${folder}: ${describeCollection(collection)}`);
  return collection;
}

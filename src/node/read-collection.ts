import { join, resolve } from "node:path";
import { NodevecError, quote } from "../base/errors.ts";
import { counted, flagOf } from "../base/words.ts";
import { parseTu, type TuFiles } from "../formats/tu.ts";
import { type Collection, CollectionBuilder, describeCollection, typeCodes } from "../graph/collection.ts";
import type { Graph } from "../graph/graph.ts";
import type { RunOptions } from "../jobs/run.ts";
import { type ReadGraphOptions, readGraph } from "./read-graph.ts";
import { findTuFiles, isFolder, type Listing, listFolder } from "./tu-folder.ts";

export interface ReadCollectionOptions extends ReadGraphOptions, Pick<RunOptions, "onProgress"> {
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

async function readFiles(folder: string, names: string[], options: ReadCollectionOptions): Promise<Collection> {
  const { except: _except, onNote: _onNote, onProgress, ...reading } = options;
  const builder = new CollectionBuilder();
  for (let start = 0; start < names.length; start += BATCH) {
    const batch = names.slice(start, start + BATCH);
    const results = await Promise.allSettled<Graph>(batch.map((name) => readGraph(join(folder, name), reading)));
    for (const [index, result] of results.entries()) {
      if (result.status === "rejected") throw result.reason;
      const { csr } = result.value;
      builder.add(batch[index], { csr, nodeLabels: typeCodes(csr), edgeLabels: null });
    }
    onProgress?.({ stage: "reading", fraction: (start + batch.length) / names.length });
  }
  return builder.build();
}

function readTu(files: TuFiles, options: ReadCollectionOptions): Promise<Collection> {
  const { directed = false, except: _except, signal: _signal, onNote: _note, onProgress: _progress, ...rest } = options;
  const stray = Object.entries(rest).find(([, value]) => value);
  if (stray) throw new NodevecError(`${flagOf(stray[0])} does not apply to a TU folder. Leave it out.`);
  return parseTu(files, directed);
}

/** Reads a folder in the TU layout, whose graphs are named by number, or a folder of graph files, named by file. */
export async function readCollection(folder: string, options: ReadCollectionOptions = {}): Promise<Collection> {
  if (!(await isFolder(folder))) {
    throw new NodevecError(`${folder}: no such folder. Name a folder of graphs, or one graph file with --subgraphs.`);
  }
  const listing = await listFolder(folder);
  const tu = findTuFiles(folder, listing.files, options.signal);
  const collection = await (tu
    ? readTu(tu, options)
    : readFiles(folder, graphFiles(folder, listing, options), options));
  options.onNote?.(`${folder}: ${describeCollection(collection)}`);
  return collection;
}

// A link model as safetensors. The layout of each version is in docs/reference/formats.md, and must never change.

import * as v from "valibot";
import { strideOf } from "../compute/linalg/matrix.ts";
import { piecesOf } from "../core/arrays.ts";
import { NodevecError } from "../core/errors.ts";
import type { Csr } from "../core/graph/csr.ts";
import { quote } from "../core/words.ts";
import { MEMBERS, MlpLayout } from "../learn/classification/mlp.ts";
import { rankingCount, SPLITS, type StoredLinks } from "../tasks/links/fitted.ts";
import { pairColumns } from "../tasks/links/pair-features.ts";
import { rankingWidth } from "../tasks/links/ranking-features.ts";
import { type Chunks, concatenate, peek } from "./bytes.ts";
import { ByteReader } from "./embedding/byte-reader.ts";
import {
  checkVersion,
  layOut,
  packIds,
  readTensors,
  type Tensors,
  typesOf,
  unpackIds,
} from "./embedding/safetensors.ts";
import { damaged, encodeHeader, parseChecked, readHeader } from "./embedding/safetensors-layout.ts";
import { utf8 } from "./embedding/writing.ts";
import { isSafetensors } from "./foreign.ts";

const VERSION = 1;
const listScores = { recall: v.number(), ndcg: v.number() };
const detailsSchema = v.object({
  directed: v.boolean(),
  byPopularity: v.array(v.boolean()),
  auc: v.nullable(v.number()),
  heldOut: v.array(
    v.object({
      sourceType: v.nullable(v.string()),
      split: v.picklist(SPLITS),
      sources: v.number(),
      top: v.number(),
      ...listScores,
      popularity: v.object(listScores),
      usesPopularity: v.boolean(),
    }),
  ),
});

/** SHA-256 of the digests of the description and of each megabyte of the tensors, which are taken by name. */
async function checksumOf({ types, details }: Record<string, string | undefined>, tensors: Tensors): Promise<string> {
  const digest = async (bytes: Uint8Array): Promise<Uint8Array> =>
    new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>));
  const sorted = [...tensors].sort(([a], [b]) => (a < b ? -1 : 1));
  const digests = [
    await digest(utf8(JSON.stringify([types, details, sorted.map(([name, { shape }]) => [name, shape])]))),
  ];
  for (const [, { data }] of sorted) digests.push(...(await Promise.all(Array.from(piecesOf(data), digest))));
  return Array.from(await digest(concatenate(digests)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function tensorsOf({ idTable, fitted: { graph, vectors, pairModel, rankings } }: StoredLinks): Tensors {
  const [bytes, offsets] = packIds(idTable);
  const lists = {
    "ids.offsets": offsets,
    "ids.bytes": bytes,
    types: graph.types?.of,
    "graph.offsets": graph.offsets,
    "graph.targets": graph.targets,
    "graph.weights": graph.weights,
    "graph.times": graph.times,
    pairs: pairModel,
    ...Object.fromEntries(rankings.map(({ mlps }, group) => [`lists.${group}`, mlps])),
  };
  const tensors: Tensors = new Map([["vectors", { shape: [idTable.size, vectors.dimensions], data: vectors.values }]]);
  for (const [name, data] of Object.entries(lists)) if (data) tensors.set(name, { shape: [data.length], data });
  return tensors;
}

export async function encodeStored(stored: StoredLinks): Promise<Uint8Array[]> {
  const { graph, rankings, auc, heldOut } = stored.fitted;
  const details: v.InferOutput<typeof detailsSchema> = {
    directed: graph.directed,
    byPopularity: rankings.map(({ byPopularity }) => byPopularity),
    auc,
    heldOut,
  };
  const [tensors, entries] = layOut(tensorsOf(stored));
  const described = {
    types: graph.types ? JSON.stringify(graph.types.names) : undefined,
    details: JSON.stringify(details),
  };
  const metadata = { nodevec_links: String(VERSION), ...described, checksum: await checksumOf(described, tensors) };
  return [encodeHeader(metadata, entries), ...[...tensors.values()].flatMap(({ data }) => [...piecesOf(data)])];
}

/** Whether every row lies within the targets, and lists distinct nodes in order. Kernels check no bounds. */
function hasSoundRows({ nodeCount, offsets, targets }: Csr): boolean {
  if (offsets[0] !== 0 || offsets[nodeCount] !== targets.length) return false;
  for (let node = 0; node < nodeCount; node++) {
    if (offsets[node] > offsets[node + 1]) return false;
    for (let arc = offsets[node], least = 0; arc < offsets[node + 1]; least = targets[arc++] + 1) {
      if (!(targets[arc] >= least && targets[arc] < nodeCount)) return false;
    }
  }
  return true;
}

function storedOf(name: string, metadata: Record<string, string>, tensors: Tensors): StoredLinks {
  const list = <List>(key: string, Type: new (length: number) => List, length?: number): List => {
    const data = tensors.get(key)?.data;
    if (data && data.length === (length ?? data.length) && data instanceof Type) return data;
    throw damaged(name, `the tensor ${quote(key)} is missing, or has the wrong type or size`);
  };
  const { directed, byPopularity, auc, heldOut } = parseChecked(name, "its details", detailsSchema, metadata.details);
  const [nodeCount = 0, dimensions = 0] = tensors.get("vectors")?.shape ?? [];
  const vectors = { values: list("vectors", Float32Array, nodeCount * dimensions || -1), dimensions };
  const targets = list("graph.targets", Uint32Array);
  const graph: Csr = {
    nodeCount,
    directed,
    offsets: list("graph.offsets", Uint32Array, nodeCount + 1),
    targets,
    weights: tensors.has("graph.weights") ? list("graph.weights", Float32Array, targets.length) : null,
    times: tensors.has("graph.times") ? list("graph.times", Float64Array, targets.length) : undefined,
    types: typesOf(name, metadata, tensors, nodeCount),
  };
  if (!hasSoundRows(graph)) throw damaged(name, "its edges do not match its nodes");
  const ensemble = (key: string, width: number): Float32Array =>
    list(key, Float32Array, MEMBERS * new MlpLayout(width).size);
  const rankings = Array.from({ length: rankingCount(graph) }, (_, group) => ({
    mlps: ensemble(`lists.${group}`, rankingWidth(graph)),
    byPopularity: byPopularity[group] ?? false,
  }));
  const pairModel = ensemble("pairs", strideOf(pairColumns(graph)));
  return {
    idTable: unpackIds(name, tensors, nodeCount),
    fitted: { graph, vectors, pairModel, rankings, auc, heldOut },
  };
}

function notAModel(name: string, found: string): NodevecError {
  return new NodevecError(`${name}: ${found}. Fit a link model to the graph itself, and save that.`);
}

export async function decodeStored(chunks: Chunks, name: string): Promise<StoredLinks> {
  const [head, all] = await peek(chunks, 9);
  if (head.length >= 9 && !isSafetensors(head))
    throw notAModel(name, "this is not a link model, or its start is damaged");
  const reader = new ByteReader(all, name);
  const [metadata, entries] = await readHeader(reader);
  if (metadata.nodevec_links === undefined) {
    throw notAModel(name, `this is ${metadata.nodevec ? "an embedding, " : ""}not a link model`);
  }
  checkVersion(name, metadata.nodevec_links, VERSION);
  const tensors = await readTensors(reader, entries, null, () => true);
  if (metadata.checksum !== (await checksumOf(metadata, tensors))) {
    throw new NodevecError(`${name}: the file is damaged: its checksum does not match. Get or write it again.`);
  }
  return storedOf(name, metadata, tensors);
}

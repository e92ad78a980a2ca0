// The full model as safetensors. The layout of each version is in docs/reference/formats.md, and must never change.

import * as v from "valibot";
import type { RunOptions } from "../../compute/worker/run.ts";
import { piecesOf } from "../../core/arrays.ts";
import type { Embedding, Model, Tensor } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import type { IdTable } from "../../core/graph/ids.ts";
import { quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { ByteReader, FLOAT_KINDS, type MatrixLayout, readMatrix } from "./byte-reader.ts";
import { allocate, atRow, type Parsed, type ReadContext, RowIds } from "./reading.ts";
import {
  ARRAYS,
  type Dtype,
  damaged,
  type Entry,
  encodeHeader,
  lengthOf,
  parseChecked,
  readHeader,
} from "./safetensors-layout.ts";
import { type Content, rawVectors } from "./writing.ts";

/** Version 2 adds node features. A model without them is written as version 1, which more programs read. */
const VERSION = 2;
const MODEL_PREFIX = "model.";
/** It is read even without the training state, since scoring labels needs it. */
const FINGERPRINTS = "model.features.fingerprints";

type List = InstanceType<(typeof ARRAYS)[Dtype]> | Tensor["data"] | Uint16Array;
export type Tensors = Map<string, { shape: number[]; data: List }>;

export function packIds(ids: IdTable): [bytes: Uint8Array, offsets: Uint32Array] {
  const offsets = new Uint32Array(ids.size + 1);
  for (let row = 0; row < ids.size; row++) offsets[row + 1] = offsets[row] + ids.bytesAt(row).length;
  const bytes = new Uint8Array(offsets[ids.size]);
  for (let row = 0; row < ids.size; row++) bytes.set(ids.bytesAt(row), offsets[row]);
  return [bytes, offsets];
}

function tensorsOf({ idTable, vectors, size, dimensions, types, model }: Embedding): Tensors {
  const [bytes, offsets] = packIds(idTable);
  const tensors: Tensors = new Map();
  tensors.set("vectors", { shape: [size, dimensions], data: vectors });
  tensors.set("ids.offsets", { shape: [size + 1], data: offsets });
  tensors.set("ids.bytes", { shape: [bytes.length], data: bytes });
  if (types) tensors.set("types", { shape: [size], data: types.of });
  for (const [name, tensor] of Object.entries(model?.tensors ?? {})) tensors.set(MODEL_PREFIX + name, tensor);
  return tensors;
}

/** The tensors in the order in which they are written, and their entries in the header. */
export function layOut(given: Tensors): [Tensors, Entry[]] {
  // Wider elements first, so that every tensor is aligned.
  const tensors = [...given].sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  const entries = tensors.map(([name, { shape, data }]): Entry => {
    const dtype = Object.entries(ARRAYS).find(([, Type]) => data instanceof Type)?.[0];
    if (dtype && data.length === lengthOf({ shape })) return { name, dtype, shape, byteLength: data.byteLength };
    throw new NodevecError(`The tensor ${quote(name)} is not a typed array of shape [${shape.join(", ")}].`);
  });
  return [new Map(tensors), entries];
}

function* content(embedding: Embedding, run: RunOptions): Content {
  const { types, model } = embedding;
  const [tensors, entries] = layOut(tensorsOf(embedding));
  const metadata = {
    nodevec: String(model?.details.features ? VERSION : 1),
    types: types ? JSON.stringify(types.names) : undefined,
    ...(model && {
      method: model.method,
      options: JSON.stringify(model.options),
      details: JSON.stringify(model.details),
    }),
  };
  yield encodeHeader(metadata, entries);
  for (const [name, { data }] of tensors) yield* name === "vectors" ? rawVectors(embedding, run) : piecesOf(data);
}

export function write(embedding: Embedding, run: RunOptions): Content[] {
  return [content(embedding, run)];
}

export function checkVersion(name: string, version: string, latest: number = VERSION): void {
  if (!/^[1-9]\d*$/.test(version)) throw damaged(name, `its version is ${quote(version)}`);
  if (Number(version) <= latest) return;
  throw new NodevecError(
    `${name}: this model has version ${version}, and this nodevec reads ${latest}. Upgrade nodevec.`,
  );
}

/** The tensor named "vectors" or, in another tool's file, the only matrix of floats. */
function findVectors(name: string, entries: Entry[], isOurs: boolean): Entry {
  const matrices = entries.filter(({ dtype, shape }) => shape.length === 2 && Object.hasOwn(FLOAT_KINDS, dtype));
  const named = matrices.find((entry) => entry.name === "vectors");
  if (named) return named;
  if (isOurs) throw damaged(name, "it has no vectors");
  if (matrices.length === 1) return matrices[0];
  if (matrices.length === 0)
    throw new NodevecError(`${name}: no tensor is a matrix of floats, so this is no embedding.`);
  const names = matrices.slice(0, 3).map((entry) => quote(entry.name));
  throw new NodevecError(
    `${name}: ${matrices.length} tensors could be the embedding, such as ${names.join(", ")}. Name one "vectors".`,
  );
}

/** Reads the vectors and the `wanted` tensors, and passes over the rest. */
export async function readTensors(
  reader: ByteReader,
  entries: Entry[],
  main: Entry | null,
  wanted: (name: string) => boolean,
): Promise<Tensors> {
  const tensors: Tensors = new Map();
  for (const entry of entries) {
    const { name, shape, dtype } = entry;
    const what = `the tensor ${quote(name)}`;
    if (entry === main) {
      const layout = { rows: shape[0], dimensions: shape[1], kind: dtype as MatrixLayout["kind"] };
      tensors.set("vectors", { shape, data: await readMatrix(reader, layout) });
    } else if (wanted(name)) {
      if (!Object.hasOwn(ARRAYS, dtype)) throw damaged(reader.name, `${what} has the type ${quote(dtype)}`);
      const data = allocate<List>(reader.name, ARRAYS[dtype as Dtype], lengthOf(entry));
      tensors.set(name, { shape, data: await reader.fill(data, what) });
    } else await reader.pass(entry.byteLength, what);
  }
  if (!(await reader.isAtEnd())) throw damaged(reader.name, "more data follows its last tensor");
  return tensors;
}

export function unpackIds(name: string, tensors: Tensors, rows: number): IdTable {
  const [bytes, offsets] = [tensors.get("ids.bytes")?.data, tensors.get("ids.offsets")?.data];
  if (!(bytes instanceof Uint8Array && offsets instanceof Uint32Array)) throw damaged(name, "it has no ids");
  const ascends = offsets.every((offset, row) => (row === 0 ? offset === 0 : offset >= offsets[row - 1]));
  if (!ascends || offsets.length !== rows + 1 || offsets[rows] !== bytes.length) {
    throw damaged(name, "its ids do not match its vectors");
  }
  const ids = new RowIds(atRow(name));
  for (let row = 0; row < rows; row++) ids.addBytes(bytes, offsets[row], offsets[row + 1], row + 1);
  return ids.table;
}

/** Another tool's tensor of whole numbers named "ids". */
function numericIds(name: string, tensors: Tensors, rows: number): IdTable | null {
  const numbers = tensors.get("ids")?.data;
  if (!numbers) return null;
  if (numbers.length !== rows) throw new NodevecError(`${name}: it has ${numbers.length} ids for ${rows} vectors.`);
  const ids = new RowIds(atRow(name));
  for (let row = 0; row < rows; row++) ids.add(String(numbers[row]), row + 1);
  return ids.table;
}

export function typesOf(
  name: string,
  metadata: Record<string, string>,
  tensors: Tensors,
  rows: number,
): NodeTypes | null {
  const of = tensors.get("types")?.data;
  if (!of && metadata.types === undefined) return null;
  const names = parseChecked(name, "its list of types", v.array(v.string()), metadata.types);
  if (of instanceof Uint16Array && of.length === rows && of.every((type) => type < names.length)) return { names, of };
  throw damaged(name, "its types do not match its vectors");
}

function modelOf(name: string, metadata: Record<string, string>, tensors: Tensors): Model | null {
  if (metadata.method === undefined) return null;
  const settings = (key: string): Model["options"] =>
    parseChecked(name, `its ${key}`, v.record(v.string(), v.any()), metadata[key]);
  const own = [...tensors].filter(([key]) => key.startsWith(MODEL_PREFIX));
  return {
    method: metadata.method,
    options: settings("options"),
    details: settings("details"),
    tensors: Object.fromEntries(own.map(([key, tensor]) => [key.slice(MODEL_PREFIX.length), tensor as Tensor])),
  };
}

export async function read(chunks: Chunks, { name, keepModel = true }: ReadContext): Promise<Parsed> {
  const reader = new ByteReader(chunks, name);
  const [metadata, entries] = await readHeader(reader);
  const isOurs = metadata.nodevec !== undefined;
  if (isOurs) checkVersion(name, metadata.nodevec);
  const main = findVectors(name, entries, isOurs);
  const [rows, dimensions] = main.shape;
  const wanted = (key: string): boolean =>
    isOurs ? keepModel || !key.startsWith(MODEL_PREFIX) || key === FINGERPRINTS : /^ids(\.bytes|\.offsets)?$/.test(key);
  const tensors = await readTensors(reader, entries, main, wanted);
  const vectors = tensors.get("vectors")?.data as Float32Array;
  // Loading our file in Python and saving it again keeps the ids, though not the metadata.
  const ids = (isOurs || tensors.has("ids.bytes") ? unpackIds : numericIds)(name, tensors, rows);
  if (!isOurs) return { ids, vectors, dimensions };
  const [types, model] = [typesOf(name, metadata, tensors, rows), modelOf(name, metadata, tensors)];
  return { ids, vectors, dimensions, types, model };
}

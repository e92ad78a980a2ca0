// The safetensors container: the header's length in 8 bytes, a JSON header, then the tensors with no gap between them.

import * as v from "valibot";
import { NodevecError } from "../../core/errors.ts";
import { quote } from "../../core/words.ts";
import type { ByteReader } from "./byte-reader.ts";
import { utf8 } from "./writing.ts";

export const ARRAYS = {
  F64: Float64Array,
  I64: BigInt64Array,
  U64: BigUint64Array,
  F32: Float32Array,
  I32: Int32Array,
  U32: Uint32Array,
  U16: Uint16Array,
  U8: Uint8Array,
};
export type Dtype = keyof typeof ARRAYS;

export interface Entry {
  name: string;
  dtype: string;
  shape: number[];
  byteLength: number;
}

/** The limit that the format itself sets. */
const MOST_HEADER_BYTES = 100_000_000;
const size = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const headerSchema = v.objectWithRest(
  { __metadata__: v.nullish(v.record(v.string(), v.string())) },
  v.object({ dtype: v.string(), shape: v.array(size), data_offsets: v.tuple([size, size]) }),
);

export function damaged(name: string, cause: string): NodevecError {
  return new NodevecError(`${name}: this is not a sound safetensors file: ${cause}. Get or write it again.`);
}

/** `text` as JSON of the given form. `what` names it in the error. */
export function parseChecked<Value>(
  name: string,
  what: string,
  schema: v.GenericSchema<unknown, Value>,
  text: string,
): Value {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), text);
  if (!result.success) throw damaged(name, `${what} cannot be read`);
  return result.output;
}

export function lengthOf({ shape }: Pick<Entry, "shape">): number {
  return shape.reduce((product, extent) => product * extent, 1);
}

/** Everything before the first tensor, padded so that tensors are aligned when the file is mapped into memory. */
export function encodeHeader(metadata: Record<string, string | undefined>, entries: Entry[]): Uint8Array {
  let end = 0;
  const described = entries.map(({ name, dtype, shape, byteLength }) => {
    end += byteLength;
    return [name, { dtype, shape, data_offsets: [end - byteLength, end] }];
  });
  const json = utf8(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(described) }));
  const bytes = new Uint8Array(8 + Math.ceil(json.length / 8) * 8).fill(0x20);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(bytes.length - 8), true);
  bytes.set(json, 8);
  return bytes;
}

/** The metadata, and the tensors in the order of their bytes. */
export async function readHeader(reader: ByteReader): Promise<[metadata: Record<string, string>, entries: Entry[]]> {
  const [length] = await reader.fill(new BigUint64Array(1), "its header");
  if (length > MOST_HEADER_BYTES) throw damaged(reader.name, "it does not start with the length of a header");
  const text = new TextDecoder().decode(await reader.fill(new Uint8Array(Number(length)), "its header"));
  const { __metadata__: metadata, ...tensors } = parseChecked(reader.name, "its header", headerSchema, text);
  const sorted = Object.entries(tensors).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
  let expected = 0;
  const entries = sorted.map(([name, { dtype, shape, data_offsets: offsets }]): Entry => {
    const bits = Number(/\d+/.exec(dtype)?.[0] ?? 8);
    const byteLength = offsets[1] - offsets[0];
    if (offsets[0] !== expected || byteLength * 8 !== lengthOf({ shape }) * bits) {
      throw damaged(reader.name, `the tensor ${quote(name)} does not fit its place`);
    }
    expected = offsets[1];
    return { name, dtype, shape, byteLength };
  });
  return [metadata ?? {}, entries];
}

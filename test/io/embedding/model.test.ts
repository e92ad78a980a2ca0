import { expect, test } from "vitest";
import { parseEmbedding } from "../../../src/io/embedding/parse.ts";
import { bitsOf, encoded, rowsOf, sample } from "../../support/embeddings.ts";

function safetensors(header, ...arrays) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([bitsOf(BigUint64Array.of(BigInt(json.length))), json, ...arrays.map(bitsOf)]);
}

/** Built from docs/reference/formats.md alone. Stored models look like this: never edit it to make a test pass. */
function versionOne({ metadata = {}, tensors = {}, offsets = [0, 1, 3], types = [1, 0] } = {}) {
  const header = {
    __metadata__: {
      nodevec: "1",
      types: '["user","item"]',
      method: "efge-pois",
      options: '{"dimensions":2,"seed":7}',
      details: '{"loss":0.5}',
      ...metadata,
    },
    "model.visits": { dtype: "F64", shape: [2], data_offsets: [0, 16] },
    vectors: { dtype: "F32", shape: [2, 2], data_offsets: [16, 32] },
    "ids.offsets": { dtype: "U32", shape: [3], data_offsets: [32, 44] },
    types: { dtype: "U16", shape: [2], data_offsets: [44, 48] },
    "ids.bytes": { dtype: "U8", shape: [3], data_offsets: [48, 51] },
    ...tensors,
  };
  const numbers = [Float64Array.of(3, 4), Float32Array.of(0.5, -1, 2, 0.25)];
  return safetensors(header, ...numbers, Uint32Array.from(offsets), Uint16Array.from(types), Buffer.from("aé"));
}

test("a version 1 model is read", async () => {
  const read = await parseEmbedding(versionOne());
  expect(rowsOf(read)).toEqual([
    ["a", 0.5, -1],
    ["é", 2, 0.25],
  ]);
  expect(read.types).toEqual({ names: ["user", "item"], of: Uint16Array.of(1, 0) });
  expect(read.model).toEqual({
    method: "efge-pois",
    options: { dimensions: 2, seed: 7 },
    details: { loss: 0.5 },
    tensors: { visits: { shape: [2], data: Float64Array.of(3, 4) } },
  });
  expect((await parseEmbedding(versionOne(), { keepModel: false })).model.tensors).toEqual({});
});

test("what is written is version 1", async () => {
  const parts = (bytes) => {
    const end = 8 + bytes.readUInt32LE(0);
    return [JSON.parse(bytes.subarray(8, end)), bytes.subarray(end)];
  };
  const [written] = await encoded(await parseEmbedding(versionOne()), "x.safetensors");
  expect(parts(written)).toEqual(parts(versionOne()));
  expect(written.readUInt32LE(0) % 8).toBe(0);
});

test("every kind of tensor survives, whatever its name", async () => {
  const kinds = [Uint8Array, Float32Array, Int32Array, Uint32Array, Float64Array];
  const tensors = Object.fromEntries(kinds.map((Kind) => [Kind.name, { shape: [1, 3], data: Kind.of(1, 2, 3) }]));
  tensors.vectors = { shape: [0], data: new Float32Array(0) };
  const model = { method: "line", options: { metapath: ["a", "b"], init: null }, details: { a: { b: 1 } }, tensors };
  const [bytes] = await encoded(sample(undefined, 2, { model }), "x.safetensors");
  expect((await parseEmbedding(bytes)).model).toEqual(model);
});

test.each([
  [{ metadata: { nodevec: "3" } }, /version 3.*Upgrade nodevec/],
  [{ metadata: { options: "{" } }, /its options cannot be read/],
  [{ offsets: [0, 4, 3] }, /ids do not match/],
  [{ offsets: [0, 2, 3] }, /not UTF-8/],
  [{ types: [2, 0] }, /types do not match/],
  [{ tensors: { vectors: { dtype: "F32", shape: [2, 3], data_offsets: [16, 32] } } }, /"vectors" does not fit/],
])("a model changed by %j is refused", async (change, message) => {
  await expect(parseEmbedding(versionOne(change))).rejects.toThrow(message);
});

test("another tool's file is read if only one tensor can be the embedding", async () => {
  const weight = { dtype: "BF16", shape: [2, 1], data_offsets: [0, 4] };
  const halves = Uint16Array.of(0x3f00, 0xc000);
  const ids = { dtype: "I64", shape: [2], data_offsets: [4, 20] };
  const read = await parseEmbedding(safetensors({ weight, ids }, halves, BigInt64Array.of(7n, 2n ** 60n + 1n)));
  expect(rowsOf(read)).toEqual([
    ["7", 0.5],
    ["1152921504606846977", -2],
  ]);
  const two = safetensors({ weight, other: { ...weight, data_offsets: [4, 8] } }, halves, halves);
  await expect(parseEmbedding(two)).rejects.toThrow('2 tensors could be the embedding, such as "weight", "other"');
});

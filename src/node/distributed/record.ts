// Plain data as a file: JSON of all but the typed arrays, then their bytes. Equal data gives equal bytes, which V8's
// own serialisation does not promise, and a job is named after them.

import type { FileHandle } from "node:fs/promises";
import { piecesOf } from "../../core/arrays.ts";

const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Int16Array, Int32Array, Float32Array, Float64Array];
/** Hashing and reading take less than 2 GiB at once. */
const PIECE_BYTES = 1 << 26;

export function encodeRecord(value: unknown): Uint8Array[] {
  const arrays: ArrayBufferView[] = [];
  const json = JSON.stringify(value, (_, part) => {
    if (typeof part === "number" && !Number.isFinite(part)) return { $number: String(part) };
    if (!ArrayBuffer.isView(part)) return part;
    arrays.push(part);
    return { $array: ARRAYS.findIndex((Type) => part instanceof Type), length: (part as Uint8Array).length };
  });
  const outline = Buffer.from(json);
  return [Uint32Array.of(outline.length), outline, ...arrays].flatMap((array) => [...piecesOf(array, PIECE_BYTES)]);
}

/** Fills `array` from byte `position` of a file, and returns the position after it. */
export async function readInto(file: FileHandle, array: ArrayBufferView, position: number): Promise<number> {
  for (const piece of piecesOf(array, PIECE_BYTES)) {
    for (let filled = 0; filled < piece.length; ) {
      const { bytesRead } = await file.read(piece, filled, piece.length - filled, position);
      if (bytesRead === 0) throw new Error("the file ends early");
      filled += bytesRead;
      position += bytesRead;
    }
  }
  return position;
}

export async function readRecord<Value>(file: FileHandle): Promise<Value> {
  const length = new Uint32Array(1);
  let position = await readInto(file, length, 0);
  const outline = Buffer.alloc(length[0]);
  position = await readInto(file, outline, position);
  const arrays: ArrayBufferView[] = [];
  const value = JSON.parse(outline.toString(), (_, part) => {
    if (part?.$number !== undefined) return Number(part.$number);
    if (part?.$array === undefined) return part;
    arrays.push(new ARRAYS[part.$array](part.length));
    return arrays.at(-1);
  });
  for (const array of arrays) position = await readInto(file, array, position);
  return value;
}

// What the writers of all formats share: rows in blocks, and rows as text.
import { withRoom } from "../../base/arrays.ts";
import type { Embedding } from "../../embedding/embedding.ts";
import type { RunOptions } from "../../jobs/run.ts";
import { checkFinite } from "./finite.ts";
import { MOST_BYTES_PER_FLOAT, printFloats } from "./print-floats.ts";

/** The content of one file, made as it is consumed. Pieces may be views of the embedding. */
export type Content = Iterable<Uint8Array>;
/** Gives the content of each file of a format, in the order of its `files`. */
export type Writer = (embedding: Embedding, run: RunOptions) => Content[];

/** Small enough that a block's text stays in cache and is written by one system call. */
const BLOCK_NUMBERS = 1 << 15;
/** Below this, writing is over before a progress bar could be read. */
const PROGRESS_NUMBERS = 1 << 23;
const PIECE_BYTES = 1 << 20;

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Ranges of rows that hold about `numbers` values, all finite. */
export function* rowBlocks(
  embedding: Embedding,
  { onProgress, signal }: RunOptions,
  numbers: number = BLOCK_NUMBERS,
): Generator<[start: number, end: number]> {
  const { size, dimensions, vectors, idTable } = embedding;
  const step = Math.ceil(numbers / dimensions);
  for (let start = 0; start < size; start += step) {
    signal?.throwIfAborted();
    const end = Math.min(start + step, size);
    checkFinite(vectors.subarray(start * dimensions, end * dimensions), dimensions, (row) => idTable.at(start + row));
    yield [start, end];
    if (vectors.length >= PROGRESS_NUMBERS) onProgress?.({ stage: "writing", fraction: end / size });
  }
}

/** The bytes of an array, uncopied. One view would not do: Node 20 has none longer than 4 GiB. */
export function* rawBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Content {
  for (let at = 0; at < byteLength; at += PIECE_BYTES) {
    yield new Uint8Array(buffer, byteOffset + at, Math.min(PIECE_BYTES, byteLength - at));
  }
}

/** The matrix as little-endian float32, row after row. */
export function* rawVectors(embedding: Embedding, run: RunOptions): Content {
  const { vectors, dimensions } = embedding;
  for (const [start, end] of rowBlocks(embedding, run, PIECE_BYTES / 4)) {
    yield* rawBytes(vectors.subarray(start * dimensions, end * dimensions));
  }
}

/** A line for each row, from `line`, which includes its line end. */
export function* textLines(count: number, line: (row: number) => string): Content {
  let text = "";
  for (let row = 0; row < count; row++) {
    text += line(row);
    if (text.length < PIECE_BYTES / 16 && row < count - 1) continue;
    yield utf8(text);
    text = "";
  }
}

export interface RowLayout {
  header?: string;
  /** What stands before the first number of a row. */
  prefix(row: number): string;
  separator: string;
  /** What follows the last number, line end included. */
  suffix: string;
}

/** The rows of a text format. */
export function* textRows(embedding: Embedding, run: RunOptions, layout: RowLayout): Content {
  const { vectors, dimensions } = embedding;
  const bits = new Int32Array(vectors.buffer, vectors.byteOffset, vectors.length);
  const [encoder, suffix, separator] = [new TextEncoder(), utf8(layout.suffix), layout.separator.charCodeAt(0)];
  const rowBytes = dimensions * MOST_BYTES_PER_FLOAT + suffix.length;
  let bytes = new Uint8Array(Math.ceil(BLOCK_NUMBERS / dimensions) * rowBytes);
  let view = new DataView(bytes.buffer);
  if (layout.header) yield utf8(layout.header);
  for (const [start, end] of rowBlocks(embedding, run)) {
    let at = 0;
    for (let row = start; row < end; row++) {
      const prefix = layout.prefix(row);
      bytes = withRoom(bytes, at + 3 * prefix.length + rowBytes);
      if (view.buffer !== bytes.buffer) view = new DataView(bytes.buffer);
      at += encoder.encodeInto(prefix, bytes.subarray(at)).written;
      at = printFloats(view, at, vectors, bits, row * dimensions, (row + 1) * dimensions, separator) - 1;
      for (let index = 0; index < suffix.length; index++) bytes[at++] = suffix[index];
    }
    yield bytes.slice(0, at);
  }
}

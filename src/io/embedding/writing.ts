// What the writers of all formats share: rows in blocks, and rows as text.

import type { RunOptions } from "../../compute/worker/run.ts";
import { PIECE_BYTES, piecesOf } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { quote } from "../../core/words.ts";
import { firstNonFinite } from "./finite.ts";
import { type FloatText, loadFloatText } from "./float-text.ts";

/** The content of one file, made as it is consumed. Pieces may be views of the embedding. */
export type Content = Iterable<Uint8Array>;
/** Gives the content of each file of a format, in the order of its `files`. */
export type Writer = (embedding: Embedding, run: RunOptions) => Content[] | Promise<Content[]>;
type Blocks = Iterable<[start: number, end: number]>;

/** Small enough that a block's text stays in cache and is written by one system call. */
const BLOCK_NUMBERS = 1 << 15;
/** Below this, writing is over before a progress bar could be read. */
const PROGRESS_NUMBERS = 1 << 23;

export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function* anyBlocks({ size, dimensions }: Embedding, run: RunOptions, numbers: number): Blocks {
  const step = Math.ceil(numbers / dimensions);
  for (let start = 0; start < size; start += step) {
    run.signal?.throwIfAborted();
    const end = Math.min(start + step, size);
    yield [start, end];
    if (size * dimensions >= PROGRESS_NUMBERS) run.onProgress?.({ stage: "writing", fraction: end / size });
  }
}

/** Refuses to write rows that no reader would take back. */
function checkFinite({ vectors, dimensions, idTable }: Embedding, start: number, end: number): void {
  const values = vectors.subarray(start * dimensions, end * dimensions);
  const bad = firstNonFinite(values);
  if (bad < 0) return;
  const id = quote(idTable.at(start + Math.floor(bad / dimensions)));
  throw new NodevecError(`The vector of ${id} holds ${values[bad]}. Only finite numbers can be written.`);
}

/** Ranges of rows that hold about `numbers` values, all finite. */
export function* rowBlocks(embedding: Embedding, run: RunOptions, numbers: number = BLOCK_NUMBERS): Blocks {
  for (const [start, end] of anyBlocks(embedding, run, numbers)) {
    checkFinite(embedding, start, end);
    yield [start, end];
  }
}

/** The matrix as little-endian float32, row after row. */
export function* rawVectors(embedding: Embedding, run: RunOptions): Content {
  const { vectors, dimensions } = embedding;
  for (const [start, end] of rowBlocks(embedding, run, PIECE_BYTES / 4)) {
    yield* piecesOf(vectors.subarray(start * dimensions, end * dimensions));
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

interface RowLayout {
  header?: string;
  /** What stands before the first number of a row. It must hold no NUL. */
  prefix(row: number): string;
  separator: string;
  /** What follows the last number, line end included. */
  suffix: string;
}

function* printed(floats: FloatText, embedding: Embedding, run: RunOptions, layout: RowLayout): Content {
  const { vectors, dimensions } = embedding;
  const { header, prefix, separator, suffix } = layout;
  if (header) yield utf8(header);
  for (const [start, end] of anyBlocks(embedding, run, BLOCK_NUMBERS)) {
    let template = "";
    for (let row = start; row < end; row++) template += `${prefix(row)}\0${suffix}`;
    const text = floats.print(
      utf8(template),
      vectors.subarray(start * dimensions, end * dimensions),
      dimensions,
      separator,
    );
    if (text) yield text;
    else checkFinite(embedding, start, end);
  }
}

/** The rows of a text format. */
export async function textRows(embedding: Embedding, run: RunOptions, layout: RowLayout): Promise<Content> {
  return printed(await loadFloatText(), embedding, run, layout);
}

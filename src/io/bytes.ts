// Byte streams: where they come from, looking ahead in them, and undoing gzip and text encodings.

import { decompress } from "../compute/runtime/platform.ts";
import { piecesOf } from "../core/arrays.ts";
import { NodevecError } from "../core/errors.ts";
import { named } from "../core/option-names.ts";

/** A file's bytes, piece by piece. A reader may keep a piece, and never changes one. */
export type Chunks = AsyncIterable<Uint8Array>;
/** The content of a file. A string is the text itself, not a path. */
export type ByteSource = string | Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | Chunks;

/** The longest chunk that a reader is handed. */
const CHUNK_BYTES = 1 << 18;

export function concatenate(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** At least the first `length` bytes, if there are so many, and the stream again from its start. */
export async function peek(chunks: Chunks, length: number): Promise<[head: Uint8Array, all: Chunks]> {
  const rest = chunks[Symbol.asyncIterator]();
  const parts: Uint8Array[] = [];
  for (let held = 0; held < length; ) {
    const { done, value } = await rest.next();
    if (done) break;
    parts.push(value);
    held += value.length;
  }
  const head = concatenate(parts);
  async function* all(): Chunks {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return [head, all()];
}

/** ASCII text and single bytes. Other bytes are never text, which a bundler or a page's charset could change. */
export type Signature = (string | number)[];

export function startsWith(bytes: Uint8Array, ...signature: Signature): boolean {
  return signature
    .flatMap((part) => (typeof part === "number" ? part : Array.from(part, (letter) => letter.charCodeAt(0))))
    .every((byte, at) => bytes[at] === byte);
}

/** One character for each byte, of a few thousand at most. */
export function binaryText(bytes: Uint8Array): string {
  return String.fromCharCode.apply(null, bytes as unknown as number[]);
}

/** Undoes gzip or zlib. */
export async function* inflate(chunks: Chunks | Uint8Array[], name: string): Chunks {
  try {
    yield* decompress(chunks);
  } catch (cause) {
    if (!String((cause as { code?: unknown })?.code).startsWith("Z_")) throw cause;
    throw new NodevecError(`${name}: the compressed data is damaged or cut short. Get the file again.`, { cause });
  }
}

/** All of a stream, for a format that cannot be read in order. `tooLarge` makes the error for more than `limit` bytes. */
export async function wholeOf(chunks: Chunks, limit: number, tooLarge: () => Error): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    length += chunk.length;
    if (length > limit) throw tooLarge();
  }
  return concatenate(parts);
}

/** Not every browser can iterate over a stream. */
async function* drained(reader: ReadableStreamDefaultReader<Uint8Array>): Chunks {
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

async function* partsOf(source: ByteSource): AsyncIterable<string | Uint8Array | ArrayBuffer> {
  if (typeof source === "string" || source instanceof ArrayBuffer || ArrayBuffer.isView(source)) yield source;
  else if ("stream" in source) yield* partsOf(source.stream());
  else yield* "getReader" in source ? drained(source.getReader()) : source;
}

async function* chunksOf(source: ByteSource, signal?: AbortSignal): Chunks {
  for await (const part of partsOf(source)) {
    const data = typeof part === "string" ? new TextEncoder().encode(part) : part;
    // A piece is a plain view, so hot loops meet one kind of array and never a Buffer.
    for (const chunk of piecesOf(ArrayBuffer.isView(data) ? data : new Uint8Array(data), CHUNK_BYTES)) {
      signal?.throwIfAborted();
      yield chunk;
    }
  }
}

/** The bytes of `source`, with gzip undone. */
export async function* bytesOf(source: ByteSource, name: string, signal?: AbortSignal): Chunks {
  const [head, all] = await peek(chunksOf(source, signal), 2);
  yield* startsWith(head, 0x1f, 0x8b) ? chunksOf(inflate(all, name), signal) : all;
}

/** Runs `read` on the bytes of `source`, and closes the source even if the reading stops half way. */
export async function usingBytes<Result>(
  source: ByteSource,
  name: string,
  signal: AbortSignal | undefined,
  read: (bytes: Chunks) => Promise<Result>,
): Promise<Result> {
  const bytes = bytesOf(source, name, signal);
  try {
    return await read(bytes);
  } finally {
    await bytes[Symbol.asyncIterator]().return?.();
  }
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw new NodevecError(`${named("encoding", encoding)} is not known. Try utf-8, windows-1252 or utf-16le.`);
  }
}

/** Text as UTF-8 with no byte order mark. Without `encoding`, it is UTF-8 unless its mark says UTF-16. */
export async function* utf8Of(chunks: Chunks, encoding?: string): Chunks {
  const [head, all] = await peek(chunks, 3);
  const marked = startsWith(head, 0xff, 0xfe) ? "utf-16le" : startsWith(head, 0xfe, 0xff) ? "utf-16be" : undefined;
  const decoder = decoderFor(marked ?? encoding ?? "utf-8");
  const encoder = new TextEncoder();
  let mark = startsWith(head, 0xef, 0xbb, 0xbf) ? 3 : 0;
  const isUtf8 = mark > 0 || decoder.encoding === "utf-8";
  for await (const chunk of all) {
    yield isUtf8 ? chunk.subarray(mark) : encoder.encode(decoder.decode(chunk, { stream: true }));
    mark = 0;
  }
}

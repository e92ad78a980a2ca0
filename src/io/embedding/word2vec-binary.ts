// word2vec's binary format: a line "ROWS DIMENSIONS", then for each row its id, a space and little-endian float32s.
// The C tool ends each row with a line feed; gensim does not.

import type { RunOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { binaryText, type Chunks, peek } from "../bytes.ts";
import { ByteReader } from "./byte-reader.ts";
import { firstNonFinite } from "./finite.ts";
import { atRow, cutShort, notANumber, type Parsed, type ReadContext, RowIds, RowMatrix } from "./reading.ts";
import { type Content, rowBlocks, utf8 } from "./writing.ts";

const [LINE_FEED, SPACE] = [0x0a, 0x20];
const MOST_ID_BYTES = 1 << 24;

function* content(embedding: Embedding, run: RunOptions): Content {
  const { size, dimensions, idTable, vectors } = embedding;
  const rowBytes = 4 * dimensions;
  yield utf8(`${size} ${dimensions}\n`);
  for (const [start, end] of rowBlocks(embedding, run)) {
    const ids = Array.from({ length: end - start }, (_, offset) => idTable.bytesAt(start + offset));
    const bytes = new Uint8Array(ids.reduce((sum, id) => sum + id.length + rowBytes + 2, 0));
    let at = 0;
    ids.forEach((id, offset) => {
      bytes.set(id, at);
      at += id.length;
      bytes[at++] = SPACE;
      bytes.set(new Uint8Array(vectors.buffer, vectors.byteOffset + (start + offset) * rowBytes, rowBytes), at);
      at += rowBytes;
      bytes[at++] = LINE_FEED;
    });
    yield bytes;
  }
}

export function write(embedding: Embedding, run: RunOptions): Content[] {
  return [content(embedding, run)];
}

/** Takes the whole rows among the bytes at hand, until the matrix has `rows`. */
function takeRows(reader: ByteReader, ids: RowIds, matrix: RowMatrix, rows: number): void {
  const { bytes } = reader;
  const row = new Uint8Array(matrix.row.buffer);
  while (matrix.size < rows) {
    const place = matrix.size + 1;
    const start = reader.at + (bytes[reader.at] === LINE_FEED ? 1 : 0);
    const space = bytes.indexOf(SPACE, start);
    if (space < 0 && bytes.length - start > MOST_ID_BYTES) {
      throw new NodevecError(`${ids.where(place)}: the id does not end. Check that the file is word2vec binary.`);
    }
    if (space < 0 || space + 1 + row.length > bytes.length) return;
    reader.at = space + 1 + row.length;
    ids.addBytes(bytes, start, space, place);
    row.set(bytes.subarray(space + 1, reader.at));
    const bad = firstNonFinite(matrix.row);
    if (bad >= 0) throw notANumber(ids.where(place), matrix.row[bad]);
    matrix.push(place);
  }
}

export async function read(chunks: Chunks, { name }: ReadContext): Promise<Parsed> {
  const [head, all] = await peek(chunks, 64);
  const header = /^(\d+) (\d+) ?\r?\n/.exec(binaryText(head.subarray(0, 64)));
  if (!header) throw new NodevecError(`${name}: word2vec binary starts with a line "ROWS DIMENSIONS"; this does not.`);
  const [rows, dimensions] = [Number(header[1]), Number(header[2])];
  const where = atRow(name);
  const [ids, matrix] = [new RowIds(where), new RowMatrix(where, dimensions, 0, rows)];
  const reader = new ByteReader(all, name);
  await reader.pass(header[0].length, "its header");
  for (takeRows(reader, ids, matrix, rows); matrix.size < rows; takeRows(reader, ids, matrix, rows)) {
    if (!(await reader.more())) throw cutShort(name, `it has ${matrix.size} of the ${rows} rows in its header`);
  }
  if (!(await reader.isAtEnd()) && reader.bytes[reader.at] === LINE_FEED) reader.at++;
  if (!(await reader.isAtEnd())) {
    throw new NodevecError(`${name}: more follows the ${rows} rows in its header. Check that it holds float32 values.`);
  }
  return { ids: ids.table, vectors: matrix.finish(), dimensions };
}

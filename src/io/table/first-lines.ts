// The start of a table as lines of text, which are the same however its bytes arrive.

import { type Chunks, peek } from "../bytes.ts";
import { MAX_LINE } from "../limits.ts";
import { lossyUtf8 } from "../text.ts";
import { SAMPLE_ROWS } from "./sample.ts";

export interface FirstLines {
  lines: string[];
  /** Whether the file has no more. */
  isWhole: boolean;
}

const [LF, CR] = [10, 13];
const FIRST_BYTES = 1 << 17;
/** Characters of a line that are looked at. A vector of the most dimensions allowed fits. */
const LINE_START = 1 << 21;
/** Long rows are sampled until there are this many, or until they fill `MORE_BYTES`. */
const FEW_ROWS = 24;
const MORE_BYTES = 1 << 21;

/** The same bytes with the first `count` lines emptied, so that later lines keep their numbers. */
export async function* withoutLines(chunks: Chunks, count: number): Chunks {
  let [left, isAfterReturn] = [count, false];
  for await (const chunk of chunks) {
    const before = left;
    let at = 0;
    for (; at < chunk.length && (left > 0 || (isAfterReturn && chunk[at] === LF)); at++) {
      if (chunk[at] === CR || (chunk[at] === LF && !isAfterReturn)) left--;
      isAfterReturn = chunk[at] === CR;
    }
    if (at < chunk.length) isAfterReturn = false;
    if (left < before) yield new Uint8Array(before - left).fill(LF);
    yield chunk.subarray(at);
  }
}

export async function firstLines(chunks: Chunks, length: number = FIRST_BYTES): Promise<[FirstLines, all: Chunks]> {
  const [head, all] = await peek(chunks, length + 1);
  const lines = lossyUtf8.decode(head.subarray(0, length)).split(/\r\n?|\n/);
  const isAll = head.length <= length;
  if (!isAll && lines[lines.length - 1].length < LINE_START) lines.pop();
  let [end, rows] = [0, 0];
  for (; end < lines.length && rows < SAMPLE_ROWS; end++) if (/^\s*[^\s#%]/.test(lines[end])) rows++;
  // A first row past these bounds follows too many comments, or is a line that the scanner will refuse.
  const isEnough = rows >= FEW_ROWS || (length >= MORE_BYTES && lines.length > 2) || length > MAX_LINE;
  if (!isAll && !isEnough) return firstLines(all, 4 * length);
  const kept = lines.slice(0, rows > 0 ? end : SAMPLE_ROWS);
  const isWhole = isAll && lines.slice(kept.length).every((line) => line === "");
  return [{ lines: kept.map((line) => line.slice(0, LINE_START)), isWhole }, all];
}

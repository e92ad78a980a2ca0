import { type Cure, NodevecError } from "../core/errors.ts";
import type { Chunks } from "./bytes.ts";

/** An error at a line of a file. Line 0 stands for the file as a whole. */
export function faultAt(name: string, line: number, reason: string, cures?: Cure[]): NodevecError {
  return new NodevecError(reason, { place: { file: name, line: line || undefined }, cures });
}

/** Throws on bytes that are not UTF-8. */
export const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
/** Puts U+FFFD for such bytes. It serves guesses about a file, whose real pass reports them. */
export const lossyUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Most ids are ASCII, and are checked without making a string of each. */
export function isUtf8(bytes: Uint8Array, start: number, end: number): boolean {
  let bits = 0;
  for (let at = start; at < end; at++) bits |= bytes[at];
  try {
    if (bits >= 0x80) strictUtf8.decode(bytes.subarray(start, end));
    return true;
  } catch {
    return false;
  }
}

export function notUtf8(name: string, line: number): NodevecError {
  const effect = "read it as Excel saves it in Western Europe and the Americas, or name another encoding";
  return faultAt(name, line, "the text is not UTF-8.", [{ options: { encoding: "windows-1252" }, effect }]);
}

/** In lower case, without the dot and any .gz. */
export function extensionOf(path: string): string {
  return /\.(\w+?)(\.gz)?\/?$/.exec(path.toLowerCase())?.[1] ?? "";
}

export function isWorkbookName(path: string): boolean {
  return /^xls[xm]$/.test(extensionOf(path));
}

export function countLineEnds(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

/** UTF-8 as pieces of text. `lineReached` tells how far the reader has come, to place an error. */
export async function* textOf(chunks: Chunks, name: string, lineReached: () => number): AsyncIterable<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for await (const chunk of chunks) {
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: true });
    } catch {
      const lossy = lossyUtf8.decode(chunk);
      throw notUtf8(name, lineReached() + countLineEnds(lossy.slice(0, lossy.indexOf("\ufffd", 3))));
    }
    yield text;
  }
}

/** All of a text, for a format that is not read in pieces. `tooLong` says why more than `limit` characters are refused. */
export async function wholeText(chunks: Chunks, name: string, limit: number, tooLong: string): Promise<string> {
  let text = "";
  for await (const piece of textOf(chunks, name, () => 1 + countLineEnds(text))) {
    text += piece;
    if (text.length > limit) throw faultAt(name, 0, tooLong);
  }
  return text;
}

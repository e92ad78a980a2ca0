import { stat } from "node:fs/promises";
import { parseWalks } from "../formats/walk-text.ts";
import type { IdTable } from "../graph/ids.ts";
import type { WalkBatch } from "../walks/block.ts";
import { Corpus } from "../walks/corpus.ts";
import { inputName, openBytes } from "./input.ts";

/** A file of walks, one a line, for `embedWalks`. A file is streamed; a pipe can be read only once, so it is held. */
export async function readWalks(path: string, { signal }: { signal?: AbortSignal } = {}): Promise<Corpus> {
  const read = (ids: IdTable): AsyncIterable<WalkBatch> => parseWalks(openBytes(path, signal), ids, inputName(path));
  const found = path === "-" ? undefined : await stat(path).catch(() => undefined);
  return found?.isFile() ? new Corpus(read) : Corpus.held(read);
}

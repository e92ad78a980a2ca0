import type { IdTable } from "../core/graph/ids.ts";
import type { WalkBatch } from "../embed/walks/block.ts";
import { Corpus } from "../embed/walks/corpus.ts";
import { parseWalks } from "../io/walk-text.ts";
import { inputName, openBytes } from "./input.ts";
import { kindAt } from "./paths.ts";

/** A file of walks, one a line, for `embedWalks`. A file is streamed; a pipe can be read only once, so it is held. */
export async function readWalks(path: string, { signal }: { signal?: AbortSignal } = {}): Promise<Corpus> {
  const read = (ids: IdTable): AsyncIterable<WalkBatch> => parseWalks(openBytes(path, signal), ids, inputName(path));
  return (await kindAt(path)) === "file" ? new Corpus(read) : Corpus.held(read);
}

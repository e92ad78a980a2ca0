import type { OptionValues } from "commander";
import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import { readEmbedding } from "../node/embedding-files.ts";
import { sheetFor } from "./sheet-flag.ts";
import { terminal, timed } from "./terminal.ts";

/** Only `convert` takes the encoding of vectors. Where another command has --encoding, that is the graph's. */
function adviseConverting(error: unknown): never {
  const encoding = error instanceof NodevecError && error.cures[0]?.options.encoding;
  if (!encoding) throw error;
  const advice = `Convert the file first, with nodevec convert and --encoding ${encoding} or another.`;
  throw new NodevecError(`${error.reason} ${advice}`, { place: error.place });
}

/** Reads the vectors, without the state of training. */
export function loadEmbedding(path: string, flags: OptionValues): Promise<Embedding> {
  const options = { ...terminal, sheet: sheetFor(path, flags), keepModel: false };
  return timed("reading", () => readEmbedding(path, options)).catch(adviseConverting);
}

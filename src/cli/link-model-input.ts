// Telling a saved link model from a graph, where a command takes either.

import type { Command } from "commander";
import { NodevecError } from "../core/errors.ts";
import { peek, usingBytes } from "../io/bytes.ts";
import { isSafetensors } from "../io/foreign.ts";
import { extensionOf } from "../io/text.ts";
import { rawBytes } from "../node/input.ts";
import { kindAt } from "../node/paths.ts";

/** The flags that ask a model something or say where files are. The others say how to read a graph and fit it. */
const OF_QUESTIONS = [
  "output",
  "save",
  "top",
  "sourceType",
  "pairs",
  "basket",
  "encoding",
  "sheet",
  "pairSheet",
  "workers",
  "seed",
  "verbose",
];

/** By its name or else its start. A pipe can be read only once, so it goes by its name alone. */
export async function isModelFile(path: string): Promise<boolean> {
  if (extensionOf(path) === "safetensors") return true;
  if ((await kindAt(path)) !== "file") return false;
  return usingBytes(rawBytes(path), path, undefined, async (bytes) => isSafetensors((await peek(bytes, 9))[0]));
}

export function refuseFitFlags(command: Command, path: string): void {
  const stray = Object.keys(command.opts()).find(
    (name) => command.getOptionValueSource(name) === "cli" && !OF_QUESTIONS.includes(name),
  );
  if (!stray) return;
  const spellings = command.options.filter((option) => option.attributeName() === stray);
  const flag = spellings.find(({ negate }) => negate === (command.getOptionValue(stray) === false)) ?? spellings[0];
  throw new NodevecError(
    `${path} is already fitted, so ${flag.long} cannot change it. Leave it out, or give the graph.`,
  );
}

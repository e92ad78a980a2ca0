import type { Command, OptionValues } from "commander";
import type { TypedIds } from "../core/graph/typed-ids.ts";
import { readPairs } from "../node/read-pairs.ts";
import { renamingCures } from "./flags.ts";
import { sheetFor } from "./sheet-flag.ts";
import { terminal } from "./terminal.ts";

export function addPairFlags(command: Command): Command {
  return command.option("--pair-sheet <name>", "the sheet that holds the pairs, if --sheet is for another input");
}

/** Reads a table of pairs. The ids of `graph` help to tell a header from a pair. */
export function loadPairs(path: string, graph: TypedIds, flags: OptionValues): Promise<[string, string][]> {
  const sheet = flags.pairSheet ?? sheetFor(path, flags);
  const options = { graph, sheet, encoding: flags.encoding, signal: terminal.signal };
  return readPairs(path, options).catch(renamingCures({ sheet: "pairSheet" }));
}

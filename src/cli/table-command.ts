// What the commands that turn an embedding into a table have in common.

import type { Command, OptionValues } from "commander";
import { type RunOptions, threadOptions } from "../compute/worker/run.ts";
import type { OptionSet } from "../core/options.ts";
import { addFlags, pickFlags } from "./flags.ts";
import { addTableOutput } from "./result-table.ts";
import { addSheetFlag } from "./sheet-flag.ts";
import { terminal } from "./terminal.ts";

/** Gives `command` the embedding as its first argument, -o, a flag for each option, and --workers. */
export function addTableFlags(command: Command, options: OptionSet): Command {
  command.argument("<embedding>", "vectors in any format that convert reads");
  return addFlags(addSheetFlag(addTableOutput(command)), { ...options, ...threadOptions });
}

/** The options of a library call, tied to the terminal. */
export function runFlags(options: OptionSet, flags: OptionValues): RunOptions {
  return { ...pickFlags({ ...options, ...threadOptions }, flags), ...terminal };
}

// The flags that say how to read a table of nodes or of labels. They have a prefix, as the plain names belong to the graph.

import type { Command, OptionValues } from "commander";
import type { TypedIds } from "../core/graph/typed-ids.ts";
import type { NodeTable } from "../core/node-table.ts";
import { integer, type OptionSet, resolveOptions, text } from "../core/options.ts";
import type { NodeTableOptions } from "../io/node-table/formats.ts";
import { addFlags, pickFlags, renamingCures } from "./flags.ts";
import { sheetFor } from "./sheet-flag.ts";
import { terminal, timed } from "./terminal.ts";

function optionsFor(what: string): OptionSet {
  return {
    idColumn: text(undefined, `the column of ${what} that holds the ids (default: the one that matches best)`),
    sheet: text(undefined, `the sheet that holds ${what}, if --sheet is for another input`),
    delimiter: text(undefined, `what stands between the columns of ${what}`),
    skipRows: integer(0, 2 ** 31 - 1, undefined, `how many lines to pass over at the top of ${what}`),
    encoding: text(undefined, `the text encoding of ${what}, such as windows-1252 (default: utf-8)`),
  };
}

/** The labels' column of ids is plain --id-column, since a graph has none. */
function flagName(prefix: string, name: string): string {
  return prefix === "label" && name === "idColumn" ? name : prefix + name[0].toUpperCase() + name.slice(1);
}

function prefixedOptions(prefix: string, what: string = ""): OptionSet {
  return Object.fromEntries(Object.entries(optionsFor(what)).map(([name, option]) => [flagName(prefix, name), option]));
}

/** `what` is the table's name in the help, such as "the features". */
export function addNodeTableFlags(command: Command, prefix: string, what: string, heading?: string): Command {
  return addFlags(command, prefixedOptions(prefix, what), heading);
}

/** Calls `read` with the library's options for the table at `path`, as the flags with this prefix give them. */
export function readByFlags<Result>(
  path: string,
  flags: OptionValues,
  prefix: string,
  read: (options: Omit<NodeTableOptions, "nodes">) => Promise<Result>,
): Promise<Result> {
  const declared = prefixedOptions(prefix);
  resolveOptions(declared, pickFlags(declared, flags), "nodevec");
  const names = Object.fromEntries(Object.keys(optionsFor("")).map((name) => [name, flagName(prefix, name)]));
  const own = Object.fromEntries(Object.entries(names).map(([name, flag]) => [name, flags[flag]]));
  const options = {
    ...own,
    nodeId: flags.nodeId,
    sheet: own.sheet ?? sheetFor(path, flags),
    encoding: own.encoding ?? flags.encoding,
    signal: terminal.signal,
    onNote: terminal.onNote,
    idOption: names.idColumn,
  };
  return timed("reading", () => read(options)).catch(renamingCures(names));
}

/** Reads a table of nodes. `nodes` helps to find its column of ids. */
export async function loadNodeTable(
  path: string,
  flags: OptionValues,
  prefix: string,
  nodes: TypedIds,
): Promise<NodeTable> {
  const { readNodeFeatures } = await import("../node/read-node-features.ts");
  return readByFlags(path, flags, prefix, (options) => readNodeFeatures(path, { ...options, nodes }));
}

import type { Command, OptionValues } from "commander";
import { NodevecError } from "../core/errors.ts";
import type { Labels } from "../core/graph/labels.ts";
import { type ReadLabelsOptions, readLabels } from "../node/read-labels.ts";
import { addNodeTableFlags, readByFlags } from "./node-table-flags.ts";
import { addSheetFlag } from "./sheet-flag.ts";

/** Gives a command --labels and the flags that say how to read it. */
export function addLabelFlags(command: Command): Command {
  addSheetFlag(command)
    .option("--labels <file>", 'rows of "node label [label...]", a CSV table, or a graph file with node attributes')
    .option("--label-column <name>", "the column or node attribute that holds the labels");
  return addNodeTableFlags(command, "label", "the labels");
}

/** Reads the file of --labels. `nodes`, the id table of the graph or embedding, helps to tell a header from data. */
export async function loadLabels(flags: OptionValues, nodes?: ReadLabelsOptions["nodes"]): Promise<Labels> {
  const { labels: path, labelColumn } = flags;
  if (path === undefined) throw new NodevecError("No labels were given. Pass --labels FILE.");
  return readByFlags(path, flags, "label", (options) => readLabels(path, { ...options, labelColumn, nodes }));
}

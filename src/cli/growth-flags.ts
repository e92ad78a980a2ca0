// What `extend` and `embed --init` share.

import type { Command, OptionValues } from "commander";
import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import type { Graph } from "../core/graph/graph.ts";
import { fadingOptions } from "../embed/fading.ts";
import { growthOptions } from "../embed/growth/growth.ts";
import { kindAt } from "../node/paths.ts";
import { addFlags } from "./flags.ts";
import { loadGraph } from "./graph-flags.ts";

export function addGrowthFlags(command: Command): Command {
  addFlags(command, growthOptions).option("--no-only-new", "the graph is whole: nodes that it lacks have departed");
  return addFlags(command, fadingOptions).option(
    "--no-half-life",
    "do not fade old edges, though the earlier model did",
  );
}

/** Whether the model's rows are of two types, as it says, or as two ids show that differ only in a prefix. */
function hasTwoSides({ types, ids }: Embedding): boolean {
  if (types) return types.names.length === 2;
  return new Set(ids.map((id) => id.slice(id.indexOf(":") + 1))).size < ids.length;
}

/** Reads the graph for `model`. If the reader asks whether two columns that share ids are two types, the model knows. */
export async function loadGrownGraph(path: string, flags: OptionValues, model: Embedding): Promise<Graph> {
  try {
    return await loadGraph(path, flags);
  } catch (error) {
    const asksForSides = error instanceof NodevecError && error.cures.some(({ options }) => options.bipartite === true);
    // A pipe cannot be read again.
    if (!asksForSides || !hasTwoSides(model) || (await kindAt(path)) !== "file") throw error;
    return loadGraph(path, { ...flags, bipartite: true });
  }
}

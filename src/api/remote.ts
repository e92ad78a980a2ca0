// What `embed` and `compare` need of a cluster. The package nodevec-cluster makes one.
import { NodevecError } from "../base/errors.ts";
import { flagOf } from "../base/words.ts";
import type { Csr } from "../graph/csr.ts";
import type { RunOptions } from "../jobs/run.ts";
import type { Embedded, Wishes } from "../methods/method.ts";
import { type MethodOptions, type Recipe, recipeOf } from "../methods/recipe.ts";
import type { Runner } from "./compare.ts";

export interface EmbedRequest {
  graph: Csr;
  recipe: Recipe;
  wishes: Wishes;
}

/** Other machines that do the work. */
export interface Cluster {
  embed(request: EmbedRequest, options: RunOptions): Promise<Embedded>;
  compare: Runner;
}

const LOCAL_ONLY = ["workers", "kernelMemory", "corpus", "init", "checkpoint", "onSnapshot"];

/** Fails on options that a cluster has no use for. */
export function refuseLocal(options: Record<string, unknown>): void {
  const local = LOCAL_ONLY.find((name) => options[name] !== undefined);
  if (local) throw new NodevecError(`${flagOf(local)} is for a run on this machine. Leave it or --cluster out.`);
}

/** The recipe of a run on a cluster. `auto` is not trained in rounds, so there it must be asked for by name. */
export function clusterRecipe(given: MethodOptions): Recipe {
  const recipe = recipeOf(given);
  if (given.method || recipe.method !== "auto") return recipe;
  return recipeOf({ ...given, method: "efge-pois", smooth: given.smooth ?? 2 });
}

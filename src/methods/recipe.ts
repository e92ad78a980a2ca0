import { NodevecError, quote } from "../base/errors.ts";
import { type OptionSet, type Settings, settle } from "../base/options.ts";
import { type Csr, undirected } from "../graph/csr.ts";
import type { Job } from "../runtime/job.ts";
import type { Fit, Method } from "./method.ts";
import { type MethodName, methods } from "./registry.ts";

type AnySettings = { [Name in MethodName]: Settings<(typeof methods)[Name]["options"]> }[MethodName];
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValueOf<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;

/** A method and any of its options. */
export type MethodOptions = { method?: MethodName } & { [Key in KeysOf<AnySettings>]?: ValueOf<AnySettings, Key> };

/** A method with every option settled: plain data that can be posted to a job. */
export interface Recipe {
  method: MethodName;
  settings: Settings<OptionSet>;
}

function methodOf(name: string): Method {
  if (Object.hasOwn(methods, name)) return (methods as Record<string, Method>)[name];
  throw new NodevecError(`There is no method ${quote(name)}. Choose one of ${Object.keys(methods).join(", ")}.`);
}

/** Checks a user's options and fills in the defaults. */
export function recipeOf(options: MethodOptions): Recipe {
  const { method = "efge-pois" as MethodName, ...given } = options;
  return { method, settings: settle(methodOf(method).options, given, method) };
}

/** Roughly how many multiply-adds `fitRecipe` takes. */
export function workOf(graph: Csr, { method, settings }: Recipe): number {
  return methodOf(method).work(graph, settings);
}

/** Runs a recipe on a graph, inside a job. */
export function fitRecipe(job: Job, graph: Csr, { method, settings }: Recipe): Promise<Fit> {
  const { takes, run } = methodOf(method);
  if (graph.nodeCount === 0) throw new NodevecError("The graph has no nodes.");
  if (takes.needsTypes && !graph.types)
    throw new NodevecError(`${method} needs node types. Pass --types or --bipartite.`);
  if (graph.directed && !takes.direction) job.note(`${method} does not use direction: arcs count as undirected edges.`);
  if (graph.weights && !takes.weights) job.note(`${method} does not use weights: every edge counts alike.`);
  return run(job, takes.direction ? graph : undirected(graph), settings);
}

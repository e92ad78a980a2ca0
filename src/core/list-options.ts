// What every function that gives a ranked list of nodes takes and returns.
import { NodevecError } from "./errors.ts";
import type { NodeId } from "./graph/graph.ts";
import { named } from "./option-names.ts";
import { type OptionSet, resolveOptions, type Settings, unknownOption } from "./options.ts";

export interface Scored {
  id: string;
  score: number;
}

export interface ListLimits {
  /** Ids to leave out. Unknown ones are ignored. */
  exclude?: NodeId | Iterable<NodeId>;
  /** Keeps only the nodes for which it returns true. */
  filter?: (id: string) => boolean;
}

/** `what` says what was expected, for the error. */
export function listOfIds(ids: NodeId | Iterable<NodeId>, what: string): NodeId[] {
  if (typeof ids === "string" || typeof ids === "number") return [ids];
  if (typeof ids?.[Symbol.iterator] === "function") return Array.from(ids);
  throw new NodevecError(`${what}, not ${ids === null ? "null" : typeof ids}.`);
}

/** A promise would count as true, and so let every node pass. */
function synchronous(filter: (id: string) => unknown): (id: string) => boolean {
  return (id) => {
    const verdict = filter(id);
    if (verdict instanceof Promise)
      throw new NodevecError(`${named("filter")} must answer at once, not with a promise.`);
    return Boolean(verdict);
  };
}

/** The `nodes` of a question, as text. */
export function askedIds(nodes: NodeId | Iterable<NodeId>): string[] {
  return listOfIds(nodes, "The nodes must be a list of ids").map(String);
}

/** As `resolveOptions`, for a function that also takes `ListLimits`. */
export function resolveListOptions<Set extends OptionSet>(
  set: Set,
  { exclude = [], filter, ...given }: ListLimits,
  owner: string,
): Settings<Set> & Pick<ListLimits, "filter"> & { exclude: NodeId[] } {
  const stray = Object.keys(given).find((name) => !Object.hasOwn(set, name));
  if (stray) throw unknownOption(stray, [...Object.keys(set), "exclude", "filter"], owner);
  if (filter !== undefined && typeof filter !== "function") {
    throw new NodevecError(`${named("filter")} must be a function of an id.`);
  }
  const excluded = listOfIds(exclude, `${named("exclude")} must be a list of ids`);
  return { ...resolveOptions(set, given, owner), filter: filter && synchronous(filter), exclude: excluded };
}

// Whether sources and targets are two kinds of node, whose ids mean different things even where they are equal.
import type { NodevecError } from "../../../core/errors.ts";
import { quote } from "../../../core/words.ts";
import { kindsOf, namesANode } from "../../table/names.ts";
import type { Reading } from "../reading.ts";
import type { EdgeTable, Ends } from "./edge-table.ts";

/** neo4j-admin's :START_ID(Person) names the set of ids that a column draws on. */
function idSpaceOf(name: string = ""): string | undefined {
  return /:(?:START|END)_ID\((.+)\)/.exec(name)?.[1];
}

export function sidesQuestion(reading: Reading, reason: string): NodevecError {
  return reading.fault(0, reason, [
    { options: { bipartite: true }, effect: "keep the two kinds of node apart" },
    { options: { bipartite: false }, effect: "take equal ids as one node" },
  ]);
}

/** Splits the sides if the user, the file or the header says so. True if only the header did: see `checkSides`. */
export function prepareSides({ reading, sample: { header } }: EdgeTable, ends: Ends): boolean {
  const { builder, settings } = reading;
  const [source, target] = ends.map((column) => header?.[column] ?? "");
  const spaces = [idSpaceOf(source), idSpaceOf(target)];
  if (spaces[0] && spaces[1] && spaces[0] !== spaces[1] && settings.bipartite !== false) {
    builder.splitSides([spaces[0], spaces[1]]);
    return false;
  }
  const kinds = kindsOf(source, target);
  const isGuessed = settings.bipartite === undefined && kinds !== undefined && namesANode(source) && namesANode(target);
  if (settings.bipartite || isGuessed) builder.splitSides(kinds);
  return isGuessed;
}

/** Stops if sides that only the header suggested turn out to share an id. */
export function checkSides(reading: Reading): void {
  const shared = reading.builder.sharedId();
  if (shared === undefined) return;
  throw sidesQuestion(reading, `the id ${quote(shared)} stands for both ${reading.builder.sides?.join(" and ")}.`);
}

// From labels by id to classes by row.

import { numberIn } from "../../core/arrays.ts";
import { NodevecError } from "../../core/errors.ts";
import { findListed } from "../../core/find-rows.ts";
import type { Labels } from "../../core/graph/labels.ts";
import type { TypedIds } from "../../core/graph/typed-ids.ts";
import { counted, quote } from "../../core/words.ts";
import { type Membership, membershipOf } from "./classes.ts";

/** Labels tied to the rows of an embedding or the nodes of a graph. */
export interface Labelled {
  /** The rows that have a label, in the order of the labels, so that a split does not depend on the order of rows. */
  rows: Uint32Array;
  /** The classes of each of `rows`. */
  membership: Membership;
  names: string[];
}

/** The rows of the ids in `wanted`, with -1 for the missing, which are counted in a note. `kind` is "labelled", say. */
export function findRows(nodes: TypedIds, wanted: string[], kind: string, note?: (text: string) => void): Int32Array {
  return checkFound(nodes, wanted, findListed(nodes, wanted), kind, note);
}

/** Gives back `rows`, those of the ids in `wanted`. It fails if all are missing, and notes if some are. */
export function checkFound(
  { idTable: ids }: TypedIds,
  wanted: readonly string[],
  rows: Int32Array,
  kind: string,
  note?: (text: string) => void,
): Int32Array {
  const missing = wanted.filter((_, i) => rows[i] < 0);
  if (missing.length === wanted.length) {
    const examples = `They look like ${quote(wanted[0])}${ids.size > 0 ? `, and the nodes like ${quote(ids.at(0))}` : ""}`;
    throw new NodevecError(`None of the ${kind} ids matches a node. ${examples}. Check that both use the same ids.`);
  }
  if (missing.length > 0) {
    note?.(`Left out ${counted(missing.length, `${kind} node`)} with no vector, such as ${quote(missing[0])}.`);
  }
  return rows;
}

/** The classes of each of `ids`, numbered in order of appearance. */
export function groupByName(labels: Labels, ids: readonly string[]): Omit<Labelled, "rows"> {
  const numbers = new Map<string, number>();
  const lists = ids.map((id) => [...new Set(labels.get(id))].map((name) => numberIn(numbers, name)));
  return { membership: membershipOf(lists, numbers.size), names: [...numbers.keys()] };
}

/** The ids that have a label. There must be some. */
export function labelledIds(labels: Labels): string[] {
  const labelled = [...labels.keys()].filter((id) => labels.get(id)?.length);
  if (labelled.length === 0) throw new NodevecError("No node has a label. Give a node and its labels on each line.");
  return labelled;
}

/** Each class costs passes over all rows, so a column of names, taken for classes, would take quadratic time. */
const MOST_LONE_CLASSES = 5000;

/** Ties labels to the rows of `nodes`. There must be two classes or more. */
export function matchLabels(nodes: TypedIds, labels: Labels, note?: (text: string) => void): Labelled {
  const labelled = labelledIds(labels);
  const found = findRows(nodes, labelled, "labelled", note);
  const { membership, names } = groupByName(
    labels,
    labelled.filter((_, i) => found[i] >= 0),
  );
  if (names.length === 1) {
    throw new NodevecError(
      `Every labelled node${found.includes(-1) ? " with a vector" : ""} has the class ${quote(names[0])}. Label a second class, or give classify a bare list of ids to rank the other nodes.`,
    );
  }
  if (names.length > Math.max(MOST_LONE_CLASSES, membership.classes.length / 2)) {
    throw new NodevecError(
      `There are ${counted(names.length, "different label")}, such as ${quote(names[0])}, and few are used twice. Give classes, not names or measurements.`,
    );
  }
  return { rows: Uint32Array.from(found.filter((row) => row >= 0)), membership, names };
}

// Gives nodes their ids and types from their attributes.

import { IdTable } from "../../core/graph/ids.ts";
import { nodeTypes } from "../../core/graph/labels.ts";
import { named } from "../../core/option-names.ts";
import { listed, quote } from "../../core/words.ts";
import type { Attribute } from "./attributes.ts";
import type { Reading } from "./reading.ts";

/** The node attribute of this name, in any letter case. */
function findAttribute({ attributes }: Reading, wanted: string): Attribute | undefined {
  return attributes.get(wanted) ?? [...attributes].find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1];
}

/** The same, for one that the user named with `flag`. */
export function givenAttribute(reading: Reading, wanted: string, flag: string): Attribute {
  const attribute = findAttribute(reading, wanted);
  if (attribute) return attribute;
  const names = [...reading.attributes.keys()];
  const known = names.length > 0 ? `The attributes are ${listed(names)}.` : "The nodes have none.";
  throw reading.fault(0, `${flag} ${quote(wanted)} is not a node attribute. ${known}`);
}

export function valuesOf(attribute: Attribute, node: number): string[] {
  return [attribute[node] ?? []].flat().filter((value) => value !== "");
}

/** A table of the attribute's values, or why they cannot be ids. */
function asIds(attribute: Attribute, ids: IdTable): IdTable | string {
  const names = new IdTable();
  for (let node = 0; node < ids.size; node++) {
    const name = attribute[node];
    if (typeof name !== "string" || name === "") return `the node ${quote(ids.at(node))} has none`;
    if (!name.isWellFormed()) return `${quote(name)} is not valid Unicode`;
    if (names.add(name) !== node) return `${quote(name)} occurs twice`;
  }
  return names;
}

function rename(reading: Reading, candidates: string[]): void {
  const { builder, settings, notes } = reading;
  const { nodeId } = settings;
  if (nodeId === "id" && !reading.attributes.has("id")) return;
  const name = nodeId ?? candidates.find((candidate) => findAttribute(reading, candidate));
  if (name === undefined) return;
  const attribute = givenAttribute(reading, name, named("nodeId"));
  const names = asIds(attribute, builder.ids);
  if (typeof names !== "string") {
    builder.ids = builder.targetIds = names;
    reading.idAttribute = attribute;
    notes.push(`nodes named by their ${name}${nodeId ? "" : ` (${named("nodeId", "id")} keeps their ids)`}`);
  } else if (nodeId === undefined) notes.push(`nodes named by their id, not their ${name}: ${names}`);
  else throw reading.fault(0, `${named("nodeId", name)} cannot name the nodes: ${names}.`);
}

/** Names the nodes by the first of `candidates` that they have, if it is unique, and gives them their types. */
export function nameNodes(reading: Reading, candidates: string[]): void {
  const { builder, settings } = reading;
  rename(reading, candidates);
  const needsSides = settings.bipartite === true && !builder.types && !builder.sides;
  const name =
    settings.nodeType ?? (needsSides ? ["bipartite", "type"].find((key) => findAttribute(reading, key)) : undefined);
  if (name !== undefined) {
    const attribute = givenAttribute(reading, name, named("nodeType"));
    builder.types = nodeTypes(builder.ids, (_, node) => valuesOf(attribute, node), reading.name);
  } else if (needsSides) {
    throw reading.fault(
      0,
      `its nodes are declared, so ${named("bipartite")} cannot split them. Name their type with ${named("nodeType")}.`,
    );
  }
}

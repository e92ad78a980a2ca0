// Which row of an embedding each node of a graph is, though the two may spell their ids and types differently.
import { range } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { nodeTypes } from "../../core/graph/labels.ts";
import { bareIds, isPrefixed, prefixed, rowOfType, rowsMeant, type TypedIds } from "../../core/graph/typed-ids.ts";
import { quote } from "../../core/words.ts";
import { matchUntyped } from "./match-untyped.ts";

export interface Match {
  /** For each node of the graph, its row in the model, or -1 if it is new. */
  oldRows: Int32Array;
  /** The id of each node in a result: the model's for an old node, and one that no row has for a new node. */
  ids: IdTable;
  /** The graph's types, under the model's names. */
  types: NodeTypes | null;
  /** The model's types, if it has them or its ids show them. */
  oldTypes: NodeTypes | null;
}

type Note = (text: string) => void;

function rowsById({ idTable }: Embedding, graph: Graph): Int32Array {
  return new Int32Array(graph.nodeCount).map((_, node) => {
    const id = graph.idTable.bytesAt(node);
    return idTable.indexOfBytes(id, 0, id.length);
  });
}

/** A graph without types can be matched only by spelling, which fails if the model tells some ids apart by type. */
function matchBySpelling(model: Embedding, graph: Graph): Match {
  const oldRows = rowsById(model, graph);
  const isUnclear = (id: string): boolean => rowsMeant(model, id).some((row) => !graph.has(model.ids[row]));
  const unclear = model.types ? graph.ids.find(isUnclear) : undefined;
  if (unclear !== undefined) {
    const meant = rowsMeant(model, unclear).map((row) => quote(model.idTable.at(row)));
    throw new NodevecError(
      `The graph has no types, and its ${quote(unclear)} may be the model's ${meant.join(" or ")}.`,
      {
        cures: [{ options: { bipartite: true }, effect: "give each column a type" }],
      },
    );
  }
  return { oldRows, ids: graph.idTable, types: null, oldTypes: model.types };
}

/** The types of a format that keeps none, if every id has one of two prefixes that the graph's own ids lack. */
function typesFromPrefixes(model: Embedding, bare: readonly string[]): NodeTypes | null {
  const prefixes = model.ids.map((id) => id.slice(0, Math.max(id.indexOf(":"), 0)));
  const names = new Set(prefixes);
  if (names.has("") || names.size > 2 || bare.some((id) => model.has(id))) return null;
  return nodeTypes(model.idTable, (_, row) => [prefixes[row]], "The model");
}

/**
 * The model's name for each of the graph's types. Names come from a header, which new rows may lack. Two sides with
 * other names than the model's go by position, unless only the reverse finds any node. Any other unknown type is one
 * that the graph does not name, if most of its ids are found there.
 */
function renameTypes(
  { names, of }: NodeTypes,
  known: string[],
  has: (type: number, node: number) => boolean,
): string[] {
  const share = (own: number, type: number): number => {
    const nodes = range(of.length).filter((node) => of[node] === own);
    return nodes.filter((node) => has(type, node)).length / (nodes.length || 1);
  };
  const free = new Set(known.filter((name) => !names.includes(name)));
  if (names.length === 2 && known.length === 2 && free.size === 2) {
    const isReversed = share(0, 0) + share(1, 1) === 0 && share(0, 1) + share(1, 0) > 0;
    return isReversed ? known.toReversed() : known;
  }
  return names.map((name, own) => {
    const same = known.includes(name) ? name : [...free].find((other) => share(own, known.indexOf(other)) > 0.5);
    free.delete(same as string);
    return same ?? name;
  });
}

function matchTyped(
  old: TypedIds & { types: NodeTypes },
  isOldPrefixed: boolean,
  bare: readonly string[],
  given: NodeTypes,
  note?: Note,
): [Int32Array, NodeTypes] {
  const known = old.types.names;
  const find = (type: number, node: number, withPrefix: boolean): number =>
    rowOfType(old, type, withPrefix ? prefixed(known[type], bare[node]) : bare[node]);
  const names = renameTypes(given, known, (type, node) => find(type, node, true) >= 0 || find(type, node, false) >= 0);
  const renamed = given.names.flatMap((name, own) =>
    name === names[own] ? [] : `${quote(name)} for ${quote(names[own])}`,
  );
  if (renamed.length > 0) note?.(`Took the graph's type ${renamed.join(", and ")} in the model.`);
  const typeOf = names.map((name) => known.indexOf(name));
  const oldRows = new Int32Array(bare.length).fill(-1);
  const isTaken = new Uint8Array(old.idTable.size);
  // The model's usual spelling goes first, in case an id of the user's own looks like a prefixed one.
  for (const withPrefix of [isOldPrefixed, !isOldPrefixed]) {
    given.of.forEach((own, node) => {
      const row = oldRows[node] < 0 && typeOf[own] >= 0 ? find(typeOf[own], node, withPrefix) : -1;
      if (row < 0 || isTaken[row]) return;
      oldRows[node] = row;
      isTaken[row] = 1;
    });
  }
  return [oldRows, { names, of: given.of }];
}

/** Old nodes keep their ids. A new one has a prefix if all rows have one, or if another node has its id. */
function idsFor(
  model: Embedding,
  isOldPrefixed: boolean,
  bare: readonly string[],
  { names, of }: NodeTypes,
  oldRows: Int32Array,
): IdTable {
  const uses = new Map<string, number>();
  for (const id of bare.filter((_, node) => oldRows[node] < 0)) uses.set(id, (uses.get(id) ?? 0) + 1);
  const isShared = (id: string): boolean =>
    uses.get(id) !== 1 || model.has(id) || names.slice(0, 2).some((name) => model.has(prefixed(name, id)));
  return IdTable.from(
    bare.map((own, node) => {
      if (oldRows[node] >= 0) return model.ids[oldRows[node]];
      const id = isOldPrefixed || isShared(own) ? prefixed(names[of[node]], own) : own;
      if (model.has(id))
        throw new NodevecError(`A new node would have the id ${quote(id)}, which is taken. Rename it.`);
      return id;
    }),
  );
}

/** A node is its type and its id, with or without the prefix. */
export function matchNodes(model: Embedding, graph: Graph, note?: Note): Match {
  const given = graph.csr.types;
  if (!given) return matchBySpelling(model, graph);
  const bare = bareIds(graph.ids, given);
  const oldTypes = model.types ?? typesFromPrefixes(model, bare);
  const isOldPrefixed = oldTypes !== null && isPrefixed(model.ids, oldTypes);
  const [oldRows, types] = oldTypes
    ? matchTyped({ idTable: model.idTable, types: oldTypes }, isOldPrefixed, bare, given, note)
    : [matchUntyped(model, graph.csr, bare, given), given];
  return { oldRows, ids: idsFor(model, isOldPrefixed, bare, types, oldRows), types, oldTypes };
}

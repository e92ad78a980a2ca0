// Columns from labels, types, clusters and degrees.

import { type Csr, degreesOf, type NodeTypes } from "../core/graph/csr.ts";
import type { Labels } from "../core/graph/labels.ts";
import type { TypedIds } from "../core/graph/typed-ids.ts";
import { findRows, labelledIds } from "../learn/classification/match-labels.ts";
import { MARKER_COUNT } from "./palette.ts";
import type { Column } from "./scene.ts";

type Value = Column["values"][number];

/** Orders "2" before "10", and alike in every locale. */
function inOrder(categories: Value[]): Value[] {
  const keyOf = (name: Value): string =>
    String(name)
      .normalize("NFD")
      .toLowerCase()
      .replace(/\d+/g, (run) => run.padStart(20, "0"));
  return categories.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
}

/** Categories go by name, unless there are too few markers for all: then the largest come first. */
function ordered(kind: Column["kind"], counts: Map<Value, number>): Value[] {
  if (kind !== "category") return [...Float64Array.from(counts.keys()).sort()];
  if (counts.size <= MARKER_COUNT) return inOrder([...counts.keys()]);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** The column that gives each of `size` nodes the values that `listOf` returns. */
export function columnOf(
  about: Pick<Column, "name" | "role" | "kind">,
  size: number,
  listOf: (node: number) => readonly Value[],
): Column {
  const offsets = new Uint32Array(size + 1);
  const all: Value[] = [];
  const counts = new Map<Value, number>();
  for (let node = 0; node < size; node++) {
    const list = listOf(node);
    for (const value of list.length > 1 ? new Set(list) : list) {
      all.push(value);
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    offsets[node + 1] = all.length;
  }
  const values = ordered(about.kind, counts);
  const places = new Map(values.map((value, place) => [value, place]));
  return { ...about, values, offsets, members: Uint32Array.from(all, (value) => places.get(value) as number) };
}

function categories(role: Column["role"], size: number, listOf: (node: number) => readonly string[]): Column {
  return columnOf({ name: role, role, kind: "category" }, size, listOf);
}

export function labelColumn(nodes: TypedIds, labels: Labels, note?: (text: string) => void): Column {
  const labelled = labelledIds(labels);
  const lists: string[][] = new Array(nodes.idTable.size).fill([]);
  findRows(nodes, labelled, "labelled", note).forEach((row, i) => {
    if (row >= 0) lists[row] = labels.get(labelled[i]) as string[];
  });
  return categories("label", lists.length, (row) => lists[row]);
}

export function clusterColumn(clusters: number[]): Column {
  return categories("cluster", clusters.length, (row) => [String(clusters[row])]);
}

/** `nodes` gives each row's place in `types`, or -1. */
export function typeColumn({ names, of }: NodeTypes, nodes?: Int32Array): Column {
  return categories("type", (nodes ?? of).length, (row) =>
    nodes?.[row] === -1 ? [] : [names[of[nodes?.[row] ?? row]]],
  );
}

/** Arcs count at both ends. `nodes` gives each row's node, or -1. */
export function degreeColumn(graph: Csr, nodes: Int32Array): Column {
  const degrees = degreesOf(graph);
  const about = { name: "degree", role: "degree", kind: "number" } as const;
  return columnOf(about, nodes.length, (row) => (nodes[row] < 0 ? [] : [degrees[nodes[row]]]));
}

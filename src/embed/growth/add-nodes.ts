// A model with rows added for the new nodes of a graph.

import type { RunOptions } from "../../compute/worker/run.ts";
import { Embedding, type Model, type Tensor } from "../../core/embedding.ts";
import type { NodeTypes } from "../../core/graph/csr.ts";
import { noteEdgeless } from "../../core/graph/edgeless.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { counted } from "../../core/words.ts";
import type { Growth } from "./growth.ts";
import { neighboursOf } from "./neighbour-weights.ts";
import { placeNodes } from "./placement.ts";

/** The old nodes that have a new edge. In a whole graph, one between two old nodes shows only in the stored degrees. */
function countGainers({ oldRows, newNodes, edges, degrees, onlyNew }: Growth, before: Tensor | undefined): number {
  const gained = oldRows.map((row, node) => Number(degrees[node] > (onlyNew ? 0 : (before?.data[row] ?? Infinity))));
  for (const node of newNodes) for (const neighbour of neighboursOf(edges, node).keys()) gained[neighbour] = 1;
  return gained.reduce((count, flag, node) => count + (oldRows[node] >= 0 ? flag : 0), 0);
}

function lengthened<List extends Tensor["data"] | Uint16Array>(list: List, length: number): List {
  const longer = new (list.constructor as new (length: number) => List)(length);
  longer.set(list);
  return longer;
}

/** The types of the result, if the model and the graph together give one for every row. */
function grownTypes({ types, oldTypes, newNodes, absentRows }: Growth, rows: Int32Array): NodeTypes | null {
  if (!types) return newNodes.length === 0 ? oldTypes : null;
  if (!oldTypes && absentRows.length > 0) return null;
  const names = [...new Set([...(oldTypes?.names ?? []), ...types.names])];
  const renumbered = types.names.map((name) => names.indexOf(name));
  const of = lengthened(oldTypes?.of ?? new Uint16Array(0), rows.length);
  types.of.forEach((type, node) => {
    of[rows[node]] = renumbered[type];
  });
  return { names, of };
}

function notesOn(
  { newNodes, absentRows, onlyNew, oldTypes, types, lacksTimes, edges }: Growth,
  changed: number,
  groups: number,
): string[] {
  const absent = counted(absentRows.length, "old node");
  return [
    `Added ${counted(newNodes.length, "new node")}. ${counted(changed, "old node")} gained edges; old vectors stay as they were.`,
    onlyNew &&
      edges.targets.length > 0 &&
      `Took the graph to hold only new edges, and kept the ${absent} that it does not name.`,
    onlyNew &&
      types &&
      !oldTypes &&
      "The model keeps no types, so a new node with the id of a row is taken for that row. A .safetensors model keeps them.",
    !onlyNew && absentRows.length > 0 && `Kept ${absent} that the graph no longer has.`,
    lacksTimes && "The model has a half-life, but the graph has no times, so its edges count alike.",
    groups > 0 && `${counted(groups, "group")} of new nodes had no path to an old node, and got a random direction.`,
    oldTypes && !types && newNodes.length > 0 && "The graph gives no types for the new nodes, so the result has none.",
  ].filter((note) => typeof note === "string");
}

/** Every row of `old` keeps its place, its id and its bytes, and the new rows follow. The caller will place the nodes that `isDescribed`. */
export async function addNodes(
  old: Embedding,
  growth: Growth,
  { signal, onNote }: Pick<RunOptions, "signal" | "onNote">,
  isDescribed: (node: number) => boolean = () => false,
): Promise<Embedding> {
  const { oldRows, newNodes, absentRows, degrees, onlyNew, placement } = growth;
  const size = old.size + newNodes.length;
  const rows = new Int32Array(size);
  rows.set(oldRows);
  rows.set(absentRows, oldRows.length);
  const ids = new IdTable();
  const addId = (id: Uint8Array): number => ids.addBytes(id, 0, id.length);
  for (let row = 0; row < old.size; row++) addId(old.idTable.bytesAt(row));
  for (const node of newNodes) rows[node] = addId(growth.ids.bytesAt(node));

  const grow = async (matrix: Float32Array, columns: number): Promise<Float32Array> => {
    const values = lengthened(matrix, size * columns);
    await placeNodes({ values, columns, rowOf: (node) => rows[node] }, placement, signal);
    return values;
  };
  const tensors: Model["tensors"] = { ...old.model?.tensors };
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    if (name === "features.fingerprints")
      tensors[name] = { shape: [size, shape[1]], data: lengthened(data, size * shape[1]) };
    else if (name.startsWith("features.")) continue;
    else if (shape.length === 2 && shape[0] === old.size && data instanceof Float32Array) {
      tensors[name] = { shape: [size, shape[1]], data: await grow(data, shape[1]) };
    } else if (name === "visits" || name === "degrees") tensors[name] = { shape: [size], data: lengthened(data, size) };
  }
  const changed = countGainers(growth, tensors.degrees);
  const stored = tensors.degrees?.data;
  if (!onlyNew) stored?.fill(0);
  for (let node = 0; stored && node < degrees.length; node++) stored[rows[node]] += degrees[node];

  const groups = [...placement.unreachable].filter((node) => !isDescribed(node)).length;
  for (const note of notesOn(growth, changed, groups)) onNote?.(note);
  noteEdgeless(newNodes.filter((node) => !placement.neighbours.has(node) && !isDescribed(node)).length, onNote);
  const details = { ...old.model?.details, newNodes: newNodes.length, changedNodes: changed };
  return new Embedding({
    ids,
    vectors: await grow(old.vectors, old.dimensions),
    dimensions: old.dimensions,
    types: grownTypes(growth, rows),
    model: old.model && { ...old.model, details, tensors },
  });
}

// From arcs in any order to sorted rows, in the rows' own memory: scatter, sort each row, merge repeats.
// Until it is merged, an entry is a key: twice the neighbour, plus 1 if the arc was listed from the other end.
import { NodevecError } from "../base/errors.ts";
import type { Arcs, Rows } from "./csr.ts";

export interface Assembly {
  rows: Rows;
  /** Arcs that had been listed before in the same direction. */
  repeats: number;
  /** Undirected edges that were listed from both ends. */
  mirrored: number;
}

/** Up to this length, insertion beats the call to the built-in sort. */
const SHORT_ROW = 40;

function countArcs({ sources, targets }: Arcs, directed: boolean, counts: Uint32Array): void {
  for (let arc = 0; arc < sources.length; arc++) {
    counts[sources[arc]]++;
    if (!directed && sources[arc] !== targets[arc]) counts[targets[arc]]++;
  }
}

function placeArcs({ sources, targets, weights }: Arcs, directed: boolean, rows: Rows): void {
  const { offsets: next, targets: keys, weights: placed } = rows;
  for (let arc = 0; arc < sources.length; arc++) {
    const source = sources[arc];
    const target = targets[arc];
    const weight = weights ? weights[arc] : 1;
    if (placed) placed[next[source]] = weight;
    keys[next[source]++] = 2 * target;
    if (directed || source === target) continue;
    if (placed) placed[next[target]] = weight;
    keys[next[target]++] = 2 * source + 1;
  }
}

function scatter(nodeCount: number, blocks: Arcs[], directed: boolean, weighted: boolean): Rows {
  const offsets = new Uint32Array(nodeCount + 1);
  // Seen one place further on, the cursors start at each row's beginning and finish as its end.
  const cursors = offsets.subarray(1);
  for (const block of blocks) countArcs(block, directed, cursors);
  let total = 0;
  for (let row = 0; row < nodeCount; row++) {
    const count = cursors[row];
    cursors[row] = total;
    total += count;
  }
  const rows = { offsets, targets: new Uint32Array(total), weights: weighted ? new Float32Array(total) : null };
  for (const block of blocks) placeArcs(block, directed, { ...rows, offsets: cursors });
  return rows;
}

function sortShort(keys: Uint32Array, weights: Float32Array | null, start: number, end: number): void {
  for (let from = start + 1; from < end; from++) {
    const key = keys[from];
    const weight = weights ? weights[from] : 1;
    let to = from;
    for (; to > start && keys[to - 1] > key; to--) {
      keys[to] = keys[to - 1];
      if (weights) weights[to] = weights[to - 1];
    }
    keys[to] = key;
    if (weights) weights[to] = weight;
  }
}

/** Sorts keys with their weights as 64-bit numbers whose upper half is the key. */
function sortPacked(keys: Uint32Array, weights: Float32Array, start: number, end: number): void {
  const packed = new BigUint64Array(end - start);
  const words = new Uint32Array(packed.buffer);
  const floats = new Float32Array(packed.buffer);
  for (let i = 0; i < packed.length; i++) {
    floats[2 * i] = weights[start + i];
    words[2 * i + 1] = keys[start + i];
  }
  packed.sort();
  for (let i = 0; i < packed.length; i++) {
    weights[start + i] = floats[2 * i];
    keys[start + i] = words[2 * i + 1];
  }
}

function sortRows({ offsets, targets: keys, weights }: Rows): void {
  for (let row = 0; row + 1 < offsets.length; row++) {
    const start = offsets[row];
    const end = offsets[row + 1];
    if (end - start <= SHORT_ROW) sortShort(keys, weights, start, end);
    else if (weights) sortPacked(keys, weights, start, end);
    else keys.subarray(start, end).sort();
  }
}

/** The first `length` items. A copy frees the rest, where that is worth a copy. */
function shortened<List extends Uint32Array | Float32Array>(list: List, length: number): List {
  return (length < 0.9 * list.length ? list.slice(0, length) : list.subarray(0, length)) as List;
}

function mergeRepeats({ offsets, targets, weights }: Rows): Assembly {
  let [arc, kept, repeats, mirrored] = [0, 0, 0, 0];
  for (let row = 0; row + 1 < offsets.length; row++) {
    const end = offsets[row + 1];
    const rowStart = kept;
    while (arc < end) {
      const key = targets[arc];
      const first = arc;
      let sum = 0;
      for (; arc < end && targets[arc] === key; arc++) if (weights) sum += weights[arc];
      if (arc - first > 1 && (key & 1) === 0) repeats += arc - first - 1;
      if (kept > rowStart && targets[kept - 1] === key >>> 1) {
        mirrored++;
        if (weights) weights[kept - 1] = Math.max(weights[kept - 1], sum);
      } else {
        if (weights) weights[kept] = sum;
        targets[kept++] = key >>> 1;
      }
    }
    offsets[row + 1] = kept;
  }
  const rows = { offsets, targets: shortened(targets, kept), weights: weights && shortened(weights, kept) };
  return { rows, repeats, mirrored: mirrored / 2 };
}

/** Repeats in one direction add their weights, and an undirected edge takes the larger of its two directions. */
export function assemble(nodeCount: number, blocks: Arcs[], directed: boolean, weighted: boolean): Assembly {
  const rows = scatter(nodeCount, blocks, directed, weighted);
  sortRows(rows);
  const assembly = mergeRepeats(rows);
  if (assembly.repeats > 0 && assembly.rows.weights?.includes(Infinity)) {
    throw new NodevecError("The weights of a repeated edge add up to more than 3.4e38. Scale the weights down.");
  }
  return assembly;
}

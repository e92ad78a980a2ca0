/** The type of each node, as an index into `names`. */
export interface NodeTypes {
  names: string[];
  of: Uint16Array;
}

/** Compressed sparse rows: row i holds `targets[offsets[i]]` up to `targets[offsets[i + 1]]`. */
export interface Rows {
  offsets: Uint32Array;
  targets: Uint32Array;
  /** Null when every entry is 1. */
  weights: Float32Array | null;
}

/**
 * A graph without its ids: plain data that can be posted to a job. Rows are sorted and hold no repeats.
 * An undirected edge stands in both its rows; a self loop stands once.
 */
export interface Csr extends Rows {
  nodeCount: number;
  directed: boolean;
  types: NodeTypes | null;
}

/** Arcs in any order, as parallel arrays. */
export interface Arcs {
  sources: Uint32Array;
  targets: Uint32Array;
  weights: Float32Array | null;
}

/** Row offsets for entries that fall into the rows `keys`. */
function offsetsOf(keys: Uint32Array, rowCount: number): Uint32Array {
  const offsets = new Uint32Array(rowCount + 1);
  for (let i = 0; i < keys.length; i++) offsets[keys[i] + 1]++;
  for (let row = 0; row < rowCount; row++) offsets[row + 1] += offsets[row];
  return offsets;
}

function emptyRows(keys: Uint32Array, rowCount: number, weighted: boolean): Rows {
  const weights = weighted ? new Float32Array(keys.length) : null;
  return { offsets: offsetsOf(keys, rowCount), targets: new Uint32Array(keys.length), weights };
}

/** The transpose, whose rows come out sorted. */
export function transpose({ offsets, targets, weights }: Rows, columnCount: number = offsets.length - 1): Rows {
  const out = emptyRows(targets, columnCount, weights !== null);
  const next = out.offsets.slice();
  for (let row = 0; row + 1 < offsets.length; row++) {
    for (let arc = offsets[row]; arc < offsets[row + 1]; arc++) {
      const place = next[targets[arc]]++;
      out.targets[place] = row;
      if (weights && out.weights) out.weights[place] = weights[arc];
    }
  }
  return out;
}

function groupByTarget({ sources, targets, weights }: Arcs, nodeCount: number): Rows {
  const out = emptyRows(targets, nodeCount, weights !== null);
  const next = out.offsets.slice();
  for (let arc = 0; arc < targets.length; arc++) {
    const place = next[targets[arc]]++;
    out.targets[place] = sources[arc];
    if (weights && out.weights) out.weights[place] = weights[arc];
  }
  return out;
}

function trimmed({ offsets, targets, weights }: Rows): Rows {
  const length = offsets[offsets.length - 1];
  return { offsets, targets: targets.subarray(0, length), weights: weights?.subarray(0, length) ?? null };
}

/** Merges the repeats in sorted rows, in place, adding their weights. */
function mergeRepeats(rows: Rows): Rows {
  const { offsets, targets, weights } = rows;
  for (let row = 0, arc = 0, kept = 0; row + 1 < offsets.length; row++) {
    const end = offsets[row + 1];
    while (arc < end) {
      const target = targets[arc];
      let sum = 0;
      for (; arc < end && targets[arc] === target; arc++) if (weights) sum += weights[arc];
      if (weights) weights[kept] = sum;
      targets[kept++] = target;
    }
    offsets[row + 1] = kept;
  }
  return trimmed(rows);
}

/** Every arc in both directions, with the larger weight of the two. */
function symmetrise(forward: Rows): Rows {
  const backward = transpose(forward);
  const room = 2 * forward.targets.length;
  const offsets = new Uint32Array(forward.offsets.length);
  const targets = new Uint32Array(room);
  const weights = forward.weights && new Float32Array(room);
  for (let row = 0, f = 0, b = 0, kept = 0; row + 1 < offsets.length; row++) {
    const forwardEnd = forward.offsets[row + 1];
    const backwardEnd = backward.offsets[row + 1];
    while (f < forwardEnd || b < backwardEnd) {
      const takeForward = f < forwardEnd && (b === backwardEnd || forward.targets[f] <= backward.targets[b]);
      const takeBackward = b < backwardEnd && (f === forwardEnd || backward.targets[b] <= forward.targets[f]);
      if (weights && forward.weights && backward.weights) {
        weights[kept] = Math.max(takeForward ? forward.weights[f] : 0, takeBackward ? backward.weights[b] : 0);
      }
      targets[kept++] = takeForward ? forward.targets[f] : backward.targets[b];
      if (takeForward) f++;
      if (takeBackward) b++;
    }
    offsets[row + 1] = kept;
  }
  return trimmed({ offsets, targets, weights });
}

/** The same graph with direction dropped. An edge takes the larger weight of its two directions. */
export function undirected(graph: Csr): Csr {
  return graph.directed ? { ...graph, ...symmetrise(graph), directed: false } : graph;
}

/** A graph of `arcs`. Repeats in one direction add their weights. */
export function csrFromArcs(nodeCount: number, arcs: Arcs, directed: boolean): Csr {
  const rows = mergeRepeats(transpose(groupByTarget(arcs, nodeCount)));
  const graph = { ...rows, nodeCount, directed: true, types: null };
  return directed ? graph : undirected(graph);
}

/** Where `target` stands in the row of `source`, or -1. */
export function findArc({ offsets, targets }: Rows, source: number, target: number): number {
  let low = offsets[source];
  let high = offsets[source + 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (targets[middle] === target) return middle;
    if (targets[middle] < target) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** The total weight of each row. */
export function rowSums({ offsets, weights }: Rows): Float64Array {
  const sums = new Float64Array(offsets.length - 1);
  for (let row = 0; row < sums.length; row++) {
    if (!weights) sums[row] = offsets[row + 1] - offsets[row];
    else for (let arc = offsets[row]; arc < offsets[row + 1]; arc++) sums[row] += weights[arc];
  }
  return sums;
}

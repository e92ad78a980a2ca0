// From arcs in any order to sorted rows, in the rows' own memory.
//
// Writing each arc straight into its row misses the cache every time. So arcs go first into buckets of neighbouring
// rows, and each bucket is sorted while it fits the cache. Until then an entry is a key, which holds from the top:
// the row within its bucket, the neighbour, and 1 if the arc was listed from the other end.
import { NodevecError } from "../errors.ts";

/** Compressed sparse rows: row i holds `targets[offsets[i]]` up to `targets[offsets[i + 1]]`. */
export interface Rows {
  offsets: Uint32Array;
  targets: Uint32Array;
  /** Null when every entry is 1. */
  weights: Float32Array | null;
  /** When each arc was last made: milliseconds since 1970, or the data's own steps. Never NaN. */
  times?: Float64Array;
}

/** Arcs in any order, as parallel arrays. */
export interface Arcs {
  sources: Uint32Array;
  targets: Uint32Array;
  weights: Float32Array | null;
  times?: Float64Array;
}

interface Assembly {
  rows: Rows;
  /** Arcs that had been listed before in the same direction. */
  repeats: number;
  /** Undirected edges that were listed from both ends. */
  mirrored: number;
}

interface Entries {
  keys: Int32Array;
  weights: Float32Array | null;
  times: Float64Array | null;
}

const BUCKET_ARCS = 1 << 14;

function bitsFor(count: number): number {
  return 32 - Math.clz32(count);
}

function entries(length: number, weighted: boolean, timed: boolean): Entries {
  return {
    keys: new Int32Array(length),
    weights: weighted ? new Float32Array(length) : null,
    times: timed ? new Float64Array(length) : null,
  };
}

/** One stable pass of a radix sort. `places` holds where the keys of each digit start. */
function distribute({ keys, weights, times }: Entries, to: Entries, shift: number, places: Int32Array): void {
  const { keys: sorted, weights: moved, times: movedTimes } = to;
  const mask = places.length - 1;
  if (!weights && !times) {
    for (let i = 0; i < keys.length; i++) sorted[places[(keys[i] >>> shift) & mask]++] = keys[i];
    return;
  }
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const place = places[(key >>> shift) & mask]++;
    sorted[place] = key;
    if (weights && moved) moved[place] = weights[i];
    if (times && movedTimes) movedTimes[place] = times[i];
  }
}

/** Sorts `own` into `other`, by three digits. `counts` has a counter for each value of each digit. */
function radixSort(own: Entries, other: Entries, digitBits: number, counts: Int32Array): void {
  const { keys } = own;
  const size = 1 << digitBits;
  counts.fill(0);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    counts[key & (size - 1)]++;
    counts[size + ((key >>> digitBits) & (size - 1))]++;
    counts[2 * size + (key >>> (2 * digitBits))]++;
  }
  for (let digit = 0; digit < 3; digit++) {
    const places = counts.subarray(digit * size, (digit + 1) * size);
    for (let value = 0, total = 0; value < size; value++) {
      total += places[value];
      places[value] = total - places[value];
    }
    distribute(digit === 1 ? other : own, digit === 1 ? own : other, digit * digitBits, places);
  }
}

function part({ keys, weights, times }: Entries, start: number, end: number): Entries {
  return {
    keys: keys.subarray(start, end),
    weights: weights?.subarray(start, end) ?? null,
    times: times?.subarray(start, end) ?? null,
  };
}

/** The first `length` items. A copy frees the rest, where that is worth a copy. */
function shortened<List extends Uint32Array | Float32Array | Float64Array>(list: List, length: number): List {
  return (length < 0.9 * list.length ? list.slice(0, length) : list.subarray(0, length)) as List;
}

class Assembler {
  /** Bits for a neighbour and its mark. */
  private readonly keyBits: number;
  /** Bits for a row within its bucket. */
  private readonly rowBits: number;
  /** By bucket: first its size, then its start, and its end once it is filled. */
  private readonly cursors: Uint32Array;
  private readonly offsets: Uint32Array;
  private kept = 0;
  private repeats = 0;
  private mirrored = 0;

  constructor(
    nodeCount: number,
    private readonly blocks: Arcs[],
    private readonly directed: boolean,
  ) {
    const arcCount = blocks.reduce((sum, { sources }) => sum + sources.length, 0);
    this.keyBits = bitsFor(nodeCount) + 1;
    this.rowBits = Math.min(32 - this.keyBits, Math.max(0, bitsFor(nodeCount) - bitsFor(arcCount / BUCKET_ARCS)));
    this.cursors = new Uint32Array((nodeCount >>> this.rowBits) + 1);
    this.offsets = new Uint32Array(nodeCount + 1);
  }

  run(weighted: boolean): Assembly {
    const { cursors, offsets } = this;
    for (const block of this.blocks) this.count(block);
    let [total, largest] = [0, 0];
    cursors.forEach((size, bucket) => {
      cursors[bucket] = total;
      total += size;
      largest = Math.max(largest, size);
    });
    const timed = this.blocks.every(({ times }) => times);
    const all = entries(total, weighted, timed);
    for (const block of this.blocks) this.place(block, all);
    const scratch = entries(largest, weighted, timed);
    const digitBits = Math.ceil((this.keyBits + this.rowBits) / 3);
    const counts = new Int32Array(3 << digitBits);
    cursors.forEach((end, bucket) => {
      const own = part(all, cursors[bucket - 1] ?? 0, end);
      if (own.keys.length === 0) return;
      const sorted = part(scratch, 0, own.keys.length);
      radixSort(own, sorted, digitBits, counts);
      this.merge(sorted, bucket << this.rowBits, all);
    });
    for (let row = 1; row < offsets.length; row++) offsets[row] ||= offsets[row - 1];
    const weights = all.weights && shortened(all.weights, this.kept);
    const rows: Rows = { offsets, targets: shortened(new Uint32Array(all.keys.buffer), this.kept), weights };
    if (all.times) rows.times = shortened(all.times, this.kept);
    return { rows, repeats: this.repeats, mirrored: this.mirrored / 2 };
  }

  private count({ sources, targets }: Arcs): void {
    const { cursors, rowBits, directed } = this;
    for (let arc = 0; arc < sources.length; arc++) {
      cursors[sources[arc] >>> rowBits]++;
      if (!directed && sources[arc] !== targets[arc]) cursors[targets[arc] >>> rowBits]++;
    }
  }

  private place(
    { sources, targets, weights, times }: Arcs,
    { keys, weights: placed, times: placedTimes }: Entries,
  ): void {
    const { cursors, rowBits, keyBits, directed } = this;
    const rowMask = (1 << rowBits) - 1;
    for (let arc = 0; arc < sources.length; arc++) {
      const source = sources[arc];
      const target = targets[arc];
      const weight = weights ? weights[arc] : 1;
      const forward = cursors[source >>> rowBits]++;
      keys[forward] = ((source & rowMask) << keyBits) | (target << 1);
      if (placed) placed[forward] = weight;
      if (times && placedTimes) placedTimes[forward] = times[arc];
      if (directed || source === target) continue;
      const backward = cursors[target >>> rowBits]++;
      keys[backward] = ((target & rowMask) << keyBits) | (source << 1) | 1;
      if (placed) placed[backward] = weight;
      if (times && placedTimes) placedTimes[backward] = times[arc];
    }
  }

  /** Turns a sorted bucket into the next rows of `out`, where the buckets so far leave room. */
  private merge({ keys, weights, times }: Entries, firstRow: number, out: Entries): void {
    const { offsets } = this;
    const neighbourBits = this.keyBits - 1;
    const neighbourMask = 2 ** neighbourBits - 1;
    let { kept } = this;
    for (let at = 0, lastPair = -1; at < keys.length; ) {
      const key = keys[at];
      const first = at;
      let sum = 0;
      let latest = -Infinity;
      for (; at < keys.length && keys[at] === key; at++) {
        if (weights) sum += weights[at];
        if (times && times[at] > latest) latest = times[at];
      }
      if (at - first > 1 && (key & 1) === 0) this.repeats += at - first - 1;
      if (key >>> 1 === lastPair) {
        this.mirrored++;
        if (out.weights) out.weights[kept - 1] = Math.max(out.weights[kept - 1], sum);
        if (out.times) out.times[kept - 1] = Math.max(out.times[kept - 1], latest);
        continue;
      }
      lastPair = key >>> 1;
      if (out.weights) out.weights[kept] = sum;
      if (out.times) out.times[kept] = latest;
      out.keys[kept++] = lastPair & neighbourMask;
      offsets[firstRow + (lastPair >>> neighbourBits) + 1] = kept;
    }
    this.kept = kept;
  }
}

/**
 * Repeats in one direction add their weights, and an undirected edge takes the larger of its two directions.
 * An edge takes the latest of its times.
 */
export function assemble(nodeCount: number, blocks: Arcs[], directed: boolean, weighted: boolean): Assembly {
  const assembly = new Assembler(nodeCount, blocks, directed).run(weighted);
  if (assembly.repeats > 0 && assembly.rows.weights?.includes(Infinity)) {
    throw new NodevecError("The weights of a repeated edge add up to more than 3.4e38. Scale the weights down.");
  }
  return assembly;
}

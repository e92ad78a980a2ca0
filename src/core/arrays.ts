type Growable = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** `array` if it has room for `length` items, or else a longer copy. */
export function withCapacity<List extends Growable>(array: List, length: number): List {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => List)(Math.max(length, 2 * array.length));
  longer.set(array);
  return longer;
}

/** The numbers below `count`. */
export function range(count: number): Uint32Array<ArrayBuffer> {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** How often each number below `bound` is among `keys`. */
export function countByKey(keys: Uint32Array, bound: number): Uint32Array {
  const counts = new Uint32Array(bound);
  for (let i = 0; i < keys.length; i++) counts[keys[i]]++;
  return counts;
}

/** The indices of `keys`, which are below `bound`, by rising key; of equal keys, the lower index first. */
export function orderByKey(keys: Uint32Array, bound: number): Uint32Array {
  const places = new Uint32Array(bound + 1);
  for (let i = 0; i < keys.length; i++) places[keys[i] + 1]++;
  for (let key = 0; key < bound; key++) places[key + 1] += places[key];
  const order = new Uint32Array(keys.length);
  for (let i = 0; i < keys.length; i++) order[places[keys[i]]++] = i;
  return order;
}

/** The first index from `low` to `high` whose value is at least `value`, or else `high`. The values must rise. */
export function lowerBound(
  sorted: ArrayLike<number>,
  value: number,
  low: number = 0,
  high: number = sorted.length,
): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `list`, or null if every item is `value`, as weights that are all 1 are none. */
export function unlessAll<List extends Uint32Array | Float32Array>(list: List | null, value: number): List | null {
  for (let i = 0; list && i < list.length; i++) if (list[i] !== value) return list;
  return null;
}

/** The number of `key`, where keys are numbered in order of arrival. A new one is added. */
export function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

/** The checksum of a link model is taken over pieces of this size, so it must not change. */
export const PIECE_BYTES = 1 << 20;

/** The bytes of an array, uncopied. One view would not do: Node 20 has none longer than 4 GiB. */
export function* piecesOf(
  { buffer, byteOffset, byteLength }: ArrayBufferView,
  size: number = PIECE_BYTES,
): Generator<Uint8Array> {
  for (let at = 0; at < byteLength; at += size)
    yield new Uint8Array(buffer, byteOffset + at, Math.min(size, byteLength - at));
}

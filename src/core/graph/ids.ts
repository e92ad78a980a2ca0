import { withCapacity } from "../arrays.ts";
import { NodevecError } from "../errors.ts";
import { quote } from "../words.ts";

const MAX_BYTES = 2 ** 31;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash ^ (hash >>> 15);
}

/** The value of up to nine digits with no leading zero, or -1: the ids that a number spells in only one way. */
function plainNumber(bytes: Uint8Array, start: number, end: number): number {
  if (end === start || end - start > 9 || (bytes[start] === 48 && end - start > 1)) return -1;
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 48;
    if (digit < 0 || digit > 9) return -1;
    value = (value * 10 + digit) | 0;
  }
  return value;
}

/** Where some ids stand in a buffer, and room for their indices. */
export interface IdSpans {
  starts: Int32Array;
  ends: Int32Array;
  found: Int32Array;
}

/**
 * Distinct ids, numbered in order of arrival. They are kept as UTF-8 in typed arrays, so that a reader can look one
 * up without making a string, and so that their number is not bound by the 2^24 entries of a Map.
 */
export class IdTable {
  size = 0;
  private bytes = new Uint8Array(256);
  private ends = new Uint32Array(16);
  /** Open addressing: pairs of a hash and an index + 1, where 0 marks a free slot. */
  private slots = new Int32Array(64);
  /** Index + 1 by value, for ids that are small numbers: one cache miss where the hash table takes three. */
  private byNumber = new Int32Array(64);
  /** For `findMany`, three numbers an id that needs the hash table: its place, its hash, and what was last fetched. */
  private others = new Int32Array(0);
  private scratch = new Uint8Array(256);

  /** A table of `ids` in their order. They must be distinct. */
  static from(ids: Iterable<string>): IdTable {
    const table = new IdTable();
    for (const id of ids) {
      const expected = table.size;
      if (table.add(id) !== expected) throw new NodevecError(`The id ${quote(id)} occurs twice.`);
    }
    return table;
  }

  /** A table of `size` ids that count up from `first`. */
  static numbered(size: number, first: number = 0): IdTable {
    const table = new IdTable();
    for (let at = 0; at < size; at++) table.addNumber(first + at);
    return table;
  }

  at(index: number): string {
    return decoder.decode(this.bytesAt(index));
  }

  /** The UTF-8 of an id, as a view that must not be changed. */
  bytesAt(index: number): Uint8Array {
    return this.bytes.subarray(this.startOf(index), this.ends[index]);
  }

  toArray(): string[] {
    return Array.from({ length: this.size }, (_, index) => this.at(index));
  }

  /** Whether an id is one or more ASCII characters, none of them a space or below it. */
  isVisibleAscii(index: number): boolean {
    const { bytes } = this;
    const [start, end] = [this.startOf(index), this.ends[index]];
    for (let at = start; at < end; at++) if (bytes[at] <= 0x20 || bytes[at] >= 0x80) return false;
    return end > start;
  }

  /** Whether any id holds this byte. */
  includesByte(byte: number): boolean {
    return this.bytes.subarray(0, this.startOf(this.size)).includes(byte);
  }

  /** The index of `id`, or -1. */
  indexOf(id: string): number {
    const length = this.encode(id);
    return this.indexOfBytes(this.scratch, 0, length);
  }

  indexOfBytes(bytes: Uint8Array, start: number, end: number): number {
    return this.slots[this.slotOf(hashOf(bytes, start, end), bytes, start, end) + 1] - 1;
  }

  /** The index of `id`, which is added if it is new. */
  add(id: string): number {
    if (!id.isWellFormed()) throw new NodevecError(`The id ${quote(id)} is not valid Unicode.`);
    const length = this.encode(id);
    return this.addBytes(this.scratch, 0, length);
  }

  /** The same as `add(String(value))`. */
  addNumber(value: number): number {
    return this.byNumber[value] > 0 ? this.byNumber[value] - 1 : this.add(String(value));
  }

  addBytes(bytes: Uint8Array, start: number, end: number): number {
    const value = plainNumber(bytes, start, end);
    if (value >= 0 && value < this.byNumber.length && this.byNumber[value] > 0) return this.byNumber[value] - 1;
    const index = this.addHashed(bytes, start, end);
    if (value >= 0 && value < 16 * this.size) {
      this.byNumber = withCapacity(this.byNumber, value + 1);
      this.byNumber[value] = index + 1;
    }
    return index;
  }

  /**
   * Looks up `count` ids at once, and sets `found` to the index of each, or to -1 where `addBytes` must decide.
   * The work goes in stages whose steps do not wait for each other, so that many cache misses are under way at once.
   */
  findMany(bytes: Uint8Array, { starts, ends, found }: IdSpans, count: number): void {
    const { byNumber } = this;
    for (let i = 0; i < count; i++) found[i] = plainNumber(bytes, starts[i], ends[i]);
    this.others = withCapacity(this.others, 3 * count);
    const { others } = this;
    let length = 0;
    for (let i = 0; i < count; i++) {
      if (found[i] >= 0 && found[i] < byNumber.length) found[i] = byNumber[found[i]] - 1;
      else {
        others[length] = i;
        others[length + 1] = hashOf(bytes, starts[i], ends[i]);
        length += 3;
      }
    }
    if (length > 0) this.findHashed(bytes, { starts, ends, found }, length);
  }

  private findHashed(bytes: Uint8Array, { starts, ends, found }: IdSpans, length: number): void {
    const { others, slots } = this;
    const mask = slots.length - 1;
    for (let at = 0; at < length; at += 3) others[at + 2] = slots[(others[at + 1] << 1) & mask];
    for (let at = 0; at < length; at += 3) {
      let slot = (others[at + 1] << 1) & mask;
      while (slots[slot] !== others[at + 1] && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      found[others[at]] = slots[slot + 1] - 1;
    }
    for (let at = 0; at < length; at += 3) others[at + 2] = this.startOf(Math.max(found[others[at]], 0));
    for (let at = 0; at < length; at += 3) others[at + 2] = this.bytes[others[at + 2]];
    for (let at = 0; at < length; at += 3) {
      const i = others[at];
      if (found[i] >= 0 && !this.holds(found[i], bytes, starts[i], ends[i])) found[i] = -1;
    }
  }

  private addHashed(bytes: Uint8Array, start: number, end: number): number {
    const hash = hashOf(bytes, start, end);
    const slot = this.slotOf(hash, bytes, start, end);
    if (this.slots[slot + 1] !== 0) return this.slots[slot + 1] - 1;
    this.append(bytes, start, end);
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.size;
    if (this.size * 4 > this.slots.length) this.rehash();
    return this.size - 1;
  }

  private startOf(index: number): number {
    return index === 0 ? 0 : this.ends[index - 1];
  }

  private encode(id: string): number {
    if (this.scratch.length < 3 * id.length) this.scratch = new Uint8Array(3 * id.length);
    return encoder.encodeInto(id, this.scratch).written;
  }

  /** The slot that holds these bytes, or the free one where they belong. */
  private slotOf(hash: number, bytes: Uint8Array, start: number, end: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] !== 0 && !(slots[slot] === hash && this.holds(slots[slot + 1] - 1, bytes, start, end))) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  private holds(index: number, bytes: Uint8Array, start: number, end: number): boolean {
    let own = this.startOf(index);
    if (this.ends[index] - own !== end - start) return false;
    for (let at = start; at < end; at++) if (bytes[at] !== this.bytes[own++]) return false;
    return true;
  }

  private append(bytes: Uint8Array, start: number, end: number): void {
    let used = this.startOf(this.size);
    if (used + end - start > MAX_BYTES) throw new NodevecError("The ids take more than 2 GiB together. Shorten them.");
    this.bytes = withCapacity(this.bytes, used + end - start);
    this.ends = withCapacity(this.ends, this.size + 1);
    for (let at = start; at < end; at++) this.bytes[used++] = bytes[at];
    this.ends[this.size++] = used;
  }

  private rehash(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

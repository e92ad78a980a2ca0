// The numeric matrices of a MATLAB 5 file. An element is a type, a length and that many bytes, padded to 8.

import { listed } from "../../core/words.ts";
import { binaryText, type Chunks, concatenate, inflate, wholeOf } from "../bytes.ts";
import { MAX_WHOLE } from "../limits.ts";
import { faultAt } from "../text.ts";

export interface MatMatrix {
  rows: number;
  columns: number;
  /** Visits the entries that are not zero, column after column. */
  forEach(visit: (row: number, column: number, value: number) => void): void;
}

interface Element {
  type: number;
  bytes: Uint8Array;
}

const HEADER = 128;
const [MATRIX, COMPRESSED] = [14, 15];
const [STRUCT_CLASS, SPARSE_CLASS, LAST_NUMERIC_CLASS] = [2, 5, 15];
const [COMPLEX_FLAG, LOGICAL_FLAG] = [0x800, 0x200];
const ARRAYS = new Map(
  Object.entries({
    1: Int8Array,
    2: Uint8Array,
    3: Int16Array,
    4: Uint16Array,
    5: Int32Array,
    6: Uint32Array,
    7: Float32Array,
    9: Float64Array,
    12: BigInt64Array,
    13: BigUint64Array,
  }),
);

/** A name has at most 63 characters, and zeros may pad it. */
function nameIn(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, 64)).split("\0")[0];
}

function tooLarge(name: string): Error {
  return faultAt(name, 0, "it holds more than 2 GB, the limit for a MATLAB file. Save the adjacency matrix alone.");
}

class MatFile {
  /** Bytes of the variables unpacked so far, which are all kept. */
  private unpacked = 0;

  constructor(
    private readonly name: string,
    private readonly isLittleEndian: boolean,
  ) {}

  async matrices(body: Uint8Array): Promise<Map<string, MatMatrix>> {
    const found = new Map<string, MatMatrix>();
    for (const stored of this.elements(body)) {
      const { type, bytes } = stored.type === COMPRESSED ? await this.unpack(stored.bytes) : stored;
      if (type === MATRIX) this.readVariable(bytes, found);
    }
    return found;
  }

  private fail(): never {
    throw faultAt(this.name, 0, "this MATLAB file is damaged or cut short. Get it again.");
  }

  private refuseComplex(variable: string): never {
    throw faultAt(this.name, 0, `the matrix ${listed([variable])} holds complex numbers. Save their absolute values.`);
  }

  private word(bytes: Uint8Array, at: number): number {
    return new DataView(bytes.buffer, bytes.byteOffset + at, 4).getUint32(0, this.isLittleEndian);
  }

  private *elements(bytes: Uint8Array): Generator<Element, undefined> {
    for (let at = 0; at < bytes.length; ) {
      if (at + 8 > bytes.length) this.fail();
      const tag = this.word(bytes, at);
      // Up to four bytes may share their eight with the tag.
      const isSmall = tag >>> 16 !== 0;
      const [start, length] = isSmall ? [at + 4, tag >>> 16] : [at + 8, this.word(bytes, at + 4)];
      if (start + length > (isSmall ? at + 8 : bytes.length)) this.fail();
      yield { type: tag & 0xffff, bytes: bytes.subarray(start, start + length) };
      at = tag === COMPRESSED ? start + length : at + 8 * Math.ceil((start + length - at) / 8);
    }
  }

  private async unpack(packed: Uint8Array): Promise<Element> {
    const parts: Uint8Array[] = [];
    let [length, declared] = [0, 0];
    for await (const part of inflate([packed], this.name)) {
      if (parts.push(part) === 1 && part.length >= 8) declared = this.word(part, 4) + 16;
      if (this.unpacked + declared > MAX_WHOLE) throw tooLarge(this.name);
      length += part.length;
      if (length > declared) this.fail();
    }
    this.unpacked += length;
    return this.elements(concatenate(parts)).next().value ?? this.fail();
  }

  private numbers({ type, bytes }: Element): ArrayLike<number> {
    const List = ARRAYS.get(String(type)) ?? this.fail();
    if (bytes.length % List.BYTES_PER_ELEMENT !== 0) this.fail();
    // The copy is aligned. Reversing its bytes turns each number round, and their order with it.
    const copy = new Uint8Array(bytes);
    const list = this.isLittleEndian ? new List(copy.buffer) : new List(copy.reverse().buffer).reverse();
    return list instanceof BigInt64Array || list instanceof BigUint64Array ? Array.from(list, Number) : list;
  }

  /** Keeps a matrix of two dimensions, or those in the fields of a struct. `field` names one such field. */
  private readVariable(bytes: Uint8Array, found: Map<string, MatMatrix>, field?: string): void {
    if (bytes.length === 0) return;
    const parts = this.elements(bytes);
    const next = (): Element => parts.next().value ?? this.fail();
    const flags = this.numbers(next())[0];
    const kind = flags & 0xff;
    const isStruct = kind === STRUCT_CLASS && field === undefined;
    if (!isStruct && (kind < SPARSE_CLASS || kind > LAST_NUMERIC_CLASS)) return;
    const shape = this.numbers(next());
    const own = nameIn(next().bytes);
    const name = field ?? own;
    if (shape.length !== 2) return;
    const [rows, columns] = [shape[0], shape[1]];
    if (rows !== rows >>> 0 || columns !== columns >>> 0) this.fail();
    if (flags & COMPLEX_FLAG) found.set(name, { rows, columns, forEach: () => this.refuseComplex(name) });
    else if (kind === SPARSE_CLASS) {
      found.set(name, this.sparse(rows, columns, next(), next(), flags & LOGICAL_FLAG ? undefined : next()));
    } else if (!isStruct) found.set(name, this.dense(rows, columns, next()));
    else if (rows * columns === 1) {
      const [width, names] = [this.numbers(next())[0], next().bytes];
      for (let at = 0; width > 0 && at < names.length; at += width) {
        this.readVariable(next().bytes, found, `${name}.${nameIn(names.subarray(at, at + width))}`);
      }
    }
  }

  private dense(rows: number, columns: number, data: Element): MatMatrix {
    const forEach: MatMatrix["forEach"] = (visit) => {
      const values = this.numbers(data);
      if (values.length !== rows * columns) this.fail();
      for (let at = 0; at < values.length; at++)
        if (values[at] !== 0) visit(at % rows, Math.floor(at / rows), values[at]);
    };
    return { rows, columns, forEach };
  }

  /** A logical matrix needs no values: every entry that it stores is 1. */
  private sparse(rows: number, columns: number, indices: Element, offsets: Element, data?: Element): MatMatrix {
    const forEach: MatMatrix["forEach"] = (visit) => {
      const [rowOf, starts, values] = [this.numbers(indices), this.numbers(offsets), data && this.numbers(data)];
      if (starts.length !== columns + 1) this.fail();
      for (let column = 0; column < columns; column++) {
        if (!(starts[column] <= starts[column + 1])) this.fail();
        for (let at = starts[column]; at < starts[column + 1]; at++) {
          const value = values ? values[at] : 1;
          if (rowOf[at] !== rowOf[at] >>> 0 || rowOf[at] >= rows || value === undefined) this.fail();
          if (value !== 0) visit(rowOf[at], column, value);
        }
      }
    };
    return { rows, columns, forEach };
  }
}

export async function readMatrices(chunks: Chunks, name: string): Promise<Map<string, MatMatrix>> {
  const bytes = await wholeOf(chunks, MAX_WHOLE, () => tooLarge(name));
  // The header ends in the version, 0x0100, and two letters, both in the file's byte order.
  const mark = binaryText(bytes.subarray(HEADER - 4, HEADER));
  if (mark !== "\0\x01IM" && mark !== "\x01\0MI") {
    throw faultAt(name, 0, "this is not a MATLAB 5 file. Save it with save -v7, or with scipy.io.savemat.");
  }
  return new MatFile(name, mark.endsWith("IM")).matrices(bytes.subarray(HEADER));
}

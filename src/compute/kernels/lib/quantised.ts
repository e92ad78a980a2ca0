// Rows quantised to 16 bits, in pages of 16. A row's code is its direction, scaled to length SCALE and rounded, so the
// dot product of two codes fits an int32. It takes half the memory traffic and half the instructions of float32.
import { dot, rounded } from "./vector";

export const PAGE_ROWS: u32 = 16;
/** Leaves room for rounding below the largest int16. */
export const SCALE: f32 = 32000;

/**
 * After this header come 16 row numbers, the 16 addresses of their float32 vectors, their 16 lengths, and their codes.
 * Codes are interleaved: each cache line holds two dimensions of all 16 rows, so that no sum has to cross lanes.
 */
@unmanaged
export class Page {
  next: usize;
  count: u32;
}

export const ROWS: usize = 64;
export const VECTORS: usize = 128;
export const LENGTHS: usize = 192;
const CODES: usize = 256;

export function pageSize(stride: u32): usize {
  return CODES + 2 * PAGE_ROWS * stride;
}

/** Writes the code of `vector`, and returns the vector's length. */
export function quantise(vector: usize, stride: u32, code: usize): f32 {
  const length = sqrt<f32>(dot(vector, vector, stride));
  const factor = f32x4.splat(length > 0 ? SCALE / length : 0);
  for (let at: usize = 0; at < (<usize>stride) << 1; at += 16) {
    const low = rounded(f32x4.mul(v128.load(vector + 2 * at), factor));
    v128.store(code + at, i16x8.narrow_i32x4_s(low, rounded(f32x4.mul(v128.load(vector + 2 * at, 16), factor))));
  }
  return length;
}

export function storeCode(page: usize, slot: u32, code: usize, stride: u32): void {
  const first = page + CODES + (slot << 2);
  for (let at: usize = 0; at < (<usize>stride) << 1; at += 4) store<u32>(first + (at << 4), load<u32>(code + at));
}

function addPairs(sum: v128, pair: v128, codes: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(codes, pair));
}

/** Writes the 16 dot products of `code` with the codes of a page, as int32. */
export function pageProducts(page: usize, code: usize, stride: u32, out: usize): void {
  let a = i32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  const end = code + (stride << 1);
  let at = page + CODES;
  do {
    const first = v128.load32_splat(code);
    a = addPairs(a, first, v128.load(at));
    b = addPairs(b, first, v128.load(at, 16));
    c = addPairs(c, first, v128.load(at, 32));
    d = addPairs(d, first, v128.load(at, 48));
    const second = v128.load32_splat(code, 4);
    a = addPairs(a, second, v128.load(at, 64));
    b = addPairs(b, second, v128.load(at, 80));
    c = addPairs(c, second, v128.load(at, 96));
    d = addPairs(d, second, v128.load(at, 112));
    code += 8;
    at += 128;
  } while (code < end);
  v128.store(out, a);
  v128.store(out, b, 16);
  v128.store(out, c, 32);
  v128.store(out, d, 48);
}

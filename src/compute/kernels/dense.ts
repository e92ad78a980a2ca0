import { f32At, rowAt, setF32 } from "./lib/memory";
import { mix, STEP, stream, unit } from "./lib/random";
import { addProduct, blend, dot } from "./lib/vector";

/** Fills rows with numbers uniform in ±`bound`. */
export function randomRows(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  columns: u32,
  stride: u32,
  bound: f32,
  seed: u32,
): void {
  for (let row = start; row < end; row++) {
    let state = stream(seed, row);
    for (let column: u32 = 0; column < columns; column++) {
      state += STEP;
      setF32(rowAt(matrix, row, stride), column, (2 * unit(mix(state)) - 1) * bound);
    }
  }
}

/** out = keep × out + factor × other, where an `otherStride` of 0 repeats one row. */
export function blendRows(
  start: u32,
  end: u32,
  _thread: u32,
  out: usize,
  keep: f32,
  other: usize,
  factor: f32,
  stride: u32,
  otherStride: u32,
): void {
  for (let row = start; row < end; row++) {
    blend(rowAt(out, row, stride), keep, rowAt(other, row, otherStride), factor, stride);
  }
}

/** Copies `count` columns. `source` and `out` are the addresses of the first one in row 0. */
export function copyColumnRows(
  start: u32,
  end: u32,
  _thread: u32,
  source: usize,
  sourceStride: u32,
  out: usize,
  stride: u32,
  count: u32,
): void {
  for (let row = start; row < end; row++) {
    const from = rowAt(source, row, sourceStride);
    const to = rowAt(out, row, stride);
    let column: u32 = 0;
    for (; column + 4 <= count; column += 4) v128.store(to + (column << 2), v128.load(from + (column << 2)));
    for (; column < count; column++) setF32(to, column, f32At(from, column));
  }
}

export function rowLengths(start: u32, end: u32, _thread: u32, matrix: usize, stride: u32, lengths: usize): void {
  for (let row = start; row < end; row++) {
    const address = rowAt(matrix, row, stride);
    setF32(lengths, row, sqrt<f32>(dot(address, address, stride)));
  }
}

export function scaleRows(start: u32, end: u32, _thread: u32, matrix: usize, stride: u32, factors: usize): void {
  for (let row = start; row < end; row++) {
    const address = rowAt(matrix, row, stride);
    blend(address, load<f32>(factors + ((<usize>row) << 2)), address, 0, stride);
  }
}

function resize(row: usize, stride: u32, length: f32): void {
  const own = sqrt<f32>(dot(row, row, stride));
  blend(row, own > 0 ? length / own : 0, row, 0, stride);
}

/** Scales each row to `length`, unless it is zero. */
export function normaliseRows(start: u32, end: u32, _thread: u32, matrix: usize, stride: u32, length: f32): void {
  for (let row = start; row < end; row++) resize(rowAt(matrix, row, stride), stride, length);
}

/** Scales each row to its entry of `lengths`, unless it is zero. With `last`, that gives each row's column `column`. */
export function resizeRows(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  stride: u32,
  lengths: usize,
  last: usize,
  column: u32,
): void {
  for (let row = start; row < end; row++) {
    const address = rowAt(matrix, row, stride);
    resize(address, stride, f32At(lengths, row));
    if (last) setF32(address, column, f32At(last, row));
  }
}

/**
 * Four rows by eight columns of a product, held in eight registers while the shared index runs, so that each
 * value loaded is used two or four times. All steps are in bytes.
 */
function productBlock(
  a: usize,
  aRow: usize,
  aNext: usize,
  b: usize,
  bNext: usize,
  depth: u32,
  out: usize,
  outRow: usize,
): void {
  let low0 = f32x4.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  const a1 = a + aRow;
  const a2 = a1 + aRow;
  const a3 = a2 + aRow;
  for (let at: usize = 0; depth > 0; depth--, at += aNext, b += bNext) {
    const low = v128.load(b);
    const high = v128.load(b, 16);
    let factor = v128.load32_splat(a + at);
    low0 = addProduct(low0, factor, low);
    high0 = addProduct(high0, factor, high);
    factor = v128.load32_splat(a1 + at);
    low1 = addProduct(low1, factor, low);
    high1 = addProduct(high1, factor, high);
    factor = v128.load32_splat(a2 + at);
    low2 = addProduct(low2, factor, low);
    high2 = addProduct(high2, factor, high);
    factor = v128.load32_splat(a3 + at);
    low3 = addProduct(low3, factor, low);
    high3 = addProduct(high3, factor, high);
  }
  storePair(out, low0, high0);
  storePair(out + outRow, low1, high1);
  storePair(out + 2 * outRow, low2, high2);
  storePair(out + 3 * outRow, low3, high3);
}

function storePair(out: usize, low: v128, high: v128): void {
  v128.store(out, low);
  v128.store(out, high, 16);
}

/** Rows of out = a × b. `start` is a multiple of 4, and matrices are padded to a multiple of 4 rows. */
export function multiplyRows(
  start: u32,
  end: u32,
  _thread: u32,
  a: usize,
  aStride: u32,
  depth: u32,
  b: usize,
  stride: u32,
  out: usize,
): void {
  const bytes = (<usize>stride) << 2;
  // Columns outermost: a strip of b then stays in the first-level cache for all the rows.
  for (let at: usize = 0; at < bytes; at += 32) {
    for (let row = start; row < end; row += 4) {
      productBlock(rowAt(a, row, aStride), aStride << 2, 4, b + at, bytes, depth, rowAt(out, row, stride) + at, bytes);
    }
  }
}

/** Rows per pass of `crossRows`: few enough for both strips to stay in the first-level cache. */
const CROSS_DEPTH: u32 = 64;

/**
 * The part of aᵀ × b that rows `start` to `end` contribute, added into partial sum number start ÷ grain.
 * It takes the first `width` columns of a, a multiple of 4. `strip` is scratch for four rows.
 */
export function crossRows(
  start: u32,
  end: u32,
  _thread: u32,
  a: usize,
  aStride: u32,
  width: u32,
  b: usize,
  stride: u32,
  grain: u32,
  partials: usize,
  strip: usize,
): void {
  const bytes = (<usize>stride) << 2;
  const partial = rowAt(partials, (start / grain) * width, stride);
  for (let row = start; row < end; row += CROSS_DEPTH) {
    const depth = min(CROSS_DEPTH, end - row);
    for (let column: u32 = 0; column < width; column += 4) {
      const left = rowAt(a, row, aStride) + (column << 2);
      for (let at: usize = 0; at < bytes; at += 32) {
        productBlock(left, 4, aStride << 2, rowAt(b, row, stride) + at, bytes, depth, strip + at, bytes);
      }
      blend(rowAt(partial, column, stride), 1, strip, 1, stride * 4);
    }
  }
}

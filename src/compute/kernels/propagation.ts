// Propagation is bound by memory traffic, so it works on strips whose rows are one cache line each: 32 columns in 16-bit
// fixed point. A round is one pass, which keeps a row in eight registers from its first neighbour until it is stored.
import { rowAt, setF32, u32At } from "./lib/memory";
import { mix, STEP, stream } from "./lib/random";
import { LONG_ROW, touchRows, weightAt } from "./lib/sparse-row";
import { addProduct, rounded, sumLanes } from "./lib/vector";

/** The width of a row, counted in floats. */
const LINE: u32 = 16;
/** Steps in a unit. Rows have length 1, and momentum can stretch them, so values span ±4. */
const STEPS: f32 = 8192;

/** Columns 4 × `quarter` onwards of a row, as floats that count steps. */
function four(row: usize, quarter: usize): v128 {
  return f32x4.convert_i32x4_s(v128.load16x4_s(row + 8 * quarter));
}

function narrowed(low: v128, high: v128, factor: v128): v128 {
  return i16x8.narrow_i32x4_s(rounded(f32x4.mul(low, factor)), rounded(f32x4.mul(high, factor)));
}

/** Eight columns of out ← factor × values − momentum × out. */
function storeEight(out: usize, low: v128, high: v128, factor: v128, momentum: v128): void {
  v128.store(out, i16x8.sub_sat_s(narrowed(low, high, factor), i16x8.q15mulr_sat_s(momentum, v128.load(out))));
}

function squares(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.add(addProduct(f32x4.mul(a, a), b, b), addProduct(f32x4.mul(c, c), d, d));
}

/** Gives each node uniform random numbers, at its place in the strip. */
export function randomStrip(
  start: u32,
  end: u32,
  _thread: u32,
  places: usize,
  strip: usize,
  seed: u32,
  index: u32,
): void {
  for (let node = start; node < end; node++) {
    const row = rowAt(strip, u32At(places, node), LINE);
    let state = stream(seed, ((<u64>index) << 32) | node);
    for (let at: usize = 0; at < 64; at += 8) {
      state += STEP;
      store<u64>(row + at, mix(state));
    }
  }
}

/** Sets the strip's rows at `places` to `count` columns of floats within ±4, and zeros. `from` is where row 0 has them. */
export function packStrip(
  start: u32,
  end: u32,
  _thread: u32,
  places: usize,
  strip: usize,
  from: usize,
  stride: u32,
  count: u32,
): void {
  const steps = f32x4.splat(STEPS);
  for (let row = start; row < end; row++) {
    const values = rowAt(from, row, stride);
    const to = rowAt(strip, u32At(places, row), LINE);
    // A matrix is padded with zeros to a multiple of 8 columns.
    for (let column: u32 = 0; column < 32; column += 8) {
      const at = values + (column << 2);
      const eight = column < count ? narrowed(v128.load(at), v128.load(at, 16), steps) : i16x8.splat(0);
      v128.store(to + (column << 1), eight);
    }
  }
}

/**
 * One round. With y the rows of keep × x + (1 − keep) × the neighbours' mean − `mean`, scaled to length 1:
 * previous ← y + momentum × (y − previous). Only the first `centred` rows lose the mean. The weights of a row must
 * average 1. `sink` is scratch for one word.
 */
export function propagateRows(
  start: u32,
  end: u32,
  _thread: u32,
  offsets: usize,
  targets: usize,
  weights: usize,
  centred: u32,
  x: usize,
  previous: usize,
  mean: usize,
  keep: f32,
  momentum: f32,
  sink: usize,
): void {
  const momenta = i16x8.splat(<i16>(momentum * 32767));
  for (let row = start, touched: u32 = 0; row < end; row++) {
    const first = u32At(offsets, row);
    const last = u32At(offsets, row + 1);
    if (touched <= first && last - first < LONG_ROW)
      touched = touchRows(first, u32At(offsets, end), targets, x, LINE, sink);
    // The row's length does not matter, so the other terms are scaled up to match the neighbours' sum.
    const scale = <f32>(last - first) / (1 - keep);
    const shift = f32x4.splat(row < centred ? -STEPS * scale : 0);
    let source = rowAt(x, row, LINE);
    let weight = f32x4.splat(keep * scale);
    let sum0 = addProduct(f32x4.mul(shift, v128.load(mean, 0)), weight, four(source, 0));
    let sum1 = addProduct(f32x4.mul(shift, v128.load(mean, 16)), weight, four(source, 1));
    let sum2 = addProduct(f32x4.mul(shift, v128.load(mean, 32)), weight, four(source, 2));
    let sum3 = addProduct(f32x4.mul(shift, v128.load(mean, 48)), weight, four(source, 3));
    let sum4 = addProduct(f32x4.mul(shift, v128.load(mean, 64)), weight, four(source, 4));
    let sum5 = addProduct(f32x4.mul(shift, v128.load(mean, 80)), weight, four(source, 5));
    let sum6 = addProduct(f32x4.mul(shift, v128.load(mean, 96)), weight, four(source, 6));
    let sum7 = addProduct(f32x4.mul(shift, v128.load(mean, 112)), weight, four(source, 7));
    for (let arc = first; arc < last; arc++) {
      source = rowAt(x, u32At(targets, arc), LINE);
      weight = weightAt(weights, arc);
      sum0 = addProduct(sum0, weight, four(source, 0));
      sum1 = addProduct(sum1, weight, four(source, 1));
      sum2 = addProduct(sum2, weight, four(source, 2));
      sum3 = addProduct(sum3, weight, four(source, 3));
      sum4 = addProduct(sum4, weight, four(source, 4));
      sum5 = addProduct(sum5, weight, four(source, 5));
      sum6 = addProduct(sum6, weight, four(source, 6));
      sum7 = addProduct(sum7, weight, four(source, 7));
    }
    const square = sumLanes(f32x4.add(squares(sum0, sum1, sum2, sum3), squares(sum4, sum5, sum6, sum7)));
    const factor = f32x4.splat(square > 0 ? (STEPS * (1 + momentum)) / sqrt(square) : 0);
    const out = rowAt(previous, row, LINE);
    storeEight(out, sum0, sum1, factor, momenta);
    storeEight(out + 16, sum2, sum3, factor, momenta);
    storeEight(out + 32, sum4, sum5, factor, momenta);
    storeEight(out + 48, sum6, sum7, factor, momenta);
  }
}

/** Writes the first `count` columns of the strip's rows at `places` as floats. `out` is where row 0 takes them. */
export function unpackStrip(
  start: u32,
  end: u32,
  _thread: u32,
  places: usize,
  strip: usize,
  out: usize,
  stride: u32,
  count: u32,
): void {
  for (let row = start; row < end; row++) {
    const from = rowAt(strip, u32At(places, row), LINE);
    const to = rowAt(out, row, stride);
    let column: u32 = 0;
    for (; column + 4 <= count; column += 4) {
      v128.store(to + (column << 2), f32x4.mul(four(from, column >> 2), f32x4.splat(1 / STEPS)));
    }
    for (; column < count; column++) setF32(to, column, <f32>load<i16>(from + (column << 1)) / STEPS);
  }
}

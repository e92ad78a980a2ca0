import { f32At, rowAt, u32At } from "./lib/memory";
import { addProduct } from "./lib/vector";

function weightAt(weights: usize, arc: u32): v128 {
  return f32x4.splat(weights ? f32At(weights, arc) : 1);
}

/** Rows of out = sparse × dense. Without `weights`, every entry is 1. */
export function sparseRows(
  start: u32,
  end: u32,
  _thread: u32,
  offsets: usize,
  targets: usize,
  weights: usize,
  dense: usize,
  stride: u32,
  out: usize,
): void {
  const bytes = (<usize>stride) << 2;
  for (let row = start; row < end; row++) {
    const sum = rowAt(out, row, stride);
    const last = u32At(offsets, row + 1);
    let arc = u32At(offsets, row);
    for (let at: usize = 0; at < bytes; at += 16) v128.store(sum + at, f32x4.splat(0));
    // Four rows a pass: their cache misses overlap, and the sum is stored a quarter as often.
    for (; arc + 4 <= last; arc += 4) {
      const row0 = rowAt(dense, u32At(targets, arc), stride);
      const row1 = rowAt(dense, u32At(targets, arc + 1), stride);
      const row2 = rowAt(dense, u32At(targets, arc + 2), stride);
      const row3 = rowAt(dense, u32At(targets, arc + 3), stride);
      const weight0 = weightAt(weights, arc);
      const weight1 = weightAt(weights, arc + 1);
      const weight2 = weightAt(weights, arc + 2);
      const weight3 = weightAt(weights, arc + 3);
      for (let at: usize = 0; at < bytes; at += 16) {
        let lanes = addProduct(v128.load(sum + at), weight0, v128.load(row0 + at));
        lanes = addProduct(lanes, weight1, v128.load(row1 + at));
        lanes = addProduct(lanes, weight2, v128.load(row2 + at));
        v128.store(sum + at, addProduct(lanes, weight3, v128.load(row3 + at)));
      }
    }
    for (; arc < last; arc++) {
      const source = rowAt(dense, u32At(targets, arc), stride);
      const weight = weightAt(weights, arc);
      for (let at: usize = 0; at < bytes; at += 16) {
        v128.store(sum + at, addProduct(v128.load(sum + at), weight, v128.load(source + at)));
      }
    }
  }
}

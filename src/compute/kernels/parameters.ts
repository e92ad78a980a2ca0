// Between float32 matrices and the trainer's rows, which hold a centre and a context vector in 16 bits each.
import { fixedDot, fromFloats, toFloats, VALUE_BITS } from "./lib/fixed";
import { rowAt, setF32 } from "./lib/memory";
import { blend, copyRow } from "./lib/vector";

/** Turns each float32 row, in place, into a centre and `contextFactor` times that. `floats` is scratch for a row. */
export function intoParameters(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  stride: u32,
  contextFactor: f32,
  floats: usize,
): void {
  for (let node = start; node < end; node++) {
    const row = rowAt(matrix, node, stride);
    copyRow(floats, row, stride);
    blend(floats, contextFactor, row, 0, stride);
    fromFloats(row, stride, row);
    fromFloats(floats, stride, row + (stride << 1));
  }
}

/** Writes float32 rows of a × centre + b × context to `out`, or in place. `floats` is scratch for two. */
export function combineParameters(
  start: u32,
  end: u32,
  _thread: u32,
  parameters: usize,
  stride: u32,
  a: f32,
  b: f32,
  out: usize,
  floats: usize,
): void {
  for (let node = start; node < end; node++) {
    toFloats(rowAt(parameters, node, stride), 2 * stride, floats);
    blend(floats, a, rowAt(floats, 1, stride), b, stride);
    copyRow(rowAt(out, node, stride), floats, stride);
  }
}

/** Sets one half of each row, given by `half`, from a float32 matrix. */
export function setParameters(start: u32, end: u32, _thread: u32, half: usize, stride: u32, values: usize): void {
  for (let node = start; node < end; node++) fromFloats(rowAt(values, node, stride), stride, rowAt(half, node, stride));
}

/** Writes the length of the longest vector of each chunk of `grain` nodes. */
export function longestParameter(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  stride: u32,
  grain: u32,
  longest: usize,
): void {
  let square: f32 = 0;
  for (let row = rowAt(matrix, start, stride); row !== rowAt(matrix, end, stride); row += stride << 1) {
    square = max(square, abs(fixedDot(row, row, stride)));
  }
  setF32(longest, start / grain, sqrt(square) / <f32>(1 << VALUE_BITS));
}

import { rowAt, u32At } from "./lib/memory";
import { copyRow } from "./lib/vector";

/** Row i of `block` = row `chosen[i]` of `matrix`. */
export function gatherRows(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  stride: u32,
  chosen: usize,
  block: usize,
): void {
  for (let row = start; row < end; row++)
    copyRow(rowAt(block, row, stride), rowAt(matrix, u32At(chosen, row), stride), stride);
}

/** Row `chosen[i]` of `matrix` = row i of `block`. */
export function scatterRows(
  start: u32,
  end: u32,
  _thread: u32,
  matrix: usize,
  stride: u32,
  chosen: usize,
  block: usize,
): void {
  for (let row = start; row < end; row++)
    copyRow(rowAt(matrix, u32At(chosen, row), stride), rowAt(block, row, stride), stride);
}

// The classes of rows, as sparse rows of numbers.
import { countByKey } from "../../core/arrays.ts";

/** The classes of each row: row i belongs to `classes[offsets[i]]` up to `classes[offsets[i + 1]]`. */
export interface Membership {
  classCount: number;
  offsets: Uint32Array;
  classes: Uint32Array;
}

export function membershipOf(lists: ArrayLike<number>[], classCount: number): Membership {
  const offsets = new Uint32Array(lists.length + 1);
  for (let row = 0; row < lists.length; row++) offsets[row + 1] = offsets[row] + lists[row].length;
  const classes = new Uint32Array(offsets[lists.length]);
  for (let row = 0; row < lists.length; row++) classes.set(lists[row], offsets[row]);
  return { classCount, offsets, classes };
}

/** One class, which holds the rows where `truth` is 1. */
export function binaryMembership(truth: Uint8Array): Membership {
  const offsets = new Uint32Array(truth.length + 1);
  for (let row = 0; row < truth.length; row++) offsets[row + 1] = offsets[row] + truth[row];
  return { classCount: 1, offsets, classes: new Uint32Array(offsets[truth.length]) };
}

export function classesOf({ offsets, classes }: Membership, row: number): Uint32Array {
  return classes.subarray(offsets[row], offsets[row + 1]);
}

export function pickMembers({ classCount, offsets, classes }: Membership, rows: Uint32Array): Membership {
  const picked = new Uint32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) picked[i + 1] = picked[i] + offsets[rows[i] + 1] - offsets[rows[i]];
  const kept = new Uint32Array(picked[rows.length]);
  for (let i = 0; i < rows.length; i++) {
    for (let to = picked[i], from = offsets[rows[i]]; to < picked[i + 1]; to++) kept[to] = classes[from++];
  }
  return { classCount, offsets: picked, classes: kept };
}

export function classSizes({ classCount, classes }: Membership): Uint32Array {
  return countByKey(classes, classCount);
}

/** Whether some row has several classes, given that every row has one. */
export function isMultiLabel({ offsets, classes }: Membership): boolean {
  return classes.length >= offsets.length;
}

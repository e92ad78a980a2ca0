import { NodevecError, quote } from "../../base/errors.ts";

/** The index of the first NaN or infinity, or -1. */
export function firstNonFinite(values: Float32Array): number {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let index = 0; index < bits.length; index++) if ((bits[index] & 0x7f800000) === 0x7f800000) return index;
  return -1;
}

/** Refuses to write rows that no reader would take back. */
export function checkFinite(rows: Float32Array, dimensions: number, idOf: (row: number) => string): void {
  const bad = firstNonFinite(rows);
  if (bad < 0) return;
  const id = quote(idOf(Math.floor(bad / dimensions)));
  throw new NodevecError(`The vector of ${id} holds ${rows[bad]}. Only finite numbers can be written.`);
}

// A scene as JSON that is safe inside a script element. Arrays are written in base 64, with the fewest digits that
// hold their largest value: a third of the size of decimal, and quick enough to need no compression.
import type { Scene } from "./scene.ts";

interface Packed {
  digits: string;
  width: number;
  /** For floats: value = low + step × the number written. */
  grid?: [low: number, step: number];
}

const ALPHABET = new TextEncoder().encode("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
const FLOAT_STEPS = 2 ** 24 - 1;

function packIntegers(values: Uint32Array): Packed {
  let bits = 1;
  for (let i = 0; i < values.length; i++) bits |= values[i];
  const width = Math.ceil((32 - Math.clz32(bits)) / 6);
  const digits = new Uint8Array(values.length * width);
  for (let i = 0, at = 0; i < values.length; i++) {
    for (let shift = 0; shift < 6 * width; shift += 6) digits[at++] = ALPHABET[(values[i] >>> shift) & 63];
  }
  return { digits: new TextDecoder().decode(digits), width };
}

function packFloats(values: Float32Array): Packed {
  const low = values.reduce((a, b) => Math.min(a, b));
  const step = (values.reduce((a, b) => Math.max(a, b)) - low) / FLOAT_STEPS || 1;
  const steps = new Uint32Array(values.length).map((_, i) => Math.round((values[i] - low) / step));
  return { ...packIntegers(steps), grid: [low, step] };
}

function unpack({ digits, width, grid }: Packed): Uint32Array | Float32Array {
  const worth = new Uint8Array(128);
  for (const [value, code] of ALPHABET.entries()) worth[code] = value;
  const values = new Uint32Array(digits.length / width);
  for (let i = 0, at = 0; i < values.length; i++) {
    for (let shift = 0; shift < 6 * width; shift += 6) values[i] |= worth[digits.charCodeAt(at++)] << shift;
  }
  return grid ? new Float32Array(values).map((steps) => grid[0] + grid[1] * steps) : values;
}

export function packScene(scene: Scene): string {
  const pack = (_: string, value: unknown): unknown => {
    if (value instanceof Uint32Array) return packIntegers(value);
    return value instanceof Float32Array ? packFloats(value) : value;
  };
  return JSON.stringify(scene, pack).replaceAll("<", "\\u003c");
}

export function unpackScene(json: string): Scene {
  return JSON.parse(json, (_, value) => (value?.digits === undefined ? value : unpack(value)));
}

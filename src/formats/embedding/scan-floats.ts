// Decimal numbers read straight from bytes.

const [ZERO, MINUS, PLUS, SPACE] = [0x30, 0x2d, 0x2b, 0x20];
export const POINT = 0x2e;
const POWERS = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));

/** Reads runs of numbers between separators. Blanks around a number are passed over. */
export class FloatScanner {
  /** Where the last scan stopped: after its last number and the blanks and separator that follow it. */
  at = 0;
  private bytes?: Uint8Array;
  private words: DataView = new DataView(new ArrayBuffer(0));

  /** `point` is the decimal mark that is accepted beside the full stop. */
  constructor(
    private readonly separator: number,
    private readonly point: number = POINT,
  ) {}

  /**
   * Fills `out` from the numbers between `start` and `end`, and returns how many it read. It stops at the first
   * field that is not a number or is too large for float32.
   *
   * Up to 15 digits, the result is the one that float64 readers get: one division of two exact numbers.
   */
  scan(bytes: Uint8Array, start: number, end: number, out: Float32Array): number {
    if (bytes !== this.bytes) [this.bytes, this.words] = [bytes, new DataView(bytes.buffer, bytes.byteOffset)];
    const { words, separator, point } = this;
    let at = start;
    let count = 0;
    while (at < end && bytes[at] === SPACE) at++;
    this.at = at;
    while (at < end && count < out.length) {
      // Signs are random, so they are multiplied in rather than branched on.
      const negative = +(bytes[at] === MINUS);
      at += negative | +(bytes[at] === PLUS);
      const first = at;
      let digits = 0;
      let places = 0;
      for (; at < end && (bytes[at] ^ ZERO) < 10; at++) digits = digits * 10 + (bytes[at] ^ ZERO);
      let seen = at - first;
      if (at < end && (bytes[at] === POINT || bytes[at] === point)) {
        const fraction = ++at;
        for (; at + 4 <= end; at += 4) {
          const four = words.getInt32(at, true) ^ 0x30303030;
          if ((((four + 0x76767676) | 0 | four) & 0x80808080) !== 0) break;
          const pairs = (Math.imul(four, 10) + (four >>> 8)) & 0x00ff00ff;
          digits = digits * 10000 + ((pairs & 0xff) * 100 + (pairs >>> 16));
        }
        for (; at < end && (bytes[at] ^ ZERO) < 10; at++) digits = digits * 10 + (bytes[at] ^ ZERO);
        places = at - fraction;
        seen += places;
      }
      if (at < end && (bytes[at] | 0x20) === 0x65) {
        const sign = bytes[++at] === MINUS ? -1 : 1;
        if (sign < 0 || bytes[at] === PLUS) at++;
        if (at >= end || (bytes[at] ^ ZERO) > 9) break;
        let power = 0;
        for (; at < end && (bytes[at] ^ ZERO) < 10; at++) power = Math.min(power * 10 + (bytes[at] ^ ZERO), 1000);
        places -= sign * power;
      }
      const size = places < 0 ? digits * POWERS[Math.min(-places, 308)] : digits / POWERS[Math.min(places, 308)];
      if (seen === 0 || !(Math.fround(size) < Infinity)) break;
      if (separator !== SPACE) while (at < end && bytes[at] === SPACE) at++;
      if (at < end && bytes[at++] !== separator) break;
      while (at < end && bytes[at] === SPACE) at++;
      out[count++] = size * (1 - 2 * negative);
      this.at = at;
    }
    return count;
  }
}

/** Whether `text` is spelled as a number, though perhaps not a finite one. */
export function looksNumeric(text: string): boolean {
  return /^\s*[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|nan|inf(inity)?)\s*$/i.test(text);
}

/** Whether `text` is a number with a fraction or an exponent: a value, far more likely than an id. */
export function looksFractional(text: string): boolean {
  return /^\s*[+-]?(\d*[.,]\d+(e[+-]?\d+)?|\d+e[+-]\d+)\s*$/i.test(text);
}

/** The float32 that `text` spells, with either decimal mark, or NaN. */
export function parseFloat32(text: string): number {
  return looksNumeric(text) ? Math.fround(Number(text.replace(",", "."))) : NaN;
}

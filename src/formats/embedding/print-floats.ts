// Float32 values as the shortest decimals that read back exactly, written straight into bytes.
//
// Scale a value by the first power of ten that makes the gap between floats exceed 1, and round: that always reads
// back. With one digit fewer, at most one decimal lies close enough, so every shorter spelling is that one without its
// trailing zeros. Float64 has 29 bits to spare, so this needs no long arithmetic.

/** A sign, "0.", 12 places and a separator. Digits go out four at a time, which stays within this too. */
export const MOST_BYTES_PER_FLOAT = 20;

const PLACES = 12;
/** Keeps clear of the point half-way between two floats, where readers that go through float64 round twice. */
const MARGIN = 0.999999;
const POWERS = Float64Array.from({ length: PLACES + 1 }, (_, power) => Number(`1e${power}`));

/** By binary exponent: the decimal places that always suffice, 10 to that power, and the error that is allowed. */
const placesOf = new Int32Array(255);
const scaleOf = new Float64Array(255);
const slackOf = new Float64Array(255);
for (let exponent = 1; exponent < 255; exponent++) {
  placesOf[exponent] = Math.floor((150 - exponent) * Math.log10(2)) + 1;
  scaleOf[exponent] = 10 ** placesOf[exponent];
  slackOf[exponent] = 2 ** (exponent - 151) * scaleOf[exponent] * MARGIN;
}

/** The two characters of each number below 100. */
const PAIRS = Int32Array.from({ length: 100 }, (_, pair) => 0x3030 + Math.floor(pair / 10) + ((pair % 10) << 8));

function fourDigits(number: number): number {
  const high = (number * 5243) >> 19;
  return PAIRS[high] | (PAIRS[number - high * 100] << 16);
}

/** Writes `digits` ÷ 10^`places`, which is below 10, and drops the zeros at its end. */
function printSmall(out: DataView, at: number, digits: number, places: number): number {
  const padded = digits * POWERS[PLACES - places];
  const high = (padded / 1e8) | 0;
  const low = (padded - high * 1e8) | 0;
  const whole = (high / 10000) | 0;
  const middle = (low / 10000) | 0;
  out.setUint16(at, 0x2e30 + whole, true);
  out.setInt32(at + 2, fourDigits(high - whole * 10000), true);
  out.setInt32(at + 6, fourDigits(middle), true);
  out.setInt32(at + 10, fourDigits(low - middle * 10000), true);
  let end = at + 2 + places;
  while (out.getUint8(end - 1) === 0x30 && end > at + 3) end--;
  return end;
}

/** Writes `digits` ÷ 10^`places` of any size: in full up to 9999, and with an exponent otherwise. */
function printAny(out: DataView, at: number, digits: number, places: number): number {
  let lead = 1;
  while (digits >= POWERS[lead + 1]) lead++;
  const end = printSmall(out, at, digits, lead);
  const power = lead - places;
  if (digits === 0 || power === 0) return end;
  if (power > 0 && power < 4) {
    for (let place = 1; place <= power; place++) out.setUint8(at + place, out.getUint8(at + place + 1));
    out.setUint8(at + power + 1, 0x2e);
    return Math.max(end, at + power + 3);
  }
  out.setInt32(end, (power < 0 ? 0x2d65 : 0x2b65) | (PAIRS[Math.abs(power)] << 16), true);
  return end + 4;
}

/** Writes finite `values[start..end]`, each followed by `separator`, and returns where it stopped. `bits` views them. */
export function printFloats(
  out: DataView,
  from: number,
  values: Float32Array,
  bits: Int32Array,
  start: number,
  end: number,
  separator: number,
): number {
  let at = from;
  // Signs and digit counts are random, so they are added in rather than branched on.
  for (let index = start; index < end; index++) {
    const word = bits[index];
    out.setUint8(at, 0x2d);
    at += word >>> 31;
    // Less one, so that a power of two takes the narrower gap below it.
    const exponent = Math.max(((word & 0x7fffffff) - 1) >> 23, 1);
    const scaled = Math.abs(values[index]) * scaleOf[exponent];
    const full = (scaled + 0.5) | 0;
    const short = (scaled * 0.1 + 0.5) | 0;
    const saved = +(Math.abs(scaled - short * 10) < slackOf[exponent]);
    const digits = full + saved * (short - full);
    const places = placesOf[exponent] - saved;
    const isPlain = places > 0 && places <= PLACES && digits < 10 * POWERS[places];
    at = isPlain ? printSmall(out, at, digits, places) : printAny(out, at, digits, places);
    out.setUint8(at++, separator);
  }
  return at;
}

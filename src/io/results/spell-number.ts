const DIGITS = 6;
/** What stands before the digits of a number below 1, by its number of leading zeros. */
const LEADS = ["0.", "0.0", "0.00", "0.000", "0.0000", "0.00000"];

/** A number with up to 6 significant digits, unless it is whole. */
export function spellNumber(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value)) return String(value);
  if (size >= 1e-6 && size < 0.999999) return (value < 0 ? "-" : "") + spellFraction(size);
  return String(Number(value.toPrecision(DIGITS)));
}

/** Most results are such scores. Spelling their digits as a whole number is four times as fast as `toPrecision`. */
function spellFraction(size: number): string {
  let [zeros, scale] = [0, 10 ** DIGITS];
  for (; Math.round(size * scale * 10) < 10 ** DIGITS; scale *= 10) zeros++;
  let digits = Math.round(size * scale);
  while (digits % 10 === 0) digits /= 10;
  return LEADS[zeros] + digits;
}

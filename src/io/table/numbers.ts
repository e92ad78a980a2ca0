import type { Row } from "./scanner.ts";

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** 1,200 is twelve hundred in one country and 1.2 in the next. */
const GROUPED = /^[1-9]\d{0,2},\d{3}$/;
/** Thousands marked in a way that leaves no doubt: by spaces, more than once, or beside a decimal mark. */
const THOUSANDS = /^[1-9]\d{0,2}(?:([,.' \u00a0\u202f])\d{3})(?:\1\d{3})*(?:(?!\1)[.,](\d+))?$/;
const [COMMA, POINT] = [44, 46];

/** Whether a cell is a number, with a decimal point or a decimal comma. */
export function isNumeric(text: string): boolean {
  return DECIMAL.test(text);
}

/** What R, Python, databases and BioGRID write for a value that is absent. */
const ABSENT = ["NA", "<NA>", "NULL", "null", "None", "\\N", "-"];
/** The same, and what a failed calculation or a person leaves in its place. */
export const MISSING_WORDS = [...ABSENT, "NaN", "nan", "NaT", "#N/A", "N/A", "n/a"];

export function isAbsent(text: string): boolean {
  return ABSENT.includes(text);
}

export function isWrittenAsMissing(text: string): boolean {
  return MISSING_WORDS.includes(text);
}

/** Anything that may stand where a number was meant to. */
export function isMissingNumber(text: string): boolean {
  return isAbsent(text) || /^(n\/?a|[+-]?nan|null|none|[+-]?inf(inity)?|[-?]|#.*)$/i.test(text);
}

/** A decimal number, or NaN. Unlike `Number`, it takes no hexadecimal and no empty text. */
export function toNumber(text: string): number {
  return DECIMAL.test(text) ? Number(text) : NaN;
}

/** A whole number as pandas and R may write it. */
export const AS_FLOAT = /^-?\d+\.0+$|^-?\d(\.\d+)?e\+\d+$/i;

/** A whole number in plain digits, however it was written. Any other id stays as it is. */
export function plainSpelling(id: string): string {
  if (!AS_FLOAT.test(id)) return id;
  if (!/e/i.test(id)) return id.slice(0, id.indexOf("."));
  return Number.isSafeInteger(Number(id)) ? String(Number(id)) : id;
}

/** The value of a run of digits, or NaN. */
export function digitsAt(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 48;
    if (digit < 0 || digit > 9) return NaN;
    value = 10 * value + digit;
  }
  return value;
}

/** A cell of nothing but digits, or NaN. */
export function wholeNumberIn({ bytes, starts, ends }: Row, cell: number): number {
  return digitsAt(bytes, starts[cell], ends[cell]);
}

/** Reads the numbers of one column. Its first values tell whether its decimal mark is a comma. */
export class NumberParser {
  private readonly mark: number;

  constructor(sample: string[] = []) {
    const isDecimalComma = (text: string): boolean => text.includes(",") && isNumeric(text) && !GROUPED.test(text);
    this.mark = sample.some(isDecimalComma) ? COMMA : POINT;
  }

  /** The number in a cell, or NaN. */
  read(row: Row, cell: number): number {
    const { bytes } = row;
    const [start, end] = [row.starts[cell], row.ends[cell]];
    let digits = 0;
    let scale = 0;
    for (let at = start; at < end; at++) {
      const digit = bytes[at] - 48;
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
        scale *= 10;
      } else if (bytes[at] === this.mark && scale === 0 && end - start > 1) scale = 1;
      else return this.parse(row, row.text(cell));
    }
    return end - start > 40 ? this.parse(row, row.text(cell)) : digits / (scale || 1);
  }

  private parse(row: Row, text: string): number {
    const asPoint = text.replace(",", ".");
    if (this.mark === COMMA ? GROUPED.test(text.replace(".", ",")) && text.includes(".") : GROUPED.test(text)) {
      throw row.fault(`"${text}" may be ${text.replace(/[.,]/, "")} or ${Number(asPoint)}. Write it as one of them.`);
    }
    const [, mark, fraction = ""] = (!DECIMAL.test(text) && THOUSANDS.exec(text)) || [];
    return mark ? Number(text.replace(/\D/g, "")) / 10 ** fraction.length : toNumber(asPoint);
  }
}

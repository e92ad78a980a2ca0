// Ids that an export has changed: 7.0 beside 7, 1e+05 beside 100000, East.Asia beside East Asia, and NA for no node.
import type { Cure, NodevecError } from "../../../core/errors.ts";
import type { IdTable } from "../../../core/graph/ids.ts";
import { quote } from "../../../core/words.ts";
import { AS_FLOAT, MISSING_WORDS, plainSpelling } from "../../table/numbers.ts";
import { styleOf } from "../../table/profile.ts";
import type { Reading } from "../reading.ts";

export const AS_MISSING: Cure = { options: { missingIds: true }, effect: "keep the other end, with no edge" };
const AS_WRITTEN: Cure = { options: { mergeSpellings: false }, effect: "keep the ids as they are written" };
/** Excel shows, and so saves, six digits of a number that has twelve or more. */
const ROUNDED = /^\d\.\d{3,5}E\+[1-9]\d$/;
const [SPACE, PLUS, POINT, NINE, NO_BREAK] = [32, 43, 46, 57, 160];
/** The scheme of a graph's ids shows within this many. */
const FIRST_IDS = 1000;

/** Text that was copied from a web page has no-break spaces. */
function withPlainSpaces(id: string): string {
  return id.replaceAll("\u00a0", " ").trim() || id;
}

/** Gives one spelling to each id of a table: plain digits to a number, and to a name the first that it had. */
export class Spellings {
  private readonly names = new Map<string, string>();

  of(id: string): string {
    if (!/[ .+\u00a0]/.test(id) || AS_FLOAT.test(id)) return plainSpelling(id);
    const spaced = withPlainSpaces(id);
    const key = spaced.replaceAll(" ", ".");
    if (!this.names.has(key)) this.names.set(key, spaced);
    return this.names.get(key) ?? id;
  }
}

function twoSpellings(reading: Reading, first: string, second: string): NodevecError {
  return reading.fault(0, `the ids ${quote(first)} and ${quote(second)} may be one node, written in two ways.`, [
    { options: { mergeSpellings: true }, effect: "merge such ids" },
    AS_WRITTEN,
  ]);
}

/** R puts dots for the spaces in the names of columns, and they stay when a matrix is melted. */
function checkDots(reading: Reading, ids: IdTable): void {
  if (!ids.includesByte(POINT) || !ids.includesByte(SPACE)) return;
  for (let node = 0; node < Math.min(ids.size, FIRST_IDS); node++) {
    const [id, dotted] = [ids.at(node), ids.at(node).replaceAll(" ", ".")];
    if (dotted !== id && ids.indexOf(dotted) >= 0) throw twoSpellings(reading, id, dotted);
  }
}

function checkSpaces(reading: Reading, ids: IdTable): void {
  if (!ids.includesByte(NO_BREAK)) return;
  for (let node = 0; node < ids.size; node++) {
    if (!ids.bytesAt(node).includes(NO_BREAK)) continue;
    const [id, plain] = [ids.at(node), withPlainSpaces(ids.at(node))];
    if (plain !== id && ids.indexOf(plain) >= 0) throw twoSpellings(reading, plain, id.replaceAll("\u00a0", "&nbsp;"));
  }
}

function checkFloats(reading: Reading, ids: IdTable): void {
  if (!ids.includesByte(POINT) && !ids.includesByte(PLUS)) return;
  let twice: string | undefined;
  for (let node = 0; node < ids.size; node++) {
    const bytes = ids.bytesAt(node);
    if (bytes[0] > NINE || !(bytes.includes(POINT) || bytes.includes(PLUS))) continue;
    const id = ids.at(node);
    if (ROUNDED.test(id)) {
      const reason = `the id ${quote(id)} seems to be a long number that a spreadsheet has rounded. Export the ids as text.`;
      throw reading.fault(0, reason, [AS_WRITTEN]);
    }
    // Beside 1.1 or 1.2.3, as sections are numbered, 1.0 is an id of its own.
    if (/^\d[\d.]*$/.test(id) && !AS_FLOAT.test(id)) return;
    if (plainSpelling(id) !== id && ids.indexOf(plainSpelling(id)) >= 0) twice ??= id;
  }
  if (twice !== undefined) throw twoSpellings(reading, plainSpelling(twice), twice);
}

/** Among the codes of countries, NA is Namibia. */
function isOneOfManyCodes(word: string, ids: IdTable): boolean {
  const others = Array.from({ length: Math.min(ids.size, FIRST_IDS) }, (_, node) => ids.at(node));
  const alike = others.filter((id) => styleOf(id) === styleOf(word) && id.length <= Math.max(word.length, 3));
  return alike.length >= 10 && alike.length > 0.9 * others.length;
}

export function checkIdSpellings(reading: Reading): void {
  const { builder, settings } = reading;
  for (const ids of new Set([builder.ids, builder.targetIds])) {
    if (settings.mergeSpellings === undefined)
      for (const check of [checkFloats, checkDots, checkSpaces]) check(reading, ids);
    const word = MISSING_WORDS.find((own) => ids.indexOf(own) >= 0 && !isOneOfManyCodes(own, ids));
    if (word === undefined || settings.missingIds !== undefined) continue;
    const asId = { options: { missingIds: false }, effect: "take it as a node" };
    throw reading.fault(0, `the id ${quote(word)} may stand for a missing value.`, [AS_MISSING, asId]);
  }
}

// JSON as other programs write it.
import { quote } from "../core/words.ts";
import { faultAt } from "./text.ts";

/** What JSON.parse would round or refuse: long whole numbers, which may be ids, and Python's NaN and Infinity. */
const FRAGILE = /\d{16}|NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN|-?\d[\d.eE+-]*/g;

function keptAsText(token: string): string {
  return /^-?(\d{16,}|NaN|Infinity)$/.test(token) ? `"${token}"` : token;
}

/** Long whole numbers come back as text, with every digit. */
export function parseJson(text: string, name: string, line: number): unknown {
  try {
    return JSON.parse(FRAGILE.test(text) ? text.replace(TOKEN, keptAsText) : text);
  } catch (error) {
    const cause = (error as Error).message.replace(/(, [."]| in JSON| at position).*/s, "");
    throw faultAt(name, line, `the JSON is malformed: ${quote(cause).slice(1, -1)}. Fix it, or export it again.`);
  }
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

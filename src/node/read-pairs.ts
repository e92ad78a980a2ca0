import { type ParsePairsOptions, parsePairs } from "../io/pairs.ts";
import { inputOf, rawBytes } from "./input.ts";

/** The pairs of ids in a table, in its order and with its repeats. */
export function readPairs(path: string, options: Omit<ParsePairsOptions, "name"> = {}): Promise<[string, string][]> {
  return parsePairs(rawBytes(path, options.signal), { ...options, ...inputOf(path) });
}

// How a column of labels is known by its name. Reading labels takes such a column, and encoding features leaves it out.
import { splitName } from "./words.ts";

export const GROUP_NAMES =
  /\b(class(es)?|categor(y|ies)|groups?|communit(y|ies)|clusters?|club|faction|topics?|subjects?|tags?|genres?)\b/;

/** Patterns for the words of a name, the best first. */
export const LABEL_NAMES = [/\blabels?\b/, GROUP_NAMES, /\b(type|kind|value|target|gnd)$/];

/** How well a column's name says that it holds labels: 0 is best, and -1 is not at all. */
export function labelRank(name: string): number {
  return LABEL_NAMES.findIndex((pattern) => pattern.test(splitName(name).join(" ")));
}

/** Those of `candidates` whose rank is best. A rank of -1 fits no pattern. */
export function bestRanked<Own>(candidates: Own[], rankOf: (candidate: Own) => number): Own[] {
  const ranks = candidates.map(rankOf);
  const best = ranks.reduce((low, rank) => (rank >= 0 && rank < low ? rank : low), Infinity);
  return candidates.filter((_, at) => ranks[at] === best);
}

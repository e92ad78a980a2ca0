// What the names in a header mean.

import { splitName } from "../../core/words.ts";
import { isNumeric } from "./numbers.ts";

function set(words: string): Set<string> {
  return new Set(words.split(" "));
}

/** Pairs of words that mark the two ends of an edge, the plainest first. */
const ROLES = [
  "source target, src dst, src tgt, src trg, src dest, source destination, source dest, from to",
  "1 2, a b, 0 1, u v, i j, x y",
  "origin destination, origin dest, orig dest, head tail, subject object, sender receiver, sender recipient, caller callee, " +
    "follower followee, follower followed, follower following, citing cited, parent child, ego alter, bait prey, " +
    "regulator target, tf target, user friend, left right, first second, start end, row col, row column, " +
    "winner loser, buyer seller, predator prey, mentor mentee, payer payee, exporter importer, home away, " +
    "pickup dropoff, pu do, init term, " +
    "quelle ziel, von nach, source cible, origen destino, origem destino, absender empfänger",
].map((pairs) => pairs.split(", ").map((pair) => pair.split(" ")));

/** Words that say no more than "this column names a node". */
const PLAIN = set("id ids idx index key name node nodes vertex label code no uid uuid suid symbol");
/** Kinds of node, of which a table may link two. */
const KINDS = set(
  "user item movie product customer author paper book song track artist actor film gene protein drug disease " +
    "compound person company account page document doc word term tag group member student course business article " +
    "airport station city country entity interactor character address employee project venue column col field var " +
    "visitor order session listing recipe game video post location",
);
/** Words for a node that is of the same kind as its partner. */
const PEERS = set("friend neighbor neighbour contact manager partner peer other related similar follows mention");
/** Words that suggest a header, but do not say where an edge starts. */
const PARTIES = set(
  "who whom teacher pupil boss owner player team hero villain foe enemy ally rival doctor patient donor supplier " +
    "vendor client host guest employer leader lender borrower speaker listener husband wife father mother spouse",
);

/** What Neo4j and RecBole add to a name, as in weight:float and user_id:token. */
const TYPE = /(?<=.):(int|long|float|double|short|byte|boolean|string|date(time)?|token)(_seq)?$/i;

/** "FromNodeId" and "from_node_id" are both from, node, id. A unit in brackets and a type are dropped. */
export function wordsOf(name: string): string[] {
  const singular = (word: string): string =>
    word.endsWith("s") && isKind(word.slice(0, -1)) ? word.slice(0, -1) : word;
  const words = splitName(name.replace(TYPE, "")).map(singular);
  // Letter case is no help in USERID and fromnodeid.
  const parts = (word: string): string[] => /^(.{2,}?)(node)?(id)?$/.exec(word)?.slice(1).filter(Boolean) ?? [word];
  return words.flatMap((word) => (PLAIN.has(word) || !isKnown(parts(word)[0]) ? [word] : parts(word)));
}

function isKnown(word: string): boolean {
  return isNoun(word) || PEERS.has(word) || ROLES.some((pairs) => pairs.some((pair) => pair.includes(word)));
}

function isKind(word: string): boolean {
  return KINDS.has(word) || PEERS.has(word);
}

function isNoun(word: string): boolean {
  return PLAIN.has(word) || KINDS.has(word);
}

/** The words of a name without the plain ones: "user" for user_id. */
export function stemOf(name: string): string {
  return wordsOf(name)
    .filter((word) => !PLAIN.has(word))
    .join("_");
}

/** Whether every word is one that headers use. A letter or a number alone says nothing. */
export function isColumnName(name: string): boolean {
  const words = wordsOf(name);
  return words.some((word) => word.length > 1) && words.every((word) => isKnown(word) || PARTIES.has(word));
}

/** The row numbers that a data frame writes, perhaps saved for a second time. */
export function namesAnIndex(name: string): boolean {
  return /^(|unnamed: 0)$/i.test(name);
}

export function namesAnId(name: string): boolean {
  return PLAIN.has(wordsOf(name).at(-1) ?? "") && !/label$/i.test(name);
}

/** Also bikeid and the like. Only for a row that is known to be the header, since David would pass too. */
export function mayNameAnId(name: string): boolean {
  return namesAnId(name) || /\p{L}{3}(?<!pa|b|val|qu|lip|ac)id$/iu.test(name);
}

export function namesANode(name: string): boolean {
  return namesAnId(name) || KINDS.has(stemOf(name));
}

/** Two columns whose names may be those of the ends of an edge. */
export interface NamePair {
  source: number;
  target: number;
  /** From 0, for names such as source and target that are hardly ever ids, to `QUALIFIED`. */
  rank: number;
  /** Nothing but words such as "id" stands beside the two that tell the ends apart. */
  isBare: boolean;
}

/** The rank of two kinds of node, such as user and item. */
export const TWO_KINDS = ROLES.length;
/** The rank of names such as src_ip and dst_ip, which are the ends only if their values are ids. */
export const QUALIFIED = ROLES.length + 1;
/** Real headers name their ends within this many columns. */
export const NAMED_COLUMNS = 100;

function pairsWith(words: string[][], [first, second]: string[], tier: number): NamePair[] {
  const stems = (role: string): [column: number, rest: string[]][] =>
    words.flatMap((list, column) => (list.includes(role) ? [[column, list.filter((word) => word !== role)]] : []));
  const stem = (list: string[]): string => list.filter((word) => !PLAIN.has(word)).join();
  const seconds = stems(second);
  return stems(first).flatMap(([source, rest]) => {
    const partners = seconds.filter(([column, other]) => column !== source && stem(other) === stem(rest));
    const partner = partners.find(([, other]) => `${other}` === `${rest}`) ?? partners[0];
    // A number or a letter needs a noun beside it, and start_date is not where an edge starts.
    const fits = tier === 1 ? rest.some(isNoun) || rest.join() === "v" : rest.every(isNoun);
    if (!partner || (!fits && tier === 1)) return [];
    return [{ source, target: partner[0], rank: fits ? tier : QUALIFIED, isBare: stem(rest) === "" }];
  });
}

/** Whether two names differ only in a last 1 and 2, or A and B, as hero1 and hero2 do. */
export function areNumberedPair(first: string, second: string): boolean {
  const [one, two] = [first, second].map((name) => /^(\p{L}{3}\D*?)([12]|(?<!\p{Lu})[AB])$/u.exec(name));
  return one !== null && two !== null && one[1] === two[1] && /^(12|AB)$/.test(one[2] + two[2]);
}

/** Every pair of columns that the names suggest as ends, the plainest first. */
export function namePairs(header: string[]): NamePair[] {
  const names = header.slice(0, NAMED_COLUMNS);
  const words = names.map(wordsOf);
  const pairs = ROLES.flatMap((roles, tier) => roles.flatMap((pair) => pairsWith(words, pair, tier)));
  const isEnd = (name: string): boolean =>
    (namesANode(name) && stemOf(name) !== "") || PEERS.has(stemOf(name)) || /^(node|vertex)$/i.test(name);
  const ends = names.flatMap((name, column) => (isEnd(name) ? [column] : []));
  if (ends.length === 2) pairs.push({ source: ends[0], target: ends[1], rank: TWO_KINDS, isBare: false });
  const length = ({ source, isBare }: NamePair): number => (isBare ? words[source].length : NAMED_COLUMNS);
  return pairs.sort((a, b) => a.rank - b.rank || length(a) - length(b));
}

/** Whether another column has the same name but for the end that it describes, as source_lat has in target_lat. */
export function describesAnEnd(column: number, header: string[]): boolean {
  const others = new Set(header.slice(0, NAMED_COLUMNS).map((name) => `${wordsOf(name)}`));
  const words = wordsOf(header[column]);
  const swapped = (own: string, other: string): string => `${words.map((word) => (word === own ? other : word))}`;
  const isTwinned = ([own, other]: string[]): boolean => words.includes(own) && others.has(swapped(own, other));
  return words.length > 1 && ROLES.flat().some((pair) => isTwinned(pair) || isTwinned(pair.toReversed()));
}

/** The two kinds of node that names such as user_id and item_id stand for. */
export function kindsOf(source: string, target: string): [string, string] | undefined {
  const kinds: [string, string] = [stemOf(source), stemOf(target)];
  const words = [wordsOf(source), wordsOf(target)];
  const hasRoles = ROLES.some((pairs) => pairs.some(([a, b]) => words[0].includes(a) && words[1].includes(b)));
  const isSwapped = ROLES.some((pairs) => pairs.some(([a, b]) => words[0].includes(b) && words[1].includes(a)));
  // user_id and followed_user_id are one kind.
  const overlap = words[0].some((word) => !PLAIN.has(word) && words[1].includes(word));
  const arePeers = hasRoles || isSwapped || overlap || words.flat().some((word) => PEERS.has(word));
  return arePeers || kinds.includes("") ? undefined : kinds;
}

const WEIGHTS = [
  /^(edge )?(weights?|wt|w|gewicht|poids|peso|вес|权重)$/,
  /^value$/,
  /^score$/,
  /^combined score$/,
  / (weight|score)$/,
  /^(n|num|cnt|qty|quantity|amount|plays|strength|intensity|similarity|flow|stars)$|(^| )(counts?|freq|frequency|ratings?)$/,
];
/** The rank of names such as count and rating. They are the weight only where no other column could be. */
export const MEASURE_RANK = WEIGHTS.length - 1;

export function plainName(name: string): string {
  return wordsOf(name).join(" ");
}

/** How well a name fits a weight: 0 is best, and -1 is not at all. */
export function weightRank(name: string): number {
  const words = plainName(name);
  return /^(source|target|src|dst|node) /.test(words) ? -1 : WEIGHTS.findIndex((pattern) => pattern.test(words));
}

export function namesATime(name: string): boolean {
  return /(^| )(time ?stamp|(date|unix)? ?time|date|datum|ts|epoch|year|when|since|time ?step|created|creation)( (s|ms|utc))?$| (at|on)$/.test(
    plainName(name),
  );
}

/** A name that stands for a time only beside the ends of an edge, and perhaps for a mere part of one. */
export function namesAStep(name: string): boolean {
  return /^(t|step|snapshot|period|day|week|month|hour|minute)$/.test(plainName(name));
}

/** A "travel time" is a length of time, unless its values say otherwise. */
export function namesADuration(name: string): boolean {
  return /(?<!^(date|unix|start|event|created?|creation|post|review)) time( (s|ms))?$/.test(plainName(name));
}

/** Among several times of an edge, the lowest is most likely when it arose. */
export function timeRank(name: string): number {
  const words = plainName(name);
  if (
    /\b(end|until|to|stop|expir\w+|deleted|closed|due|birth|born|dob|release|joined|signup|day|week|month)\b/.test(
      words,
    )
  )
    return 3;
  if (/\b(year|updated|modified)\b/.test(words)) return 2;
  return /^(time ?stamp|(date|unix)? ?time|date|ts)$|\b(created?|creation|start|pickup)\b/.test(words) ? 0 : 1;
}

/** Whether a row holds one of the names by which the user chose columns, and so is the header. */
export function holdsChosenName(cells: string[], chosen: (string | false | undefined)[]): boolean {
  return chosen.some((name) => name && !isNumeric(name) && findColumn(cells, name) >= 0);
}

/** The column that the user means by a name, in any letter case, or by a number from 1. Otherwise -1. */
export function findColumn(names: string[], wanted: string): number {
  const exact = names.indexOf(wanted);
  const column = exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase());
  return column < 0 && /^[1-9]\d{0,5}$/.test(wanted) ? Number(wanted) - 1 : column;
}

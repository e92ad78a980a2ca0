// Which separator divides the columns of a table.
import { NodevecError } from "../../core/errors.ts";
import { named } from "../../core/option-names.ts";
import { quote } from "../../core/words.ts";
import { isNumeric } from "./numbers.ts";
import { shapeOf } from "./profile.ts";
import { BLANKS } from "./scanner.ts";

/** A table's first rows, were it split at `separator`. */
interface Split {
  separator: string;
  rows: string[][];
  /** The share of the rows that it splits. */
  share: number;
}

export interface DelimiterEvidence {
  rowsAt(separator: string): string[][];
  isHeader(cells: string[]): boolean;
  isId?(text: string): boolean;
  idColumns: number;
  /** The error for a table that the evidence does not settle, with the separators that would. */
  fault(reason: string, separators: string[]): NodevecError;
}

/** As a delimiter: none, so that each line is one cell. */
const NO_DELIMITER = "\n";
/** A semicolon comes before a comma, since a file with semicolons may have decimal commas. */
const SHORT = ["\t", ";", ",", "|"];
const LONG = [":::", "::", "|||", "||", "<->", "-->", "->", "=>", "--", "→", " - "];
const NAMED = new Map(Object.entries({ tab: "\t", "\\t": "\t", space: BLANKS, comma: ",", semicolon: ";" }));
/** The first cells of a row say enough, and a row may have millions. */
const SCORED_CELLS = 16;

/** The separator that the user means. `option` is where they gave it. */
export function parseDelimiter(given: string, option: string = "delimiter"): string {
  const delimiter = NAMED.get(given.toLowerCase()) ?? given;
  if (/^[^"\r\n]{1,16}$/.test(delimiter)) return delimiter;
  const expected = `1 to 16 characters other than a quote, or "tab" or "space"`;
  throw new NodevecError(`${named(option)} must be ${expected}, not ${quote(given)}.`);
}

export function nameOfDelimiter(delimiter: string): string {
  return [...NAMED].find(([, own]) => own === delimiter)?.[0] ?? delimiter;
}

/** Between two separators that split as many rows: the right one frees numbers, and breaks no quoted cell. */
function neatness({ rows }: Split): number {
  const cells = rows.flatMap((row) => row.slice(0, SCORED_CELLS));
  return cells.filter(isNumeric).length - cells.filter((cell) => /^["[][^"\]]*$/.test(cell)).length;
}

/** `a b 1,5` and `a b {'x': 1, 'y': 2}`: the separator stands only in values, after the ids that blanks divide. */
function onlyAfterIds({ rows }: Split, separator: string, idColumns: number): boolean {
  const isValue = (cell: string): boolean => isNumeric(cell) || /^[{#]/.test(cell);
  return rows.every((cells, at) => {
    const holder = cells.findIndex((cell) => cell.includes(separator));
    const rest = cells[2] ?? "0";
    return holder < 0 ? at === 0 || isValue(rest) : holder >= idColumns && cells.length > 2 && isValue(rest);
  });
}

/** `a|1 b|2`: every row is also two ids that hold the separator. */
function insideIds({ rows }: Split, separator: string): boolean {
  const holds = (cell: string = ""): boolean => cell.slice(1, -1).includes(separator) && !cell.includes('"');
  return rows.every((cells) => holds(cells[0]) && holds(cells[1]) && cells.slice(2).every(isNumeric));
}

/** Whether the first two columns hold ids of one scheme. */
function drawOnSameIds({ rows }: Split): boolean {
  const shapes = new Set(rows.map(([first]) => shapeOf(first)));
  return rows.some(([, second = ""]) => shapes.has(shapeOf(second)));
}

/** Tabs and spaces in turn: some row has a space where a tab could be, and no cell is text with a space in it. */
function tabsAreBlanks({ rows }: Split): boolean {
  const isClean = (cell: string): boolean => cell !== "" && (!cell.includes(" ") || cell.split(/ +/).every(isNumeric));
  const spaced = rows.some((cells) => cells.some((cell) => cell.includes(" ")));
  return spaced && rows.every((cells) => cells.length === 1 || cells.every(isClean));
}

/** Ids such as std::map and Gene::7 hold these too, so one is taken only where nothing plainer divides the rows. */
function longSeparator(split: (separator: string) => Split, short: Split): string | undefined {
  const isBelowTitle = ({ rows, share }: Split): boolean =>
    share > 0.5 && rows.slice(-Math.round(share * rows.length)).every(({ length }) => length > 1);
  const long = LONG.map(split).find((own) => own.share > 0.9 || isBelowTitle(own));
  if (!long) return undefined;
  const { separator, rows } = long;
  const isInCells = rows.some((cells) => cells.some((cell) => cell.includes(short.separator)));
  if (short.share > 0.9 && isInCells) return undefined;
  const blanks = split(BLANKS);
  const standsAlone = blanks.rows.some((cells) => cells.includes(separator.trim()));
  return standsAlone || blanks.share < long.share || blanks.rows.some(({ length }) => length > 3)
    ? separator
    : undefined;
}

/** The separator that makes a known header, or else splits most rows. Failing that, blanks. */
export function findDelimiter({ rowsAt, isHeader, isId, idColumns, fault }: DelimiterEvidence): string {
  const split = (separator: string): Split => {
    const rows = rowsAt(separator);
    return { separator, rows, share: rows.filter((cells) => cells.length > 1).length / Math.max(rows.length, 1) };
  };
  const tried = SHORT.map(split);
  const headed = tried.find(({ rows }) => rows.slice(0, 20).some((cells) => cells.length > 1 && isHeader(cells)));
  const hasTabs = tried[0].share > 0;
  if (isId && !hasTabs && rowsAt(NO_DELIMITER).some(([line]) => /[\s;,|]/.test(line) && isId(line)))
    return NO_DELIMITER;
  const isTab = (own: Split): number => Number(own.separator === "\t");
  const [widest] = tried.sort((a, b) => b.share - a.share || isTab(b) - isTab(a) || neatness(b) - neatness(a));
  const best = headed && headed.share > widest.share / 2 ? headed : widest;
  const { separator, rows, share } = best;
  const long = longSeparator(split, best);
  if (long || share === 0) return long ?? BLANKS;
  if (separator === "\t") return tabsAreBlanks(best) || (share < 0.1 && split(BLANKS).share > 0.5) ? BLANKS : separator;
  if (best === headed) return separator;
  const blanks = split(BLANKS);
  const knownIds = (own: Split): number => own.rows.filter(([first]) => isId?.(first)).length;
  if (knownIds(blanks) !== knownIds(best)) return knownIds(blanks) > knownIds(best) ? BLANKS : separator;
  if (onlyAfterIds(blanks, separator, idColumns)) return BLANKS;
  if (rows.slice(-Math.ceil(rows.length / 2)).some((cells) => cells.length === 1)) {
    return blanks.share >= share ? BLANKS : separator;
  }
  if (insideIds(blanks, separator)) {
    if (drawOnSameIds(blanks)) return BLANKS;
    throw fault(`the columns may be separated by spaces or by "${separator}".`, [separator, BLANKS]);
  }
  if (rows.every((cells) => /^[([][^()[\]]*[)\]],?$/.test(cells.join()))) {
    throw fault("each row stands in brackets, as a program prints a pair. Remove the brackets.", []);
  }
  if (rows.every(([first]) => /^[([][^)\]]*$/.test(first))) {
    throw fault(`the ids seem to hold "${separator}" inside brackets. Put each id in quotes.`, []);
  }
  return separator;
}

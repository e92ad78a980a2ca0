// Tells running text from a table.
import type { Table } from "../../table/table.ts";
import { ENOUGH_ROWS } from "./edge-table.ts";

/** The commonest words of English, German, French and Spanish, which make up about a third of any text in them. */
const FUNCTION_WORDS = new Set(
  (
    "a the of and to in is was it that for on with as at by this be are not an we you he she they his her had have " +
    "der die das und ist ein eine nicht zu den mit le la les et est un une des du que el los las en es por con"
  ).split(" "),
);
/** The first lines say enough. */
const [MAX_LINES, MAX_LETTERS] = [100, 2000];

export function isProse({ lines: allLines, sample }: Table): boolean {
  const isEven = sample.rows.every(({ cells }) => cells.length === sample.width);
  // Ids may be phrases, as in "Paris,is in,France", but sentences do not keep to one number of cells for long.
  if (isEven && sample.width > 1 && sample.rows.length >= ENOUGH_ROWS) return false;
  const lines = allLines
    .filter((line) => /^\s*[^\s#%]/.test(line))
    .slice(0, MAX_LINES)
    .map((line) => line.slice(0, MAX_LETTERS));
  const share = (items: string[], test: (item: string) => boolean): number => items.filter(test).length / items.length;
  // In a table of titles or comments, some separator has no space after it.
  if (share(lines, (line) => /\S\t|[^\d\s][,;|]\S|\d[,;|][^\d\s]|::/.test(line)) > 0.5) return false;
  if (share(lines, (line) => /[。！？]/.test(line)) > 0.5) return true;
  const words = lines.flatMap((line) => line.trim().split(/\s+/));
  const isWord = (word: string): boolean => /^\p{P}*\p{L}[\p{L}\p{M}'’-]*\p{P}*$/u.test(word);
  if (words.length < 3 * lines.length || !(share(words, isWord) > 0.6)) return false;
  if (isEven && sample.rows.length > 1 && words.length < 5 * lines.length && !/[.!?]$/.test(lines[0])) return false;
  const endsSentences = share(lines, (line) => /\p{L}{3}[.!?]["'”’)]?(\s+\p{Lu}|\s*$)/u.test(line)) > 0.3;
  return (
    endsSentences ||
    (share(words, (word) => FUNCTION_WORDS.has(word.toLowerCase())) > 0.12 &&
      share(words, (word) => word.length > 2) > 0.4)
  );
}

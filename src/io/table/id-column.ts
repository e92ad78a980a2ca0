// Which column of a table about nodes holds their ids.
import { named } from "../../core/option-names.ts";
import { quote } from "../../core/words.ts";
import { faultAt } from "../text.ts";
import { findColumn, namesANode, namesAnId, namesAnIndex } from "./names.ts";
import type { Sample } from "./sample.ts";

export type IsId = (text: string) => boolean;

export interface IdEvidence {
  /** The file's name, for messages. */
  name: string;
  /** The user's choice, by name or by number from 1. */
  idColumn?: string;
  /** What messages call that option. */
  idOption?: string;
  /** Recognises the ids of the graph or the embedding that the table is about. */
  isId?: IsId;
  onNote?(text: string): void;
}

/** The column that the header suggests, or else the first. */
function suggested(header: string[] = []): number {
  const byName = [header.findIndex(namesAnId), header.findIndex(namesANode)].find((column) => column >= 0);
  return byName ?? (header.length > 2 && namesAnIndex(header[0]) ? 1 : 0);
}

/** The column that matches the most nodes. On a tie, the one that the header suggests. */
export function findIdColumn(
  sample: Sample,
  { name, idColumn, idOption = "idColumn", isId, onNote }: IdEvidence,
): number {
  const { header, rows, width, columns } = sample;
  if (idColumn !== undefined) {
    const given = findColumn(header ?? [], idColumn);
    if (given >= 0 && given < width) return given;
    throw faultAt(
      name,
      0,
      `${named(idOption)} ${quote(idColumn)} is not a column. The columns are ${sample.titles()}.`,
    );
  }
  const usual = suggested(header);
  if (!isId || width === 0) return usual;
  const matches = columns.map((column) => new Set(sample.values(column).filter(isId)).size);
  const own = matches[usual] ?? 0;
  const isRival = (column: number): boolean => {
    // Numbered classes are ids by chance, and so are row numbers: they count only where the usual column fails.
    const isNamed = namesAnId(header?.[column] ?? "") || namesANode(header?.[column] ?? "");
    const isByChance = !header || namesAnIndex(header[column]) || /^(index|row|no)$/i.test(header[column]);
    if (matches[column] <= own || (isByChance && 10 * own > matches[column])) return false;
    return isNamed || 2 * matches[column] > rows.length;
  };
  const [best = usual] = columns.filter(isRival).sort((a, b) => matches[b] - matches[a]);
  if (best !== usual) {
    const counts = `${matches[best]} of the first ${rows.length} rows match a node, against ${own} by ${sample.titles([usual])}`;
    onNote?.(`${name}: ids from ${sample.titles([best])}, where ${counts} (${named(idOption)} names another)`);
  }
  return best;
}

// Whether a file holds a graph or an embedding, for a command that takes either. Both may be tables of numbers.

import { binaryText, type Chunks, peek } from "./bytes.ts";
import { isIdName } from "./embedding/columns.ts";
import { detectBinary, HEAD_BYTES } from "./embedding/detect.ts";
import { looksNumeric, parseFloat32 } from "./embedding/spelling.ts";
import { listItems, VECTOR_RULES } from "./embedding/table-layout.ts";
import { detectFormat } from "./graph/detect.ts";
import { formats } from "./graph/formats.ts";
import { withTable } from "./open-table.ts";
import { namePairs, QUALIFIED } from "./table/names.ts";
import type { Sample } from "./table/sample.ts";
import type { TableSettings } from "./table/table.ts";
import type { TableFile } from "./table-text.ts";
import { extensionOf } from "./text.ts";

export type ContentKind = "graph" | "embedding";

/** Only embeddings go by these. */
const EXTENSIONS = /^(emb|emd|vec|bin|npy|safetensors|projector|pgvector)$/;
/** With this many columns of fractions, a table with ids is vectors, and no edges with measurements. */
const MANY_VALUES = 8;

/** A line with the counts of rows and dimensions, and then rows of that width. One dimension would look like edges. */
function startsAsWord2vec(text: string): boolean {
  const [, dimensions, line] = /^(?:\xef\xbb\xbf)?\s*\d+[ \t]+(\d+) *[\r\n]+([^\r\n]*)/.exec(text) ?? [];
  const values = line?.trim().split(/\s+/).slice(1) ?? [];
  return values.length > 1 && values.length === Number(dimensions) && values.every(looksNumeric);
}

/** 2.0 is how a data frame writes the id 2. */
function isFraction(cell: string): boolean {
  return looksNumeric(cell) && !Number.isInteger(parseFloat32(cell));
}

/** The header of an adjacency matrix names its rows. */
function looksLikeMatrix({ header = [], rows }: Sample): boolean {
  const names = new Set(header);
  return rows.length <= header.length && rows.every(({ cells }) => names.has(cells[0]));
}

/** An edge needs two columns of ids. A vector needs ids that do not repeat, and numbers. */
function kindOfTable(sample: Sample): ContentKind | undefined {
  const { header, rows, width } = sample;
  const columns = Array.from({ length: width }, (_, column) => sample.values(column));
  const holdsValues = columns.map((cells) => cells.some((cell) => (listItems(cell) ?? [cell]).some(isFraction)));
  const ends = namePairs(header ?? []).filter(({ rank }) => rank < QUALIFIED);
  if (ends.some(({ source, target }) => !holdsValues[source] && !holdsValues[target])) return "graph";
  // Taken as a graph, a header with nothing under it would pass for one edge.
  if (rows.length === 0 && header?.some(isIdName)) return "embedding";
  if (looksLikeMatrix(sample)) return header?.some((name) => name && !looksNumeric(name)) ? "graph" : undefined;
  const ids = columns.filter((_, column) => !holdsValues[column]);
  const isUnique = (cells: string[]): boolean => new Set(cells).size === cells.length;
  if (ids.length < 2 || (!header && holdsValues[1])) return "embedding";
  if (!(header ? ids : ids.slice(0, 1)).some(isUnique)) return "graph";
  if (header?.some(isIdName) && holdsValues.includes(true)) return width - ids.length > 1 ? "embedding" : undefined;
  const values = header
    ? columns.slice(1).some((cells) => cells.every(looksNumeric))
    : rows.every(({ cells }) => cells.length === width && cells.slice(1).every(looksNumeric));
  if (!values && !(header && holdsValues.includes(true))) return "graph";
  return width - ids.length >= MANY_VALUES ? "embedding" : undefined;
}

/** What the start of a file shows it to be. Undefined if it may be either. */
export async function contentKind(
  bytes: Chunks,
  file: TableFile & TableSettings & { encoding?: string },
): Promise<ContentKind | undefined> {
  const { name } = file;
  const [head, all] = await peek(bytes, HEAD_BYTES);
  const start = binaryText(head.subarray(0, HEAD_BYTES));
  if (EXTENSIONS.test(extensionOf(name)) || startsAsWord2vec(start)) return "embedding";
  const mayBeBinary = /^(\x93NUMPY|.{4}\0{4}\{|\d+ \d+ ?\r?\n)/s.test(start);
  if (mayBeBinary && detectBinary(head, name)) return "embedding";
  const detected = await detectFormat(all, name, { encoding: file.encoding });
  const { table, hasAttributes } = formats[detected.format];
  if (hasAttributes || (!table && detected.format !== "edgelist")) return "graph";
  return withTable(detected, file, VECTOR_RULES, async ({ sample }) => kindOfTable(sample));
}

// word2vec's text format: a line "ROWS DIMENSIONS", then an id and its numbers on each line. GloVe leaves out the
// first line. Nothing is quoted and nothing is a comment: " and # are ids like any other.

import type { RunOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import type { Row } from "../table/scanner.ts";
import { eachLine } from "../table/scanner.ts";
import { type FloatText, loadFloatText } from "./float-text.ts";
import { atLine, cutShort, noRows, type Parsed, type ReadContext, RowIds, RowMatrix, type Where } from "./reading.ts";
import { looksFractional, looksNumeric } from "./spelling.ts";
import { type Content, textRows } from "./writing.ts";

const [TAB, SPACE] = [0x09, 0x20];

export async function write(embedding: Embedding, run: RunOptions): Promise<Content[]> {
  const { size, dimensions, idTable } = embedding;
  const prefix = (row: number): string => `${idTable.at(row)} `;
  return [await textRows(embedding, run, { header: `${size} ${dimensions}\n`, prefix, separator: " ", suffix: "\n" })];
}

class TextRows {
  readonly ids: RowIds;
  readonly matrix: RowMatrix;
  private readonly declared?: number;
  /** False for a bare matrix, as numpy.savetxt writes. */
  private readonly hasIds: boolean = true;

  constructor(
    private readonly floats: FloatText,
    private readonly where: Where,
    first: string[],
    private readonly firstLine: number,
  ) {
    if (first.length === 2 && first.every((field) => /^\d+$/.test(field))) this.declared = Number(first[0]);
    else this.hasIds = !looksFractional(first[0]);
    const dimensions = this.declared === undefined ? first.length - Number(this.hasIds) : Number(first[1]);
    this.ids = new RowIds(where);
    this.matrix = new RowMatrix(where, dimensions, firstLine, this.declared);
  }

  add(row: Row): void {
    const { bytes, line } = row;
    const [start, end] = [row.starts[0], row.ends[0]];
    const { floats, matrix, declared, hasIds } = this;
    if (line === this.firstLine && declared !== undefined) return;
    if (matrix.size === declared) {
      const advice = "Check that the file is one embedding, and not an edge list.";
      throw new NodevecError(
        `${this.where(line)}: the first line promises only ${counted(declared, "row")}. ${advice}`,
      );
    }
    let idEnd = start;
    while (hasIds && idEnd < end && bytes[idEnd] !== SPACE && bytes[idEnd] !== TAB) idEnd++;
    if (!floats.scan(bytes.subarray(idEnd + Number(hasIds), end), matrix.row, " ")) {
      this.readUnusual(row.text(0), line);
    } else if (hasIds) this.ids.addBytes(bytes, start, idEnd, line);
    matrix.push(line);
  }

  finish(name: string): Parsed {
    const { ids, matrix, declared = 0 } = this;
    if (matrix.size < declared) throw cutShort(name, `it has ${matrix.size} of the ${declared} rows in its first line`);
    return { ids: this.hasIds ? ids.table : null, vectors: matrix.finish(), dimensions: matrix.dimensions };
  }

  /** A row with tabs, with a fault, or with spaces in its id. Such an id must not end in a number, or it is ambiguous. */
  private readUnusual(text: string, line: number): void {
    const { row } = this.matrix;
    const fields = [...text.matchAll(/[^ \t]+/g)];
    const extra = fields.length - row.length;
    const idFields = this.hasIds && extra > 1 && !looksNumeric(fields[extra - 1][0]) ? extra : Number(this.hasIds);
    const values = fields.slice(idFields).map(([field]) => field);
    this.matrix.parseRow(values, line);
    if (this.hasIds) this.ids.add(text.slice(0, fields[idFields - 1].index + fields[idFields - 1][0].length), line);
  }
}

export async function read(chunks: Chunks, { name }: ReadContext): Promise<Parsed> {
  const floats = await loadFloatText();
  let rows: TextRows | undefined;
  await eachLine(chunks, name, (row) => {
    rows ??= new TextRows(floats, atLine(name), row.text(0).split(/[ \t]+/), row.line);
    rows.add(row);
  });
  if (!rows) throw noRows(name);
  return rows.finish(name);
}

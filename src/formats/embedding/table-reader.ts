// Delimited tables of vectors, as we, spreadsheets, data frames and databases save them.
import { type Chunks, peek } from "../bytes.ts";
import { unguard } from "../cells.ts";
import { type Row, Scanner } from "../table/scanner.ts";
import {
  atLine,
  notANumber,
  type Parsed,
  type ReadContext,
  RowIds,
  RowMatrix,
  type Where,
  wrongLength,
} from "./reading.ts";
import { FloatScanner, looksNumeric, POINT, parseFloat32 } from "./scan-floats.ts";
import { chooseDelimiter, dialectOf, type Layout, layoutOf, listItems } from "./table-layout.ts";

const COMMA = 0x2c;
/** Room for a header and a row of the most dimensions allowed. */
const HEAD_BYTES = 1 << 22;

class TableRows {
  private readonly ids: RowIds;
  private readonly matrix: RowMatrix;
  /** For all the numbers of a row at once, and for one cell. */
  private readonly run: FloatScanner;
  private readonly single = new FloatScanner(0, COMMA);
  private readonly value = new Float32Array(1);
  private readonly isOneRun: boolean;

  constructor(
    private readonly layout: Layout,
    delimiter: string,
    private readonly where: Where,
    private readonly textOf: (cell: string) => string,
  ) {
    const { list, numbers, dimensions, firstLine } = layout;
    const separator = list === undefined ? delimiter.charCodeAt(0) : COMMA;
    this.ids = new RowIds(where);
    this.matrix = new RowMatrix(where, dimensions, firstLine);
    this.run = new FloatScanner(separator, separator === COMMA ? POINT : COMMA);
    this.isOneRun = list !== undefined || numbers[numbers.length - 1] - numbers[0] === numbers.length - 1;
  }

  add(row: Row): void {
    const { firstLine, width, dimensions, id, type } = this.layout;
    if (row.line < firstLine || (row.marked && this.isComment(row))) return;
    let count = row.count;
    while (count > width && row.isEmpty(count - 1)) count--;
    if (count !== width) throw wrongLength(this.where(row.line), Math.max(dimensions + count - width, 0), dimensions);
    if (!this.isOneRun || !this.readRun(row)) this.readCells(row);
    this.matrix.push(row.line);
    if (id === undefined) return;
    if (row.isEmpty(id)) throw row.fault("this row has no id. Add one, or remove the row.");
    this.ids.add(this.textOf(row.text(id)), row.line, type === undefined ? type : this.textOf(row.text(type)));
  }

  finish(): Parsed {
    const { ids, matrix, layout } = this;
    const [vectors, { dimensions }] = [matrix.finish(), matrix];
    return { ids: layout.id === undefined ? null : ids.table, types: ids.types, vectors, dimensions };
  }

  /** A row that starts with # or % is a comment, unless it holds a vector. */
  private isComment(row: Row): boolean {
    const { list, numbers } = this.layout;
    const first = row.text(list ?? numbers[0]);
    return list === undefined ? !looksNumeric(first) : !listItems(first);
  }

  private readRun({ bytes, starts, ends }: Row): boolean {
    const { list, numbers, dimensions } = this.layout;
    const start = list === undefined ? starts[numbers[0]] : starts[list] + 1;
    const end = list === undefined ? ends[numbers[dimensions - 1]] : ends[list] - 1;
    if (list !== undefined && !"]})".includes(String.fromCharCode(bytes[end]))) return false;
    return this.run.scan(bytes, start, end, this.matrix.row) === dimensions && this.run.at === end;
  }

  /** For numbers that are quoted, apart, or at fault. */
  private readCells(row: Row): void {
    const { list, numbers, dimensions } = this.layout;
    const vector = this.matrix.row;
    if (list !== undefined) {
      const items = listItems(row.text(list)) ?? [];
      if (items.length !== dimensions) throw wrongLength(this.where(row.line), items.length, dimensions);
      vector.set(items.map(parseFloat32));
      const bad = vector.findIndex((number) => !Number.isFinite(number));
      if (bad >= 0) throw notANumber(this.where(row.line), items[bad]);
    }
    for (let index = 0; index < numbers.length; index++) {
      const cell = numbers[index];
      if (this.single.scan(row.bytes, row.starts[cell], row.ends[cell], this.value) === 0) {
        throw notANumber(this.where(row.line), row.text(cell));
      }
      vector[index] = this.value[0];
    }
  }
}

export async function readTable(
  chunks: Chunks,
  context: ReadContext,
  kind: "csv" | "tsv" | "projector",
): Promise<Parsed> {
  const [head, all] = await peek(chunks, HEAD_BYTES);
  const [delimiter, samples] = chooseDelimiter(head, head.length < HEAD_BYTES);
  const layout = layoutOf(samples, kind === "projector", context);
  const rows = new TableRows(layout, delimiter, atLine(context.name), kind === "csv" ? unguard : String);
  await new Scanner(context.name, dialectOf(delimiter), (row) => rows.add(row)).read(all);
  return rows.finish();
}

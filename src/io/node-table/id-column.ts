import { IdTable } from "../../core/graph/ids.ts";
import type { IsId } from "../table/id-column.ts";
import type { Row } from "../table/scanner.ts";
import type { Table } from "../table/table.ts";

const [BACKTICK, T] = [96, 116];

/** Numbers the ids in one column of a table. */
export class IdColumn {
  private readonly written = new IdTable();

  constructor(
    private readonly table: Table,
    readonly column: number,
    private readonly isId?: IsId,
  ) {}

  get size(): number {
    return this.written.size;
  }

  /** Whether the row is no node: a spreadsheet's totals, or the fence round a table that was pasted. */
  isSkipped(row: Row): boolean {
    const { column } = this;
    const first = row.bytes[row.starts[0]];
    if (first === BACKTICK && row.count === 1) return row.text(0).startsWith("```");
    if ((first | 32) !== T || row.isEmpty(0) || row.ends[0] - row.starts[0] > 6) return false;
    return /^totals?$/i.test(row.text(0)) && (row.isEmpty(column) || this.isId?.(row.text(column)) === false);
  }

  numberOf(row: Row): number {
    if (row.isEmpty(this.column)) throw row.fault("the row has no id. Fill it in, or remove the row.");
    return row.node(this.column, this.written);
  }

  /** The ids, without a CSV's guard against formulas, or the ".0" that a data frame gives to whole numbers. */
  finish(): IdTable {
    const { written, table, isId } = this;
    const ids = written.toArray();
    const areFloats = ids.every((id) => /^\d+\.0$/.test(id));
    const meant = ids.map((id) => {
      const plain = areFloats ? id.slice(0, -2) : table.unguarded(id);
      return plain === id || isId?.(id) || written.indexOf(plain) >= 0 ? id : plain;
    });
    return meant.every((id, row) => id === ids[row]) ? written : IdTable.from(meant);
  }
}

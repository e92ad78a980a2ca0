// What is known about nodes, as raw typed columns. How the columns become numbers is in embed/features.
import { NodevecError } from "./errors.ts";
import { IdTable } from "./graph/ids.ts";
import type { NodeId } from "./graph/inputs.ts";
import { type NodeColumn, type NodeValue, valueAt } from "./node-table/columns.ts";
import { counted, quote } from "./words.ts";

/** A row for each node, and a column for each thing that is known of the nodes. */
export class NodeTable {
  readonly idTable: IdTable;
  /** Whether the rows came without ids, as those of a bare matrix do. They count from 0 until `numberedLike`. */
  readonly isNumbered: boolean;

  /** `ids` may be the number of rows, if they have none. */
  constructor(
    ids: IdTable | number,
    readonly columns: readonly NodeColumn[],
    /** The names of the column of ids and of the file. One such as item_id says which type of node the rows are. */
    readonly titles: readonly string[] = [],
  ) {
    this.isNumbered = typeof ids === "number";
    this.idTable = typeof ids === "number" ? IdTable.numbered(ids) : ids;
  }

  get size(): number {
    return this.idTable.size;
  }

  get ids(): readonly string[] {
    return this.idTable.toArray();
  }

  has(id: NodeId): boolean {
    return this.idTable.indexOf(String(id)) >= 0;
  }

  /** The column of this name or, failing that, of this name in another letter case. */
  column(name: string): NodeColumn | undefined {
    const lower = name.toLowerCase();
    return (
      this.columns.find((own) => own.name === name) ?? this.columns.find((own) => own.name.toLowerCase() === lower)
    );
  }

  /** The values of a node, by column. A gap is null. */
  get(id: NodeId): Record<string, NodeValue> {
    const row = this.idTable.indexOf(String(id));
    if (row < 0) throw new NodevecError(`No row has the id ${quote(String(id))}.`);
    return Object.fromEntries(this.columns.map((column) => [column.name, valueAt(column, row)]));
  }

  /** The table with ids. Rows that came without any count from 0 or from 1, whichever the nodes do. */
  numberedLike(hasNode: (id: string) => boolean): NodeTable {
    if (!this.isNumbered) return this;
    const [fromZero, fromOne] = [hasNode("0"), hasNode(String(this.size))];
    if (fromZero !== fromOne)
      return new NodeTable(IdTable.numbered(this.size, Number(fromOne)), this.columns, this.titles);
    const found = `The features have ${counted(this.size, "row")} and no ids, and the nodes include`;
    throw new NodevecError(
      `${found} ${fromZero ? `both "0" and` : `neither "0" nor`} "${this.size}", so rows cannot be matched by number. List their ids, one a line, in NAME.ids.txt beside the file.`,
    );
  }
}

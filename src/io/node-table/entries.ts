// Features that come one value at a time, as rows of node, feature and value do, or the entries of a matrix.

import { filterArcs } from "../../core/graph/arcs.ts";
import { ArcList } from "../../core/graph/builder.ts";
import { transpose } from "../../core/graph/csr.ts";
import { sparseRows } from "../../core/node-table/builders.ts";
import type { NodeColumn } from "../../core/node-table/columns.ts";
import { UNNAMED_COLUMN } from "../../core/node-table/inputs.ts";
import { numberInText } from "../../core/node-table/numbers-in-text.ts";
import { quote } from "../../core/words.ts";
import { type Attribute, addValue } from "../graph/attributes.ts";
import { isMissingNumber } from "../table/numbers.ts";
import type { Row } from "../table/scanner.ts";
import { CellColumn, type Note, plainNumberIn } from "./cells.ts";

export function columnOfValues(name: string, values: Attribute, size: number, note: Note): NodeColumn {
  const column = new CellColumn(name, NaN, () => values.filter((value) => typeof value === "string").filter(Boolean));
  values.forEach((value, row) => {
    if (Array.isArray(value)) column.addList(row, value);
    else column.addText(row, value ?? "");
  });
  return column.finish(size, note);
}

export class Entries {
  private readonly numbers = new ArcList();
  /** By feature. */
  private readonly texts = new Map<number, Attribute>();

  /** The value is in the cell `cell` of `line`. If the line has no such cell, it is 1. */
  add(row: number, feature: number, line: Row, cell: number): void {
    if (cell >= line.count) return void this.numbers.push(row, feature, 1);
    if (line.isEmpty(cell)) return;
    const plain = plainNumberIn(line, cell);
    const number = Number.isNaN(plain) ? numberInText(line.text(cell)) : plain;
    if (Number.isFinite(Math.fround(number))) return void this.numbers.push(row, feature, number);
    if (!Number.isNaN(number)) throw line.fault(`${quote(line.text(cell))} is outside the range of float32.`);
    if (isMissingNumber(line.text(cell))) return;
    if (!this.texts.has(feature)) this.texts.set(feature, []);
    addValue(this.texts.get(feature) as Attribute, row, line.text(cell));
  }

  /**
   * A feature gets a column of its own if it has text, or if most nodes have it and its values vary, as an age does.
   * The others are the tags of one sparse column.
   */
  columns(size: number, names: string[], note: Note): NodeColumn[] {
    const entries = sparseRows(this.numbers, size, names.length);
    const counts = new Uint32Array(names.length);
    const varies = new Uint8Array(names.length);
    const { targets, weights } = entries;
    for (let entry = 0; entry < targets.length; entry++) {
      counts[targets[entry]]++;
      if (weights && weights[entry] !== 1) varies[targets[entry]] = 1;
    }
    const isOwn = names.map((_, feature) => this.texts.has(feature) || (varies[feature] && 2 * counts[feature] > size));
    if (!isOwn.some(Boolean) && !weights?.includes(0))
      return [{ name: UNNAMED_COLUMN, kind: "tags", tags: names, entries }];
    const byFeature = transpose(
      filterArcs(entries, (_, feature) => Boolean(isOwn[feature])),
      names.length,
    );
    const columns = names.flatMap((name, feature): NodeColumn | [] => {
      if (!isOwn[feature]) return [];
      const span = byFeature.offsets.subarray(feature, feature + 2);
      const rows = byFeature.targets.slice(...span);
      const values = byFeature.weights
        ? new Float64Array(byFeature.weights.subarray(...span))
        : new Float64Array(rows).fill(1);
      const texts = this.texts.get(feature);
      if (!texts) return { name, kind: "number", rows, values, rest: NaN };
      rows.forEach((row, at) => void addValue(texts, row, String(Number(values[at].toPrecision(7)))));
      return columnOfValues(name, texts, size, note);
    });
    const rest = filterArcs(entries, (_, feature, value) => !isOwn[feature] && value !== 0);
    return rest.targets.length === 0
      ? columns
      : [...columns, { name: UNNAMED_COLUMN, kind: "tags", tags: names, entries: rest }];
  }
}

import { withRoom } from "../base/arrays.ts";
import type { IdTable } from "../graph/ids.ts";
import { type Chunks, utf8Of } from "./bytes.ts";
import { BLANKS, Scanner } from "./table/scanner.ts";

/** Walks, one after another. Walk i stops before `nodes[ends[i]]`. */
export interface WalkBatch {
  nodes: Uint32Array<ArrayBuffer>;
  ends: Uint32Array<ArrayBuffer>;
}

/** Reads one walk a line, its ids separated by blanks. New ids are added to `ids`. Each batch owns its arrays. */
export async function* parseWalks(chunks: Chunks, ids: IdTable, name: string): AsyncGenerator<WalkBatch> {
  let nodes = new Uint32Array(1024);
  let length = 0;
  let ends: number[] = [];
  const scanner = new Scanner(name, { delimiter: BLANKS, raw: true }, (row) => {
    nodes = withRoom(nodes, length + row.count);
    for (let cell = 0; cell < row.count; cell++) nodes[length++] = row.node(cell, ids);
    ends.push(length);
  });
  for await (const _ of scanner.steps(utf8Of(chunks))) {
    if (length > 0) yield { nodes: nodes.slice(0, length), ends: Uint32Array.from(ends) };
    length = 0;
    ends = [];
  }
}

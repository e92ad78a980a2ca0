// Pairs of nodes to score: a table like an edge list, but in its own order and with its repeats.

import { findTyped, type TypedIds } from "../core/graph/typed-ids.ts";
import { type ByteSource, usingBytes } from "./bytes.ts";
import { detectFormat } from "./graph/detect.ts";
import { edgeHeaderRules } from "./graph/edge-list.ts";
import type { Ends } from "./graph/edge-table/edge-table.ts";
import { pairsByName } from "./graph/edge-table/ends.ts";
import { withTable } from "./open-table.ts";
import { namesAnIndex } from "./table/names.ts";
import type { Sample } from "./table/sample.ts";
import type { Table } from "./table/table.ts";
import type { TableChoices } from "./table-text.ts";

export interface ParsePairsOptions extends TableChoices {
  /** The file's name, for messages. */
  name?: string;
  /** The graph or the embedding of the pairs. It tells a header from a pair, and gives ids their prefix if it is bipartite. */
  graph?: TypedIds;
  encoding?: string;
  signal?: AbortSignal;
}

function endsOf(sample: Sample): Ends {
  const { header = [] } = sample;
  const isNumbered = header.length > 2 && (namesAnIndex(header[0]) || /^(index|(edge|pair)?[ _]?id)$/i.test(header[0]));
  const first = isNumbered && !/^(weight|score|label)$/i.test(header[2]) ? 1 : 0;
  return pairsByName(sample, header)[0] ?? [first, first + 1];
}

/** Reads the columns named as source and target, or else the first two. */
export function parsePairs(source: ByteSource, options: ParsePairsOptions = {}): Promise<[string, string][]> {
  const { name = "pairs", graph, encoding, signal } = options;
  // A column holds the type of its side, where the ids leave a choice.
  const idOf = (cell: string, side: number): string | undefined => {
    const node = graph?.types ? findTyped(graph, side, cell) : -1;
    return node >= 0 ? graph?.idTable.at(node) : graph && graph.idTable.indexOf(cell) >= 0 ? cell : undefined;
  };
  const isId = graph && ((cell: string): boolean => idOf(cell, 0) !== undefined);
  const rules = { ...edgeHeaderRules({}), isId, lacksSettings: true };
  const read = async (table: Table): Promise<[string, string][]> => {
    const ends = endsOf(table.sample);
    const pairs: [string, string][] = [];
    await table.read((row) => {
      const [u, v] = ends.map((column, side) => {
        if (row.isEmpty(column)) throw row.fault("a pair needs two ids. Fill it in, or remove the row.");
        const cell = row.text(column);
        return idOf(cell, side) ?? table.unguarded(cell);
      });
      pairs.push([u, v]);
    });
    return pairs;
  };
  const file = { ...options, name, sheetNames: /pairs|candidates/i };
  return usingBytes(source, name, signal, async (bytes) =>
    withTable(await detectFormat(bytes, name, { encoding }), file, rules, read),
  );
}

// networkx's multi-line adjacency list: a node and its number of neighbours, then each with its attributes on a line.
import { counted } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { eachLine } from "../table/scanner.ts";
import { weightInDict } from "./python-dict.ts";
import type { Reading } from "./reading.ts";

export async function readMultilineAdjacencyList(chunks: Chunks, reading: Reading): Promise<void> {
  const { builder, settings } = reading;
  if (settings.bipartite) builder.splitSides();
  let [source, left] = [-1, 0];
  await eachLine(chunks, reading.name, (row) => {
    const text = row.text(0);
    if (left > 0) {
      const dict = text.search(/[ \t,;|]\{/);
      const weight = dict < 0 ? 1 : weightInDict(reading, text.slice(dict + 1), row.line);
      builder.add(source, builder.targetIds.add(dict < 0 ? text : text.slice(0, dict)), weight);
      left--;
    } else if (!text.startsWith("#")) {
      const [, id, count] = /^(.+)[ \t,;|](\d+)$/.exec(text) ?? [];
      if (!id) throw row.fault("expected a node and its number of neighbours.");
      [source, left] = [builder.ids.add(id), Number(count)];
    }
  });
  if (left > 0) throw reading.fault(0, `its last node lacks ${counted(left, "neighbour")}. Get the whole file.`);
  reading.notes.push("read as a multi-line adjacency list");
}

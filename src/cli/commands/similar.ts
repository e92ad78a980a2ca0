import type { Command, OptionValues } from "commander";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Cell } from "../../io/results/columns.ts";
import { readTypes } from "../../node/read-labels.ts";
import { type Neighbourhood, similar, similarOptions, similarToEach } from "../../tasks/similar/similar.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { describe } from "../help.ts";
import { writeTable } from "../result-table.ts";
import { addTableFlags, runFlags } from "../table-command.ts";

function* rowsOf(found: Iterable<Neighbourhood>): Generator<Cell[]> {
  for (const { id, neighbours } of found) for (const neighbour of neighbours) yield [id, neighbour.id, neighbour.score];
}

async function search(embedding: Embedding, nodes: string[], flags: OptionValues): Promise<Iterable<Neighbourhood>> {
  const reading = { nodes: embedding.idTable, labelColumn: flags.nodeType };
  const types = flags.types === undefined ? undefined : await readTypes(flags.types, reading);
  const options = { ...runFlags(similarOptions, flags), types };
  if (flags.vector === undefined) return similarToEach(embedding, flags.all ? "all" : nodes, options);
  const vector = flags.vector.split(/[\s,[\]]+/).filter(Boolean);
  return [{ id: "vector", neighbours: await similar(embedding, vector, options) }];
}

export default function similarCommand(command: Command): void {
  describe(command, {
    job: "vectors",
    about: "list the nodes most like given nodes, a vector, or each node in turn",
    example: "vectors.emb 7 --top 3",
  });
  addTableFlags(command, similarOptions)
    .argument("[nodes...]", "the ids to find neighbours of")
    .option("--all", "find the neighbours of every node")
    .option("--vector <n,n,…>", "find the neighbours of this vector")
    .option("--types <file>", "a table that gives each node's type, for --type")
    .option("--node-type <column>", "the column or attribute of --types that holds the types");
  command.action(async (path: string, nodes: string[], flags) => {
    if ([nodes.length > 0, flags.all, flags.vector !== undefined].filter(Boolean).length !== 1) {
      throw new NodevecError("Say whose neighbours to find in one way: name nodes, or pass --all or --vector.");
    }
    const found = await search(await loadEmbedding(path, flags), nodes, flags);
    await writeTable(flags.output, { node: "text", neighbour: "text", score: "float64" }, rowsOf(found));
  });
}

import type { Command } from "commander";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { rowsOfIds } from "../../core/find-rows.ts";
import type { Cell } from "../../io/results/columns.ts";
import { type EdgeFeatureOptions, edgeFeatureOptions, edgeFeatures } from "../../tasks/edge-features/edge-features.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { describe } from "../help.ts";
import { addPairFlags, loadPairs } from "../pair-flags.ts";
import { writeTable } from "../result-table.ts";
import { addTableFlags, runFlags } from "../table-command.ts";

/** Pairs whose features are held at once. */
const BATCH = 50_000;

async function* rowsOf(
  embedding: Embedding,
  pairs: [string, string][],
  options: EdgeFeatureOptions,
): AsyncGenerator<Cell[]> {
  for (let start = 0; start < pairs.length; start += BATCH) {
    const features = await edgeFeatures(embedding, pairs.slice(start, start + BATCH), options);
    for (const [i, feature] of features.entries()) yield [...pairs[start + i], ...feature];
  }
}

export default function edgeFeaturesCommand(command: Command): void {
  describe(command, {
    job: "vectors",
    about: "write a vector for each pair of nodes, made from the vectors of its ends",
    example: "vectors.emb pairs.txt -o features.parquet",
  });
  addTableFlags(addPairFlags(command), edgeFeatureOptions).argument(
    "<pairs>",
    "a table of node pairs, such as an edge list",
  );
  command.action(async (path: string, pairsPath: string, flags) => {
    const embedding = await loadEmbedding(path, flags);
    const pairs = await loadPairs(pairsPath, embedding, flags);
    if (pairs.length === 0) throw new NodevecError(`${pairsPath} holds no pairs.`);
    // Any fault is found before the first row is printed.
    rowsOfIds(embedding, pairs.flat());
    const options = runFlags(edgeFeatureOptions, flags);
    const [first] = await edgeFeatures(embedding, pairs.slice(0, 1), options);
    const features = Object.fromEntries(Array.from(first, (_, column) => [`f${column}`, "float32" as const]));
    await writeTable(flags.output, { source: "text", target: "text", ...features }, rowsOf(embedding, pairs, options));
  });
}

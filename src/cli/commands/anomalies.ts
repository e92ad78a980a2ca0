import type { Command } from "commander";
import { anomalies, anomalyOptions } from "../../tasks/anomalies/anomalies.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { describe } from "../help.ts";
import { writeTable } from "../result-table.ts";
import { addTableFlags, runFlags } from "../table-command.ts";

export default function anomaliesCommand(command: Command): void {
  describe(command, {
    job: "vectors",
    about: "rank nodes by their distance from their nearest neighbours, oddest first",
    example: "vectors.emb --top 20",
  });
  addTableFlags(command, anomalyOptions).action(async (path: string, flags) => {
    const ranked = await anomalies(await loadEmbedding(path, flags), runFlags(anomalyOptions, flags));
    await writeTable(
      flags.output,
      { node: "text", score: "float64" },
      ranked.map(({ id, score }) => [id, score]),
    );
  });
}

import type { Command } from "commander";
import { cluster, clusterOptions } from "../../tasks/cluster/cluster.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { describe } from "../help.ts";
import { writeTable } from "../result-table.ts";
import { addTableFlags, runFlags } from "../table-command.ts";

export default function clusterCommand(command: Command): void {
  describe(command, {
    job: "vectors",
    about: "group nodes by k-means++, choosing k when none is given",
    example: "vectors.emb --k 5 -o clusters.tsv",
  });
  addTableFlags(command, clusterOptions).action(async (path: string, flags) => {
    const { assignments } = await cluster(await loadEmbedding(path, flags), runFlags(clusterOptions, flags));
    await writeTable(flags.output, { node: "text", cluster: "int32" }, assignments);
  });
}

import type { Command } from "commander";
import { threadOptions } from "../../compute/worker/run.ts";
import { counted } from "../../core/words.ts";
import { nodeScoreOptions } from "../../learn/classification/scores.ts";
import { evaluateNodes } from "../../tasks/evaluate-nodes/evaluate-nodes.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { addFlags, pickFlags } from "../flags.ts";
import { describe } from "../help.ts";
import { addLabelFlags, loadLabels } from "../label-flags.ts";
import { addJsonFlag, printReport, showShare, showSummary } from "../report.ts";
import { terminal } from "../terminal.ts";

const options = { ...nodeScoreOptions, ...threadOptions };

export default function nodesCommand(command: Command): void {
  describe(command, {
    about: "score an embedding by node classification: Micro- and Macro-F1",
    example: "vectors.emb --labels labels.txt --ratios 0.1,0.5",
  }).argument("<embedding>");
  addLabelFlags(addJsonFlag(addFlags(command, options)));
  command.action(async (path: string, flags) => {
    const embedding = await loadEmbedding(path, flags);
    const labels = await loadLabels(flags, embedding.idTable);
    const result = await evaluateNodes(embedding, labels, { ...pickFlags(options, flags), ...terminal });
    const { nodes, classes, multiLabel, scores } = result;
    const parts = [
      counted(nodes, "labelled node"),
      `${counted(classes, "class", "classes")}${multiLabel ? " (multi-label)" : ""}`,
    ];
    printReport(flags.json, result, `${parts.join(", ")}, ${counted(scores[0].microF1.runs.length, "split")} a ratio`, [
      ["trained on", "Micro-F1", "Macro-F1"],
      ...scores.map(({ ratio, microF1, macroF1 }) => [showShare(ratio), showSummary(microF1), showSummary(macroF1)]),
    ]);
  });
}

import type { Command } from "commander";
import { counted } from "../../core/words.ts";
import { type Classification, classify, classifyOptions } from "../../tasks/classify/classify.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";
import { describe } from "../help.ts";
import { addLabelFlags, loadLabels } from "../label-flags.ts";
import { alignedLines, showShare } from "../report.ts";
import { writeTable } from "../result-table.ts";
import { addTableFlags, runFlags } from "../table-command.ts";
import { note } from "../terminal.ts";

function recallLines({ known, recalls }: Classification): string[] {
  if (recalls.length === 0) return ["One listed node is too few to cross-validate the ranking."];
  const rows = recalls.map(({ top, recall, byChance, byDegree }) => [
    `top ${top}`,
    showShare(recall),
    showShare(byChance),
    byDegree === null ? "needs --graph" : showShare(byDegree),
  ]);
  const table = alignedLines([["within", "recall", "by chance", "by degree"], ...rows]);
  return [`Cross-validated recall of the ${counted(known, "listed node")}:`, ...table];
}

/** How far the predictions can be trusted. */
function trustLines(result: Classification): string[] {
  const { known, multiLabel, validation } = result;
  if (!validation) return recallLines(result);
  const { folds, microF1, macroF1, baseline } = validation;
  const scores = `${multiLabel ? "Micro-F1" : "accuracy"} ${microF1.toFixed(3)}, Macro-F1 ${macroF1.toFixed(3)}`;
  const chance = `always answering the commonest class gives ${baseline.toFixed(3)}`;
  return [`Cross-validated on ${counted(known, "labelled node")} in ${folds} folds: ${scores}; ${chance}.`];
}

export default function classifyCommand(command: Command): void {
  describe(command, {
    job: "vectors",
    about: "predict labels for the unlabelled nodes or, given a bare list of ids, rank all other nodes",
    example: "vectors.emb --labels labels.txt -o predicted.csv",
  });
  addLabelFlags(addTableFlags(command, classifyOptions));
  addGraphFlags(command.option("--graph <file>", "with a bare list: the graph, to compare with ranking by degree"));
  command.action(async (path: string, flags) => {
    const embedding = await loadEmbedding(path, flags);
    const labels = await loadLabels(flags, embedding.idTable);
    const graph = flags.graph === undefined ? undefined : await loadGraph(flags.graph, flags);
    const result = await classify(embedding, labels, { ...runFlags(classifyOptions, flags), graph });
    for (const line of trustLines(result)) note(line);
    if (result.predictions.length === 0) note("Every node has a label, so there is nothing to predict.");
    const rows = result.predictions.map(({ id, label, probability }) => [id, label, probability]);
    await writeTable(flags.output, { node: "text", label: "text", probability: "float64" }, rows);
  });
}

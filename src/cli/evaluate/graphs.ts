import type { Command, OptionValues } from "commander";
import { threadOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import type { Labels } from "../../core/graph/labels.ts";
import { resolveOptions } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { isFolder } from "../../node/paths.ts";
import { readTuLabels } from "../../node/tu-folder.ts";
import { graphScoreOptions } from "../../tasks/evaluate-graphs/evaluate-graphs.job.ts";
import { evaluateGraphs } from "../../tasks/evaluate-graphs/evaluate-graphs.ts";
import { addCollectionFlags, embedCollection } from "../collection-flags.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { addFlags, pickFlags, refuseFlags } from "../flags.ts";
import { describe } from "../help.ts";
import { addLabelFlags, loadLabels } from "../label-flags.ts";
import { addJsonFlag, printReport, showSummary } from "../report.ts";
import { terminal } from "../terminal.ts";

/** The seed is among the collection's flags, and serves both steps. */
const { seed: _seed, ...ownOptions } = graphScoreOptions;
const EMBEDDING_FLAGS = ["pool", "dimensions", "depth", "model", "method", "edgeType", "nodeType", "unlabelled"];

async function vectorsAndLabels(path: string, flags: OptionValues): Promise<[Embedding, Labels]> {
  const isCollection = flags.subgraphs !== undefined || (await isFolder(path));
  const own = isCollection && flags.labels === undefined && !flags.subgraphs ? await readTuLabels(path) : undefined;
  if (!isCollection)
    refuseFlags(flags, EMBEDDING_FLAGS, `needs a collection, and ${path} is not a folder. Leave it out.`);
  const embedding = await (isCollection ? embedCollection(path, flags) : loadEmbedding(path, flags));
  return [embedding, own ?? (await loadLabels(flags, embedding.idTable))];
}

async function run(path: string, flags: OptionValues): Promise<void> {
  const settings = resolveOptions(graphScoreOptions, pickFlags(graphScoreOptions, flags), "evaluate graphs");
  const [embedding, labels] = await vectorsAndLabels(path, flags);
  const result = await evaluateGraphs(embedding, labels, {
    ...settings,
    ...pickFlags(threadOptions, flags),
    ...terminal,
  });
  const { graphs, classes, folds, repeats, accuracy, baseline } = result;
  const times = repeats > 1 ? `, ${repeats} times` : "";
  printReport(flags.json, result, `${counted(graphs, "labelled graph")}, ${classes} classes, ${folds} folds${times}`, [
    ["classifier", "accuracy"],
    ["logistic regression", showSummary(accuracy)],
    ["always the commonest class", baseline.toFixed(3)],
  ]);
}

export default function graphsCommand(command: Command): void {
  describe(command, {
    about: "score whole-graph vectors by cross-validated accuracy",
    example: "vectors.emb --labels labels.txt",
  })
    .argument("<input>", "an embedding, or a collection to embed first; a TU folder brings its own labels")
    .action(run);
  addCollectionFlags(addLabelFlags(addJsonFlag(addFlags(command, ownOptions))));
}

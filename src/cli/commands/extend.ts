import type { Command, OptionValues } from "commander";
import { NodevecError } from "../../core/errors.ts";
import { readEmbedding } from "../../node/embedding-files.ts";
import { extend } from "../../tasks/extend/extend.ts";
import { addEmbeddingFlags, saveEmbedding } from "../embedding-flags.ts";
import { addFeatureFlags, loadFeatures } from "../feature-flags.ts";
import { declareFiles, EARLIER_MODEL } from "../files.ts";
import { addGraphFlags } from "../graph-flags.ts";
import { addGrowthFlags, loadGrownGraph } from "../growth-flags.ts";
import { describe } from "../help.ts";
import { terminal, timed } from "../terminal.ts";

async function run(modelPath: string, graphPath: string | undefined, flags: OptionValues): Promise<void> {
  if ((graphPath ?? flags.nodeFeatures) === undefined)
    throw new NodevecError("Give a graph, --node-features, or both.");
  const model = await timed("reading", () => readEmbedding(modelPath, terminal));
  const graph = graphPath === undefined ? undefined : await loadGrownGraph(graphPath, flags, model);
  const features = await loadFeatures(flags, graph ?? model);
  const { onlyNew, halfLife } = flags;
  await saveEmbedding(await extend(model, graph ?? [], { ...terminal, ...features, onlyNew, halfLife }), flags);
}

export default function define(command: Command): void {
  declareFiles(command, { model: EARLIER_MODEL });
  describe(command, {
    job: "embed",
    about: "give vectors to the new nodes of a grown graph, and keep the old ones",
    example: "vectors.emb new-edges.txt -o extended.emb",
  })
    .argument("<model>", "a .safetensors model, or any embedding")
    .argument("[graph]", "the grown graph, or only its new edges; not needed for new nodes that have only features")
    .action(run);
  addGraphFlags(addFeatureFlags(addGrowthFlags(addEmbeddingFlags(command))));
}

import { type Command, Option as Flag, type OptionValues } from "commander";
import { kernelMemoryOptions } from "../../compute/worker/memory-limits.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { divisionOptions } from "../../embed/distributed/division.ts";
import { type Checkpoint, type EmbedOptions, embed, embedWalks } from "../../embed/embed.ts";
import { halfLifeOf } from "../../embed/fading.ts";
import { resolveConfig } from "../../embed/methods/config.ts";
import { descentOptions } from "../../embed/trainer/options.ts";
import { checkpointOf, checkpointOptions } from "../../node/embed.ts";
import { readEmbedding } from "../../node/embedding-files.ts";
import { removeFile } from "../../node/output.ts";
import type { Cluster } from "../../tasks/compare/compare.ts";
import { addClusterFlags, withCluster } from "../cluster-flags.ts";
import { addEmbeddingFlags, checkOutput, keepsModel, saveEmbedding } from "../embedding-flags.ts";
import { addFeatureFlags, loadFeatures } from "../feature-flags.ts";
import { declareFiles, EARLIER_MODEL, INPUT } from "../files.ts";
import { addFlags, parseValue } from "../flags.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";
import { addGrowthFlags, loadGrownGraph } from "../growth-flags.ts";
import { describe } from "../help.ts";
import { addMethodFlags, pickMethodFlags } from "../method-flags.ts";
import { terminal } from "../terminal.ts";

async function embedCorpus(path: string, options: EmbedOptions, checkpoint?: Checkpoint): Promise<Embedding> {
  const { readWalks } = await import("../../node/read-walks.ts");
  // After Ctrl-C, walks must go on coming until the checkpoint is saved.
  return embedWalks(await readWalks(path, checkpoint ? {} : terminal), options, checkpoint);
}

async function embedGraph(
  path: string,
  flags: OptionValues,
  options: EmbedOptions,
  checkpoint?: Checkpoint,
): Promise<Embedding> {
  const graph = await (options.init ? loadGrownGraph(path, flags, options.init) : loadGraph(path, flags));
  await checkOutput(flags, graph.idTable, graph.csr.types);
  return embed(graph, { ...options, ...(await loadFeatures(flags, graph)) }, checkpoint);
}

async function run(argument: string | undefined, flags: OptionValues, cluster?: Cluster): Promise<void> {
  const inputs = [argument, flags.input, flags.corpus].filter((path) => path !== undefined);
  if (inputs.length !== 1) throw new NodevecError("Give one input: a graph file, - for stdin, or --corpus with walks.");
  if (flags.corpus && flags.nodeFeatures)
    throw new NodevecError("--node-features needs a graph, and --corpus gives walks.");
  const { workers, ...chosen } = pickMethodFlags({ epochs: flags.iter, ...flags });
  // A mistyped option should not wait for a large file to be read.
  if (!flags.init) resolveConfig(chosen);
  const halfLife = halfLifeOf(flags.halfLife);
  const checkpoint = await checkpointOf(flags);
  const init = flags.init && (await readEmbedding(flags.init, terminal));
  const options = {
    ...chosen,
    init,
    halfLife,
    onlyNew: flags.onlyNew,
    ...terminal,
    workers,
    cluster,
    kernelMemory: flags.kernelMemory,
    keepModel: keepsModel(flags),
  };
  await saveEmbedding(
    await (flags.corpus
      ? embedCorpus(flags.corpus, options, checkpoint)
      : embedGraph(inputs[0], flags, options, checkpoint)),
    flags,
  );
  if (checkpoint) await removeFile(flags.checkpoint);
}

export default function define(command: Command): void {
  describe(command, {
    job: "embed",
    about: "give every node of a graph a vector",
    example: "edges.txt -o vectors.emb --seed 1",
  })
    .argument("[graph]", "a graph file, or - for stdin")
    .option("--input <graph>", "the graph, as node2vec's command line names it")
    .option("--init <model>", "refresh an earlier model: train briefly on this graph, in the same space")
    .option("--corpus <walks>", "train on walks made elsewhere, one a line")
    .addOption(
      new Flag("--iter <n>", "node2vec's name for --epochs").argParser((text) =>
        parseValue(descentOptions.epochs, text),
      ),
    )
    .action((path, flags) => withCluster(flags, (cluster) => run(path, flags, cluster)));
  addGraphFlags(addMethodFlags(addFeatureFlags(addEmbeddingFlags(addGrowthFlags(command)))));
  addFlags(command, { ...checkpointOptions, ...kernelMemoryOptions }, "Long runs:");
  declareFiles(command, {
    input: INPUT,
    corpus: INPUT,
    init: EARLIER_MODEL,
    checkpoint: { kind: "output" },
  });
  addClusterFlags(command, divisionOptions);
}

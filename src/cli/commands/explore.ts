import { open } from "node:fs/promises";
import { basename } from "node:path";
import { Command, type OptionValues } from "commander";
import { kernelMemoryOptions } from "../../compute/worker/memory-limits.ts";
import { threadOptions } from "../../compute/worker/run.ts";
import { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Graph } from "../../core/graph/graph.ts";
import type { TypedIds } from "../../core/graph/typed-ids.ts";
import type { NodeTable } from "../../core/node-table.ts";
import { resolveOptions, taskSeedOption } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { embed } from "../../embed/embed.ts";
import { resolveConfig } from "../../embed/methods/config.ts";
import { clusterCount, sceneOptions } from "../../explorer/compose.ts";
import { SIGNATURE } from "../../explorer/document.ts";
import { explore, figure, figureOptions } from "../../explorer/explore.ts";
import { knownOf, type SceneData } from "../../explorer/known.ts";
import { checkWritable, isStdout, writeAtomically } from "../../node/output.ts";
import { eitherOptions, kindOfInput } from "../either-input.ts";
import { loadEmbedding } from "../embedding-input.ts";
import { addFeatureFlags, loadFeatures } from "../feature-flags.ts";
import { declareFiles } from "../files.ts";
import { addFlags, pickFlags, refuseFlags } from "../flags.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";
import { describe } from "../help.ts";
import { addLabelFlags, loadLabels } from "../label-flags.ts";
import { addMethodFlags, pickMethodFlags } from "../method-flags.ts";
import { addNodeTableFlags, loadNodeTable } from "../node-table-flags.ts";
import { note, terminal } from "../terminal.ts";

const [NODES_HEADING, FIGURE_HEADING] = ["Names and attributes:", "For a figure (.svg):"];
const drawingOptions = { ...sceneOptions, ...figureOptions, ...threadOptions };
/** These serve an embedding, its labels or its table as well. */
const SHARED_FLAGS = ["seed", "workers", "sheet", "encoding", "nodeId"];

function addTrainingFlags(command: Command): Command {
  return addFlags(addMethodFlags(addFeatureFlags(command)), kernelMemoryOptions, "Method:");
}

/** The flags that `add` gives a command, and that only a graph has a use for. */
function graphOnlyFlags(add: (command: Command) => Command): string[] {
  const names = add(new Command()).options.map((option) => option.attributeName());
  return names.filter((name) => !SHARED_FLAGS.includes(name));
}

/** A page in this folder that is named after the input. It replaces no file but an earlier page. */
async function usualOutput(path: string): Promise<string> {
  const output = `${path === "-" ? "nodevec" : basename(path).replace(/(?<=.)(\.\w+)?(\.gz)?$/i, "")}.html`;
  await checkWritable(output);
  const file = await open(output).catch(() => undefined);
  const start = await file?.read().finally(() => file.close());
  if (!start || start.buffer.includes(SIGNATURE)) return output;
  throw new NodevecError(`${output} exists, and is no page of nodevec. Pass -o to say where to write.`);
}

function wantsFigure(output: string, flags: OptionValues): boolean {
  if (/\.svg(\.gz)?$/i.test(output)) return true;
  if (!isStdout(output) && !/\.html?(\.gz)?$/i.test(output)) {
    throw new NodevecError(`Cannot tell what to write to ${output}. End it in .html for a page, or .svg for a figure.`);
  }
  refuseFlags(flags, Object.keys(figureOptions), "is for figures. Leave it out, or write to a .svg file.");
  return false;
}

async function loadData(flags: OptionValues, ids: TypedIds, graph?: Graph): Promise<SceneData> {
  const labels = flags.labels === undefined ? undefined : await loadLabels(flags, ids.idTable);
  const nodes: NodeTable[] = [];
  for (const path of flags.nodes ?? []) nodes.push(await loadNodeTable(path, flags, "nodes", ids));
  return { graph, labels, nodes };
}

async function fromEmbedding(path: string, flags: OptionValues): Promise<[Embedding, SceneData]> {
  refuseFlags(
    flags,
    graphOnlyFlags(addTrainingFlags),
    `is for embedding a graph, and ${path} is taken as vectors. Leave it out.`,
  );
  if (flags.types && !flags.graph) throw new NodevecError("--types describes the graph. Pass --graph too.");
  const embedding = await loadEmbedding(path, flags);
  const graph =
    flags.graph === undefined ? undefined : await loadGraph(flags.graph, flags, { attributes: flags.attributes });
  return [embedding, await loadData(flags, embedding, graph)];
}

async function fromGraph(path: string, flags: OptionValues): Promise<[Embedding, SceneData]> {
  if (flags.graph !== undefined) throw new NodevecError(`${path} is the graph. Leave out --graph.`);
  const { workers, ...method } = pickMethodFlags({ seed: taskSeedOption.fallback, ...flags });
  resolveConfig(method);
  const graph = await loadGraph(path, flags, { attributes: flags.attributes });
  const data = await loadData(flags, graph, graph);
  // A mistyped column should not wait for training.
  const blank = new Embedding({
    ids: graph.idTable,
    types: graph.types,
    vectors: new Float32Array(graph.nodeCount),
    dimensions: 1,
  });
  await knownOf(blank, { ...data, ...pickFlags(sceneOptions, flags) });
  clusterCount(graph.nodeCount, flags.k);
  const features = await loadFeatures(flags, graph);
  return [await embed(graph, { ...method, ...features, ...terminal, workers, kernelMemory: flags.kernelMemory }), data];
}

async function run(path: string, flags: OptionValues): Promise<void> {
  const output = flags.output ?? (await usualOutput(path));
  const isFigure = wantsFigure(output, flags);
  const given = pickFlags(drawingOptions, flags);
  resolveOptions({ ...drawingOptions, ...eitherOptions }, { ...given, as: flags.as }, "explore");
  const hasGraphFlags = graphOnlyFlags((command) => addGraphFlags(addTrainingFlags(command))).some(
    (name) => flags[name] !== undefined,
  );
  const kind = await kindOfInput(path, { as: flags.graph && "embedding", ...flags }, hasGraphFlags);
  const [embedding, data] = await (kind === "graph" ? fromGraph : fromEmbedding)(path, flags);
  const title = isFigure || path === "-" ? "" : basename(path);
  const content = await (isFigure ? figure : explore)(embedding, { title, ...given, ...data, ...terminal });
  await writeAtomically(output, [content], terminal);
  if (!isStdout(output)) note(`Wrote ${output}: ${counted(embedding.size, "node")}.`);
}

export default function exploreCommand(command: Command): void {
  declareFiles(command, { output: { kind: "output" } });
  describe(command, {
    job: "graph",
    about: "show a graph or an embedding as a self-contained page, or as an SVG figure",
    example: "edges.txt --labels labels.txt -o page.html",
  })
    .argument("<input>", "a graph, which is embedded first, or a file of vectors")
    .option(
      "-o, --output <file>",
      "PAGE.html or FIGURE.svg; - writes the page to stdout (default: the input's name, with .html)",
    )
    .option("--graph <file>", "for a file of vectors: its graph, for edges and degrees");
  addFlags(addLabelFlags(command), { ...eitherOptions, ...sceneOptions, ...threadOptions });
  const nodes = command.createOption("--nodes <file>", "a table with a row for each node; repeat for more tables");
  command.addOption(nodes.argParser((path, before: string[] = []) => [...before, path]).helpGroup(NODES_HEADING));
  const plain = command.createOption("--no-attributes", "leave the node attributes of the graph file out of the page");
  command.addOption(plain.helpGroup(NODES_HEADING));
  addNodeTableFlags(command, "nodes", "the table of nodes", NODES_HEADING);
  addFlags(command, figureOptions, FIGURE_HEADING)
    .optionsGroup(FIGURE_HEADING)
    .option("--no-names", "write no names")
    .option("--no-edges", "draw no edges");
  addGraphFlags(addTrainingFlags(command)).action(run);
}

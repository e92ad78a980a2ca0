// Every command at its defaults, as a whole process and as a call of the built library on inputs that are already read.
// Usage: tsx scripts/bench/commands.ts [NODES...] [SHAPE...] [COMMAND...]
import { join } from "node:path";
import type * as Library from "../../src/node.ts";
import { type Files, filesOf, folder, out, type Row, shapes } from "../lib/generated.ts";
import { nodevec } from "../lib/run.ts";

const library: typeof Library = await import(new URL("../../dist/node/index.js", import.meta.url).href);
const SIZES = [1000, 50_000];
const SHAPES = ["power-law", "bipartite", "weighted-directed"];

async function inputsOf(files: Files, directed: boolean): Promise<Inputs> {
  const graph = await library.readGraph(files.graph, { directed });
  const vectors = await library.embed(graph);
  await library.writeEmbedding(vectors, files.vectors);
  const old = await library.embed(
    [...graph.edges()].filter((edge) => !edge.slice(0, 2).some((id) => Number(id) % 10 === 9)),
  );
  await library.writeEmbedding(old, files.old);
  const [labels, parts, clusters] = await Promise.all(
    [files.labels, files.parts, files.clusters].map((path) => library.readLabels(path)),
  );
  return { graph, vectors, old, labels, parts, clusters, pairs: await library.readPairs(files.pairs) };
}

interface Inputs
  extends Record<"vectors" | "old", Library.Embedding>,
    Record<"labels" | "parts" | "clusters", Library.Labels> {
  graph: Library.Graph;
  pairs: [string, string][];
}
type Command = [words: (files: Files) => Row, call: (inputs: Inputs) => Promise<unknown>];

async function exhaust(items: AsyncIterable<unknown> | Iterable<unknown>): Promise<void> {
  for await (const _ of items);
}

const commands: Record<string, Command> = {
  info: [(f) => ["info", f.graph], (i) => library.estimate(i.graph)],
  embed: [(f) => ["embed", f.graph, ...out("emb")], (i) => library.embed(i.graph)],
  extend: [(f) => ["extend", f.old, f.graph, ...out("emb")], (i) => library.extend(i.old, i.graph)],
  walk: [(f) => ["walk", f.graph, ...out("txt")], (i) => exhaust(library.walk(i.graph))],
  links: [(f) => ["links", f.graph, ...out("tsv")], async (i) => exhaust(await library.links(i.graph))],
  "links-pairs": [
    (f) => ["links", f.graph, "--pairs", f.pairs, ...out("tsv")],
    async (i) => exhaust(await library.links(i.graph, { pairs: i.pairs })),
  ],
  communities: [(f) => ["communities", f.graph, ...out("tsv")], (i) => library.communities(i.graph)],
  "embed-graphs": [
    (f) => ["embed-graphs", f.graph, "--subgraphs", f.parts, ...out("emb")],
    (i) => library.embedSubgraphs(i.graph, i.parts),
  ],
  compare: [
    (f) => ["compare", f.graph, "--labels", f.labels, "--methods", "auto,propagation"],
    (i) => library.compare(i.graph, { labels: i.labels, methods: ["auto", "propagation"] }),
  ],
  explore: [
    (f) => ["explore", f.vectors, "--graph", f.graph, ...out("html")],
    (i) => library.explore(i.vectors, { graph: i.graph }),
  ],
  "evaluate-links": [(f) => ["evaluate", "links", f.graph], (i) => library.evaluateLinks(i.graph)],
  "evaluate-top": [
    (f) => ["evaluate", "links", f.graph, "--top", 10],
    (i) => library.evaluateTopLinks(i.graph, { top: 10 }),
  ],
  "evaluate-nodes": [
    (f) => ["evaluate", "nodes", f.vectors, "--labels", f.labels],
    (i) => library.evaluateNodes(i.vectors, i.labels),
  ],
  "evaluate-graphs": [
    (f) => ["evaluate", "graphs", f.vectors, "--labels", f.labels],
    (i) => library.evaluateGraphs(i.vectors, i.labels),
  ],
  "evaluate-clusters": [
    (f) => ["evaluate", "clusters", f.clusters, "--graph", f.graph, "--labels", f.labels],
    (i) => library.evaluateClusters(i.clusters, { graph: i.graph, labels: i.labels }),
  ],
  convert: [
    (f) => ["convert", f.vectors, ...out("parquet")],
    (i) => library.writeEmbedding(i.vectors, join(folder, "out.parquet")),
  ],
  similar: [(f) => ["similar", f.vectors, 0], (i) => library.similar(i.vectors, "0")],
  "similar-all": [
    (f) => ["similar", f.vectors, "--all", ...out("tsv")],
    async (i) => exhaust(await library.similarToEach(i.vectors, "all")),
  ],
  classify: [
    (f) => ["classify", f.vectors, "--labels", f.labels, ...out("tsv")],
    (i) => library.classify(i.vectors, i.labels),
  ],
  cluster: [(f) => ["cluster", f.vectors, ...out("tsv")], (i) => library.cluster(i.vectors)],
  anomalies: [(f) => ["anomalies", f.vectors, ...out("tsv")], (i) => library.anomalies(i.vectors)],
  "edge-features": [
    (f) => ["edge-features", f.vectors, f.pairs, ...out("tsv")],
    (i) => library.edgeFeatures(i.vectors, i.pairs),
  ],
};

const words = process.argv.slice(2);
const chosen = <Name>(named: Name[], usual: Name[]): Name[] => (named.length > 0 ? named : usual);
const unknown = words.find((word) => !(word in shapes || word in commands || Number(word) > 0));
if (unknown) throw new Error(`${unknown} is none of ${Object.keys({ ...shapes, ...commands }).join(", ")}.`);

console.log("| command | graph | nodes | seconds: command | library |\n| --- | --- | --- | --- | --- |");
for (const nodes of chosen(words.map(Number).filter(Boolean), SIZES)) {
  for (const [index, shape] of chosen(
    words.filter((word) => word in shapes),
    SHAPES,
  ).entries()) {
    const [files, directed] = [filesOf(shape, nodes), shape.endsWith("directed")];
    const inputs = await inputsOf(files, directed);
    for (const name of chosen(
      words.filter((word) => word in commands),
      Object.keys(commands),
    )) {
      const [wordsOf, call] = commands[name];
      const readsGraph = wordsOf(files).includes(files.graph);
      if (!readsGraph && index > 0) continue;
      const { seconds } = nodevec(...wordsOf(files), ...(readsGraph && directed ? ["--directed"] : []));
      const began = performance.now();
      await call(inputs);
      const called = (performance.now() - began) / 1000;
      console.log(`| ${[name, shape, nodes, seconds.toFixed(2), called.toFixed(2)].join(" | ")} |`);
    }
  }
}

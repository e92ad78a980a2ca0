// tsx scripts/bench/fast-methods.ts DATA_FOLDER [--json] [--chart FILE.svg] [ROW]...
// Whole commands beside FastRP, ProNE and gensim, with each score beside its time. The rows are listed at the end. Naming
// none runs all but those that take minutes, and --chart runs those too. $PYTHON needs SciPy, scikit-learn and gensim.
// The peers' times are of their computation alone.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  type Embedding,
  embed,
  evaluateLinks,
  evaluateNodes,
  readEmbedding,
  readGraph,
  readLabels,
} from "../../src/node.ts";
import { accuracyChart, type ChartPoint } from "../lib/accuracy-chart.ts";
import { dataFolder, edgesOf, labelsOf } from "../lib/data.ts";
import { median } from "../lib/figures.ts";
import { nodevec, nodevecWithMemory, python, scratchFolder } from "../lib/run.ts";

interface Measurement {
  method: string;
  graph: string;
  seconds: number;
  coreSeconds?: number;
  peakBytes?: number;
  /** On com-dblp: the time as a multiple of FastRP's. */
  units?: number;
  /** For the library call: ProNE's time as a multiple of it. */
  timesProne?: number;
  measure: string;
  score: number;
}
type Words = (string | number)[];
type Timing = Pick<Measurement, "seconds" | "coreSeconds" | "peakBytes">;

const data = dataFolder();
const scratch = scratchFolder();
const [residual, vectors, text, corpus, table] = [
  "residual.txt",
  "vectors.npy",
  "gensim.emb",
  "walks.txt",
  "table.tsv",
].map((name) => join(scratch, name));
const whole = edgesOf(data, "com-dblp");
const HALF = "com-dblp less half its edges";
const REPEATS = 5;
/** A run of this many seconds is not repeated. */
const LONG_RUN = 20;
/** `links` is scored on a second run, without every so-manyth edge. */
const HIDDEN_EVERY = 100;

function peer(method: string, edges: string): Timing {
  return { seconds: Number(python(import.meta.url, "fast_methods.py", method, edges, vectors).stdout) };
}

function command(...args: Words): Timing {
  const { seconds, peakBytes, stderr } = nodevecWithMemory(...args);
  return { seconds, peakBytes, coreSeconds: Number(/core seconds (\S+)/.exec(stderr)?.[1]) };
}

function medianRun(time: () => Timing): Timing {
  const runs = [time()];
  while (runs.length < REPEATS && runs[0].seconds < LONG_RUN) runs.push(time());
  return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1];
}

function writeEdges(edges: Iterable<readonly unknown[]>): void {
  writeFileSync(residual, Array.from(edges, ([u, v]) => `${u} ${v}\n`).join(""));
}

function embedding(method: string, edges: string, ...options: Words): Timing {
  return command("embed", edges, "--method", method, "-o", vectors, ...options);
}

/** Each embeds an edge list, and leaves its vectors at `vectors`, or gensim's at `text`. */
const EMBEDDERS: Record<string, (edges: string, walks: Words) => Timing> = {
  FastRP: (edges) => peer("fastrp", edges),
  propagation: (edges) => embedding("propagation", edges),
  auto: (edges) => embedding("auto", edges),
  deepwalk: (edges, walks) => embedding("deepwalk", edges, ...walks),
  ProNE: (edges) => peer("prone", edges),
  gensim(edges, walks) {
    nodevec("walk", edges, "-o", corpus, ...walks);
    return { seconds: Number(python(import.meta.url, "gensim_train.py", corpus, text, 2, 1).stdout) };
  },
};
const PEERS = ["FastRP", "ProNE", "gensim"];

function vectorsOf(method: string): Promise<Embedding> {
  return readEmbedding(method === "gensim" ? text : vectors);
}

/** Hides half of com-dblp's edges, the same each time. `time` embeds `residual`. */
async function onHalf(method: string, time: () => Timing): Promise<Measurement> {
  let timing: Timing = { seconds: Number.NaN };
  const { scores } = await evaluateLinks(await readGraph(whole), {
    repeats: 1,
    embed(graph) {
      writeEdges(graph.edges());
      timing = time();
      return vectorsOf(method);
    },
  });
  return { method, graph: HALF, ...timing, measure: "link AUC", score: scores[0].auc.mean };
}

async function labelScore(graph: string, result: Embedding): Promise<Pick<Measurement, "graph" | "measure" | "score">> {
  const { scores } = await evaluateNodes(result, await readLabels(labelsOf(data, graph)), { ratios: [0.1] });
  return { graph, measure: "Micro-F1 at 10%", score: scores[0].microF1.mean };
}

async function onBlogCatalog(method: string): Promise<Measurement> {
  const timing = medianRun(() =>
    EMBEDDERS[method](edgesOf(data, "blogcatalog"), ["--num-walks", 10, "--walk-length", 80]),
  );
  return { method, ...timing, ...(await labelScore("blogcatalog", await vectorsOf(method))) };
}

async function links(): Promise<Measurement> {
  const timing = command("links", whole, "--top", 10, "-o", table);
  const edges = [...(await readGraph(whole)).edges()];
  writeEdges(edges.filter((_, index) => index % HIDDEN_EVERY > 0));
  nodevec("links", residual, "--top", 10, "-o", table);
  const listed = new Set(readFileSync(table, "utf8").match(/^[^\t]+\t[^\t]+/gm));
  const hidden = edges.filter((_, index) => index % HIDDEN_EVERY === 0);
  const found = hidden.flatMap(([u, v]) => [`${u}\t${v}`, `${v}\t${u}`]).filter((pair) => listed.has(pair));
  return {
    method: "links",
    graph: "com-dblp",
    ...timing,
    measure: "recall at 10",
    score: found.length / hidden.length / 2,
  };
}

function communities(): Measurement {
  const timing = command("communities", whole, "-o", table);
  const { stdout } = nodevec("evaluate", "clusters", table, "--labels", labelsOf(data, "com-dblp"), "--json");
  return {
    method: "communities",
    graph: "com-dblp",
    ...timing,
    measure: "best-match F1",
    score: JSON.parse(stdout).bestMatchF1,
  };
}

async function netmf(): Promise<Measurement> {
  const scored = await onHalf("netmf", () => embedding("netmf", residual));
  return { ...scored, graph: "com-dblp", ...embedding("netmf", whole), measure: "link AUC, on half the edges" };
}

/** The library call and ProNE, in turn. */
async function besideProne(name: string): Promise<Measurement[]> {
  const graph = await readGraph(edgesOf(data, name));
  const [ours, theirs]: number[][] = [[], []];
  const results = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    theirs.push(peer("prone", edgesOf(data, name)).seconds);
    const began = performance.now();
    results.push(await embed(graph));
    ours.push((performance.now() - began) / 1000);
  }
  const [seconds, prone] = [median(ours), median(theirs)];
  return [
    { method: "ProNE, in turn", seconds: prone, ...(await labelScore(name, await vectorsOf("ProNE"))) },
    { method: "auto, library call", seconds, timesProne: prone / seconds, ...(await labelScore(name, results[0])) },
  ];
}

type Row = () => Measurement | Promise<Measurement | Measurement[]>;
const FEW_WALKS = ["--num-walks", 2, "--walk-length", 40];
const ROWS: Record<string, Row> = {
  ...Object.fromEntries(
    Object.entries(EMBEDDERS).map(([name, run]) => [
      name,
      () => onHalf(name, () => medianRun(() => run(residual, FEW_WALKS))),
    ]),
  ),
  links,
  communities,
  netmf,
  ...Object.fromEntries(Object.keys(EMBEDDERS).map((name) => [`blogcatalog:${name}`, () => onBlogCatalog(name)])),
  "library:dblp": () => besideProne("dblp"),
  "library:blogcatalog": () => besideProne("blogcatalog"),
};
const SLOW_ROWS = ["deepwalk", "ProNE", "gensim", "blogcatalog:deepwalk", "blogcatalog:gensim"];

const { values: flags, positionals: named } = parseArgs({
  args: process.argv.slice(3),
  options: { json: { type: "boolean" }, chart: { type: "string" } },
  allowPositionals: true,
});
const known = Object.keys(ROWS);
if (named.some((name) => !known.includes(name))) throw new Error(`The rows are ${known.join(", ")}.`);
const wanted = named.length > 0 ? named : known.filter((name) => flags.chart || !SLOW_ROWS.includes(name));

const rows: Measurement[] = [];
const needsUnit = wanted.some((name) => !name.includes(":"));
for (const [name, measure] of Object.entries(ROWS)) {
  if (wanted.includes(name) || (name === "FastRP" && needsUnit)) rows.push(...[await measure()].flat());
}
for (const row of rows) if (row.graph.startsWith("com-dblp")) row.units = row.seconds / rows[0].seconds;

if (flags.chart) {
  const pointsOn = (graph: string): ChartPoint[] =>
    rows
      .filter((row) => row.graph === graph && row.method in EMBEDDERS)
      .map(({ method, seconds, score }) => ({ name: method, seconds, score, isPeer: PEERS.includes(method) }));
  const panels = [
    { title: "Labelling BlogCatalog (10,000 nodes)", measure: "Micro-F1", points: pointsOn("blogcatalog") },
    { title: "Predicting links on com-dblp (317,000 nodes)", measure: "AUC", points: pointsOn(HALF) },
  ];
  writeFileSync(flags.chart, accuracyChart(panels));
}
if (flags.json) console.log(JSON.stringify(rows, null, 2));
else {
  console.log("| method | graph | seconds | units | ProNE ÷ this | core-seconds | peak MB | score |");
  console.log(`|${" --- |".repeat(8)}`);
  for (const { method, graph, seconds, units, timesProne, coreSeconds, peakBytes, measure, score } of rows) {
    const times = [seconds, units, timesProne, coreSeconds].map((value) => value?.toFixed(2));
    const cells = [method, graph, ...times, peakBytes && Math.round(peakBytes / 1e6), `${measure} ${score.toFixed(3)}`];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

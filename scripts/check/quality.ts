// tsx scripts/check/quality.ts DATA_FOLDER [published | efge | sigma | deepwalk | propagation | auto | extend]...
// The trainer's and auto's scores under the independent scikit-learn judge. Every run is seeded.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { classify, type Embedding, embed, extend, readGraph, readLabels } from "../../src/node.ts";
import { dataFolder, edgesOf, judgeLinks, judgeNodes, labelsOf, paperTables } from "../lib/data.ts";
import { expectFigure, mean } from "../lib/figures.ts";
import { nodevec, python, scratchFolder } from "../lib/run.ts";

const data = dataFolder();
const scratch = scratchFolder();
const vectors = join(scratch, "vectors.emb");
const paper = paperTables(data);
const SEEDS = [1, 2, 3];

/** The mean over `seeds` of Micro-F1 at each ratio, where `make` writes `vectors`. */
function judged(graph: string, ratios: number[], seeds: number[], make: (seed: number) => unknown): number[] {
  const runs = seeds.map((seed) => {
    make(seed);
    return judgeNodes(data, vectors, graph, ratios);
  });
  return ratios.map((_, index) => mean(runs.map((run) => run[index])));
}

function embedding(graph: string, ...options: (string | number)[]): (seed: number) => unknown {
  return (seed) => nodevec("embed", edgesOf(data, graph), "-o", vectors, "--seed", seed, ...options);
}

function efge(): void {
  for (const graph of ["cora", "citeseer"]) {
    for (const method of ["efge-bern", "efge-pois", "efge-norm"]) {
      const row = paper.filter((cell) => cell.task === "nodes" && cell.graph === graph && cell.method === method);
      const scores = judged(
        graph,
        row.map((cell) => cell.ratio),
        SEEDS,
        embedding(graph, "--method", method),
      );
      expectFigure(
        `${graph}, ${method}, worst column against Table 1`,
        Math.min(...row.map((cell, i) => scores[i] - cell.score)),
        "≥",
        -0.015,
      );
    }
  }
}

function propagation(): void {
  for (const [graph, least] of Object.entries({ cora: 0.78, citeseer: 0.54, dblp: 0.62 })) {
    const [score] = judged(graph, [0.1], SEEDS, embedding(graph, "--method", "propagation"));
    expectFigure(`${graph}, propagation, Micro-F1 at 10%`, score, "≥", least);
  }
}

/** The Normal must learn at any σ, with no other option. */
function sigma(): void {
  for (const value of [0.1, 2, 4, 16]) {
    const [score] = judged("citeseer", [0.1], [1], embedding("citeseer", "--method", "efge-norm", "--sigma", value));
    expectFigure(`citeseer, efge-norm at σ = ${value}, 10% of labels`, score, "≥", 0.5);
  }
}

function deepwalk(): void {
  const walks = join(scratch, "walks.txt");
  for (const [graph, count, length] of [
    ["cora", 80, 10],
    ["blogcatalog", 10, 80],
  ] as const) {
    const shape = ["--num-walks", count, "--walk-length", length];
    const ours = judged(graph, [0.1, 0.5], SEEDS, embedding(graph, "--method", "deepwalk", ...shape));
    const theirs = judged(graph, [0.1, 0.5], SEEDS, (seed) => {
      nodevec("walk", edgesOf(data, graph), "-o", walks, "--seed", seed, ...shape);
      python(import.meta.url, "../bench/gensim_train.py", walks, vectors, 2, seed);
    });
    for (const [i, share] of ["10%", "50%"].entries())
      expectFigure(`${graph}, deepwalk at ${share}`, ours[i], "≥", theirs[i] - 0.005);
  }
}

function best(task: string, graph: string, ratio: number): number {
  return Math.max(
    ...paper
      .filter((cell) => cell.task === task && cell.graph === graph && cell.ratio === ratio)
      .map((cell) => cell.score),
  );
}

function autoNodes(): void {
  const ratios = [...new Set(paper.filter((cell) => cell.task === "nodes").map((cell) => cell.ratio))];
  for (const [graph, seeds] of [
    ["cora", SEEDS],
    ["citeseer", SEEDS],
    ["dblp", [1]],
  ] as const) {
    const scores = judged(graph, ratios, [...seeds], embedding(graph));
    const leads = ratios.map((ratio, i) => scores[i] - best("nodes", graph, ratio));
    console.log(`${graph}, auto: ${scores.map((score) => score.toFixed(3)).join(" ")}`);
    expectFigure(`${graph}, auto, mean lead over Table 1's best`, mean(leads), "≥", 0);
    expectFigure(`${graph}, auto, worst column`, Math.min(...leads), "≥", -0.005);
  }
  const bounds = { blogcatalog: [0.38, 0.42], ppi: [0.2, 0.245], "email-eu-core": [0.6, 0.73] };
  for (const [graph, targets] of Object.entries(bounds)) {
    const scores = judged(graph, [0.1, 0.5], [1], embedding(graph));
    for (const [i, share] of ["10%", "50%"].entries())
      expectFigure(`${graph}, auto at ${share}`, scores[i], "≥", targets[i]);
  }
}

function autoLinks(): void {
  for (const graph of new Set(paper.filter((cell) => cell.task === "links").map((cell) => cell.graph))) {
    expectFigure(
      `${graph}, auto, link AUC`,
      judgeLinks(data, graph, "--seed 1"),
      "≥",
      best("links", graph, 0.5) - 0.01,
    );
  }
}

/** The cells of the table in docs/results.md whose header starts with `corner`, header first. */
function resultsTable(corner: string): string[][] {
  const page = readFileSync(new URL("../../docs/results.md", import.meta.url), "utf8");
  const table = page.split("\n\n").find((block) => block.startsWith(`| ${corner} |`));
  if (!table) throw new Error(`docs/results.md has no table that starts with "${corner}".`);
  const [header, , ...rows] = table.trim().split("\n");
  return [header, ...rows].map((row) =>
    row
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

/**
 * `auto` against the figures that docs/results.md gives for it, briefly: one seed, and labels at 10% only. The margin
 * for labels is the whole spread of CiteSeer's three seeds; link AUC, a mean of three splits, gets a smaller one.
 */
function published(): void {
  const [shares, ...rows] = resultsTable("share of labels");
  for (const row of rows) {
    const graph = row[0].toLowerCase();
    const [score] = judged(graph, [0.1], [1], embedding(graph));
    const figure = Number.parseFloat(row[shares.indexOf("10%")]);
    expectFigure(`${graph}, auto, Micro-F1 at 10%`, score, "≥", figure - 0.01);
  }
  const [graphs, figures] = resultsTable("CiteSeer");
  for (const [i, name] of graphs.entries()) {
    const graph = name.toLowerCase();
    const figure = Number.parseFloat(figures[i]);
    expectFigure(`${graph}, auto, link AUC`, judgeLinks(data, graph, "--seed 1"), "≥", figure - 0.007);
  }
}

/** With a tenth of Cora's nodes added: a classifier fitted on the old nodes, against one after a full retraining. */
async function extension(): Promise<void> {
  const [graph, labels] = await Promise.all([readGraph(edgesOf(data, "cora")), readLabels(labelsOf(data, "cora"))]);
  const added = new Set(graph.ids.filter((_, node) => node % 10 === 5));
  const oldEdges = [...graph.edges()].filter(([u, v]) => !added.has(u) && !added.has(v));
  const accuracy = async (all: Embedding): Promise<number> => {
    const { predictions } = await classify(
      all,
      [...labels].filter(([id]) => !added.has(id)),
    );
    return mean(predictions.map(({ id, label }) => Number(labels.get(id)?.[0] === label)));
  };
  for (const method of ["auto", "efge-bern", "efge-pois", "efge-norm", "deepwalk", "node2vec"] as const) {
    const extended = await accuracy(await extend(await embed(oldEdges, { method, seed: 1 }), graph));
    expectFigure(
      `cora, extend after ${method}`,
      extended,
      "≥",
      (await accuracy(await embed(graph, { method, seed: 1 }))) - 0.03,
    );
  }
}

const wanted = process.argv.slice(3);
for (const [name, part] of Object.entries({
  published,
  efge,
  sigma,
  deepwalk,
  propagation,
  "auto:nodes": autoNodes,
  "auto:links": autoLinks,
  extend: extension,
})) {
  if (wanted.length === 0 || wanted.some((prefix) => name.startsWith(prefix))) await part();
}

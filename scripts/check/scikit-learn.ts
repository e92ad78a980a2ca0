// On the same vectors and splits, our scores agree with scikit-learn's. Usage: scikit-learn.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Embedding } from "../../src/core/embedding.ts";
import type { Graph } from "../../src/core/graph/graph.ts";
import type { Labels } from "../../src/core/graph/labels.ts";
import { embed } from "../../src/embed/embed.ts";
import { ratioSplit } from "../../src/learn/classification/scores.ts";
import { EDGE_FEATURES } from "../../src/learn/pair-features.ts";
import { vectorsFor } from "../../src/learn/vectors.ts";
import { readGraph } from "../../src/node/read-graph.ts";
import { readLabels } from "../../src/node/read-labels.ts";
import { anomalies } from "../../src/tasks/anomalies/anomalies.ts";
import { classify } from "../../src/tasks/classify/classify.ts";
import { cluster } from "../../src/tasks/cluster/cluster.ts";
import { evaluateClusters } from "../../src/tasks/evaluate-clusters/evaluate-clusters.ts";
import { evaluateLinks } from "../../src/tasks/evaluate-links/evaluate-links.ts";
import { nthSplit } from "../../src/tasks/evaluate-links/scores.ts";
import { evaluateNodes } from "../../src/tasks/evaluate-nodes/evaluate-nodes.ts";
import { largestComponent } from "../../src/tasks/links/edge-split.ts";
import { similarToEach } from "../../src/tasks/similar/similar.ts";
import { dataFolder, edgesOf, labelsOf } from "../lib/data.ts";
import { expectFigure } from "../lib/figures.ts";
import { python, scratchFolder } from "../lib/run.ts";

const TOLERANCE = 0.002;
const METHOD = { method: "efge-pois", numWalks: 40, walkLength: 10, seed: 1 } as const;
const data = dataFolder();
const scratch = scratchFolder();

/** The figures that the function `task` of scikit-learn.py gives. */
function theirs(task: string, { vectors, dimensions }: Embedding, given: object): number[] {
  const [json, binary] = [join(scratch, "given.json"), join(scratch, "vectors.bin")];
  const asList = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? [...(value as Uint32Array)] : value;
  writeFileSync(json, JSON.stringify({ ...given, dimensions }, asList));
  writeFileSync(binary, vectors);
  return JSON.parse(python(import.meta.url, "scikit-learn.py", task, json, binary).stdout);
}

function expectAgreement(name: string, ours: number[], reference: number[], tolerance: number = TOLERANCE): void {
  const gaps = ours.length === reference.length ? ours.map((figure, i) => Math.abs(figure - reference[i])) : [Infinity];
  expectFigure(`${name}: largest gap in ${ours.length} figures`, Math.max(...gaps), "≤", tolerance);
}

/** A graph with its labels, and an embedding of the labelled nodes in the labels' order. */
async function load(name: string): Promise<{ graph: Graph; labels: Labels; embedding: Embedding }> {
  const [graph, all] = [await readGraph(edgesOf(data, name)), await readLabels(labelsOf(data, name))];
  const whole = await embed(graph, METHOD);
  // Nodes with no edge share the zero vector, so one near tie between two classes would flip them all at once.
  const labels = new Map([...all].filter(([id]) => whole.get(id).some((value) => value !== 0)));
  const { values, dimensions } = vectorsFor(whole, [...labels.keys()]);
  return { graph, labels, embedding: new Embedding({ ids: labels.keys(), vectors: values, dimensions }) };
}

async function checkNodes(name: string, embedding: Embedding, labels: Labels): Promise<void> {
  const ratios = [0.1, 0.5];
  const repeats = [0, 1];
  const { scores } = await evaluateNodes(embedding, labels, { ratios, repeats: repeats.length, seed: 0 });
  const ours = scores.flatMap(({ microF1, macroF1 }) => repeats.flatMap((i) => [microF1.runs[i], macroF1.runs[i]]));
  const splits = ratios.flatMap((ratio) => repeats.map((repeat) => ratioSplit(embedding.size, ratio, 0, repeat)));
  expectAgreement(
    `${name}, Micro- and Macro-F1`,
    ours,
    theirs("nodes", embedding, { labels: [...labels.values()], splits }),
  );
}

async function checkLinks(name: string, directed: boolean): Promise<void> {
  const graph = await readGraph(edgesOf(data, name), { directed });
  const embeddings: Embedding[] = [];
  const keep = async (residual: Graph): Promise<Embedding> =>
    embeddings[embeddings.push(await embed(residual, METHOD)) - 1];
  const settings = { hide: 0.5, seed: 0 };
  const { scores } = await evaluateLinks(graph, { ...settings, embed: keep, feature: "all", repeats: 1 });
  const ours = scores.slice(0, EDGE_FEATURES.length).flatMap((row) => [row.auc.mean, row.averagePrecision.mean]);
  const { train, test } = nthSplit(largestComponent(graph.csr).component, settings, 0);
  const reference = theirs("links", embeddings[0], { train, test, features: EDGE_FEATURES });
  expectAgreement(`${name}, AUC and average precision`, ours, reference);
}

async function checkClusters({ ids, csr }: Graph, embedding: Embedding, labels: Labels): Promise<void> {
  const found = await cluster(embedding, { k: 7, metric: "euclidean" });
  const pairs = ids.flatMap((id, node) =>
    Array.from(csr.targets.subarray(csr.offsets[node], csr.offsets[node + 1]), (other) => [id, ids[other]] as const),
  );
  const { nmi, ari, modularity } = await evaluateClusters(found, { labels, graph: pairs });
  const edges = pairs.map((pair) => pair.map((id) => embedding.idTable.indexOf(id)));
  const given = { found: [...found.assignments.values()], labels: [...labels.values()].flat(), edges };
  expectAgreement(
    "cora, NMI, ARI and modularity",
    [nmi, ari, modularity].map(Number),
    theirs("clusters", embedding, given),
  );
  expectFigure("cora, k-means inertia ÷ theirs", found.inertia / theirs("inertia", embedding, { k: 7 })[0], "≤", 1.01);
}

async function checkRows(embedding: Embedding, labels: Labels): Promise<void> {
  const known = [...labels].slice(0, 500);
  const { predictions } = await classify(embedding, known, { regularization: 1 });
  const reference = theirs("classify", embedding, { labels: known.map(([, [label]]) => label) });
  expectAgreement(
    "cora, probabilities",
    predictions.map(({ probability }) => probability),
    reference,
    0.01,
  );
  const cosines = [...(await similarToEach(embedding, "all"))].flatMap(({ neighbours }) =>
    neighbours.map(({ score }) => score),
  );
  expectAgreement("cora, cosines of the top 10", cosines, theirs("similar", embedding, { top: 10 }), 1e-5);
  const distances = (await anomalies(embedding)).map(({ score }) => score);
  expectAgreement("cora, anomaly scores", distances, theirs("anomalies", embedding, { neighbours: 10 }), 1e-3);
}

const [cora, ppi] = [await load("cora"), await load("ppi")];
await checkNodes("cora", cora.embedding, cora.labels);
await checkNodes("ppi (multi-label)", ppi.embedding, ppi.labels);
await checkLinks("cora", false);
await checkLinks("email-eu-core", true);
await checkClusters(cora.graph, cora.embedding, cora.labels);
await checkRows(cora.embedding, cora.labels);

import { describe, expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { Embedding } from "../../src/core/embedding.ts";
import { plantedGraph } from "../../src/core/graph/generators.ts";
import { Graph } from "../../src/core/graph/graph.ts";
import { Random } from "../../src/core/random.ts";
import { NeighbourIndex } from "../../src/learn/neighbours/neighbour-index.ts";
import { rankRows } from "../../src/learn/neighbours/top-k.ts";
import { loadVectors, vectorsOf } from "../../src/learn/vectors.ts";
import { anomalies } from "../../src/tasks/anomalies/anomalies.ts";
import { boundedScores, meanDistances } from "../../src/tasks/anomalies/scores.ts";
import { classify } from "../../src/tasks/classify/classify.ts";
import { cluster } from "../../src/tasks/cluster/cluster.ts";
import { edgeFeatures } from "../../src/tasks/edge-features/edge-features.ts";
import { evaluateClusters } from "../../src/tasks/evaluate-clusters/evaluate-clusters.ts";
import { evaluateLinks } from "../../src/tasks/evaluate-links/evaluate-links.ts";
import { evaluateNodes } from "../../src/tasks/evaluate-nodes/evaluate-nodes.ts";
import { similar, similarToEach } from "../../src/tasks/similar/similar.ts";
import { withJob } from "../support/job.ts";
import { blobs, embeddingOf } from "../support/vectors.ts";

const near = (value) => expect.closeTo(value, 5);
const idsOf = (list) => list.map(({ id }) => id);
const { embedding, labels } = blobs({ groups: 4, size: 50 });

describe("similar", () => {
  const people = embeddingOf({ alice: [1, 0], bob: [3, 4], carol: [0, 2], dave: [-1, 0], nobody: [0, 0] });

  test("ranks by cosine or dot product, without the node itself", async () => {
    expect(await similar(people, "bob", { top: 2 })).toEqual([
      { id: "carol", score: near(0.8) },
      { id: "alice", score: near(0.6) },
    ]);
    expect(await similar(people, [0, 1], { top: 1, metric: "dot" })).toEqual([{ id: "bob", score: 4 }]);
    expect(idsOf(await similar(people, "alice", { top: 99 }))).toEqual(["bob", "carol", "dave"]);
  });

  test.each(["cosine", "dot"])("all nodes at once give what each gives alone, by %s", async (metric) => {
    for (const vectors of [people, blobs({ groups: 3, size: 20, noise: 1 }).embedding]) {
      const all = [...(await similarToEach(vectors, "all", { metric }))];
      expect(idsOf(all)).toEqual(vectors.ids);
      for (const { id, neighbours } of all) {
        expect(neighbours).toEqual(
          (await similar(vectors, id, { metric })).map((one) => ({ ...one, score: near(one.score) })),
        );
      }
    }
  });

  test("keeps to a type that is recorded, given, or part of the id", async () => {
    const rows = { "user:1": [1, 0], "user:2": [1, 0], "item:1": [0, 1] };
    const recorded = embeddingOf(rows, { names: ["person", "film"], of: Uint16Array.of(0, 0, 1) });
    expect(idsOf(await similar(recorded, "user:1", { type: "film" }))).toEqual(["item:1"]);
    expect(idsOf(await similar(embeddingOf(rows), "user:1", { type: "item" }))).toEqual(["item:1"]);
    const [first] = await similarToEach(people, "all", { type: "cat", types: { dave: "cat", bob: "dog" } });
    expect(idsOf(first.neighbours)).toEqual(["dave"]);
    await expect(similar(recorded, "user:1", { type: "book" })).rejects.toThrow('Choose from "person", "film"');
  });

  test("names the fault in a query or a vector", async () => {
    await expect(similar(people, "Alise")).rejects.toThrow('Did you mean "alice"?');
    await expect(similar(people, [1, 2, 3])).rejects.toThrow("3 numbers, but the vectors have 2");
    await expect(similar(embeddingOf({ a: [1], b: [NaN] }), "a")).rejects.toThrow('"b" holds NaN');
  });
});

describe("classify", () => {
  test("labels the unlabelled nodes, whatever the scale of the vectors", async () => {
    const known = labels.slice(0, 40);
    const { predictions, validation } = await classify(embedding, known);
    expect(predictions.map(({ id, label }) => [id, label])).toEqual(labels.slice(40));
    expect(validation).toEqual({ folds: 5, microF1: 1, macroF1: 1, baseline: 0.25 });
    const tiny = new Embedding({ ids: embedding.ids, vectors: embedding.vectors.map((x) => x / 4096), dimensions: 12 });
    const { predictions: all } = await classify(tiny, known, { top: 4 });
    expect(all[0].probability).toBeCloseTo(predictions[0].probability, 2);
    expect(all.slice(0, 4).reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 5);
  });

  test("gives several labels where nodes have several", async () => {
    const known = labels.slice(0, 100).map(([id, label]) => [id, label === "g0" ? ["g0", "g1"] : label]);
    const { predictions, multiLabel } = await classify(embedding, known);
    const of = (node) => predictions.filter(({ id }) => id === node).map(({ label }) => label);
    expect([multiLabel, of("n100").sort(), of("n101"), of("n102")]).toEqual([true, ["g0", "g1"], ["g1"], ["g2"]]);
  });

  test("ranks all other nodes against a bare list, and compares with chance and degree", async () => {
    const listed = Array.from({ length: 20 }, (_, i) => `n${4 * i}`);
    const graph = listed.flatMap((id) => listed.map((other) => [id, other]));
    const { predictions, recalls } = await classify(embedding, listed, { graph });
    expect(predictions.length).toBe(180);
    expect(predictions.slice(0, 30).every(({ id }) => id.slice(1) % 4 === 0)).toBe(true);
    expect(recalls[0]).toMatchObject({ top: 2, byDegree: near(0.5) });
    expect(recalls[2]).toEqual({ top: 36, recall: near(1), byChance: near(36 / 184), byDegree: near(1) });
  });

  test("held-out labels are not trained on: random labels score as chance does", async () => {
    const { embedding: noise } = blobs({ groups: 1, size: 200, dimensions: 200, noise: 1 });
    expect((await classify(noise, labels)).validation.microF1).toBeLessThan(0.4);
    expect((await classify(noise, noise.ids.slice(0, 30))).recalls[2].recall).toBeLessThan(0.45);
    expect((await evaluateNodes(noise, labels, { ratios: [0.5] })).scores[0].microF1.mean).toBeLessThan(0.35);
  });
});

describe("evaluate nodes", () => {
  test("is reproducible, follows the seed, and counts labelled nodes with no vector", async () => {
    const hard = blobs({ groups: 4, size: 50, noise: 2 }).embedding;
    const notes = [];
    const run = (options) => evaluateNodes(hard, [...labels, ["ghost", "g0"]], { repeats: 3, ...options });
    const first = await run({ onNote: (text) => notes.push(text) });
    expect(first).toMatchObject({ nodes: 200, classes: 4, multiLabel: false });
    expect(first.scores[2].microF1.mean).toBeGreaterThan(first.scores[0].microF1.mean);
    expect(await run({ workers: 1 })).toEqual(first);
    expect(await run({ seed: 5 })).not.toEqual(first);
    expect(notes).toEqual(['Left out 1 labelled node with no vector, such as "ghost".']);
  });

  test("refuses labels that cannot be scored", async () => {
    await expect(evaluateNodes(embedding, { x: "a", y: "b" })).rejects.toThrow("None of the labelled ids matches");
    await expect(evaluateNodes(embedding, { n1: "a", n2: "a" })).rejects.toThrow('has the class "a"');
    await expect(evaluateNodes(embedding, labels, { ratios: [0.001] })).rejects.toThrow("none to train on");
    await expect(evaluateNodes(embedding, labels, { ratios: [1] })).rejects.toThrow("none to test on");
  });
});

describe("cluster", () => {
  test.each([2, 7, 23])("chooses k = %i and finds the groups", async (groups) => {
    const data = blobs({ groups, size: 30 });
    const found = await cluster(data.embedding);
    expect(await evaluateClusters(found, { labels: data.labels })).toMatchObject({ clusters: groups, ari: 1 });
  });

  test("says that it found no clear number among more groups than it can try, and does not settle for 2", async () => {
    const notes = [];
    const data = blobs({ groups: 2000, size: 2, dimensions: 64 });
    const { centres } = await cluster(data.embedding, { onNote: (text) => notes.push(text) });
    expect(notes.join()).toContain("Found no clear number of clusters");
    expect(centres.length).toBeGreaterThan(10);
  });

  test("does not settle for 2 where a flat silhouette starts a little higher", async () => {
    const random = new Random(1);
    const point = () => Array.from({ length: 12 }, (_, axis) => random.uniform() * (axis === 0 ? 1.25 : 1));
    const cloud = embeddingOf(Object.fromEntries(Array.from({ length: 3000 }, (_, row) => [`n${row}`, point()])));
    const notes = [];
    const { centres } = await cluster(cloud, { metric: "euclidean", onNote: (text) => notes.push(text) });
    expect(notes.join()).toContain("low and flat");
    expect(centres.length).toBeGreaterThan(10);
  });

  test("numbers clusters from the largest, with centres where the vectors are", async () => {
    const { assignments, centres } = await cluster(embeddingOf({ a: [1000], b: [1010], c: [1012] }), { k: 2 });
    expect([Object.fromEntries(assignments), centres.map(([x]) => x)]).toEqual([{ a: 1, b: 0, c: 0 }, [1011, 1000]]);
  });

  test("copes with equal vectors, and refuses more clusters than rows", async () => {
    const same = embeddingOf({ a: [1], b: [1], c: [1], d: [1] });
    expect((await cluster(same)).centres.length).toBe(1);
    await expect(cluster(same, { k: 5 })).rejects.toThrow("Pass a smaller `k`");
  });
});

describe("anomalies", () => {
  test("scores the mean distance to the nearest rows", async () => {
    const ranked = await anomalies(embeddingOf({ a: [0], b: [1], c: [3], d: [10] }), { neighbours: 2 });
    expect(ranked).toEqual(Object.entries({ d: 8, c: 2.5, a: 2, b: 1.5 }).map(([id, score]) => ({ id, score })));
  });

  test("the search for large inputs gives upper bounds, and the first ranks exactly", () =>
    withJob(2, (job) => {
      const points = loadVectors(job.runtime, vectorsOf(blobs({ groups: 40, size: 100, noise: 0.5 }).embedding));
      const exact = meanDistances(NeighbourIndex.of(points, "euclidean"), points, range(points.rows), 5);
      const [scores, certain] = boundedScores(job, points, 5, new Random(1));
      expect(scores.every((score, row) => score >= exact[row] - 1e-5)).toBe(true);
      expect(certain).toBeGreaterThanOrEqual(100);
      expect(rankRows(scores).subarray(0, certain)).toEqual(rankRows(exact).subarray(0, certain));
    }));
});

test.each([
  ["hadamard", [3, -8, 0]],
  ["sum", [4, 2, 5]],
  ["average", [2, 1, 2.5]],
  ["l1", [2, 6, 5]],
  ["l2", [4, 36, 25]],
  ["concatenation", [3, 4, 0, 1, -2, 5]],
])("the edge feature %s", async (feature, expected) => {
  const pair = embeddingOf({ u: [1, -2, 5], v: [3, 4, 0] });
  expect([
    ...(
      await edgeFeatures(
        pair,
        [
          ["u", "u"],
          ["v", "u"],
        ],
        { feature },
      )
    )[1],
  ]).toEqual(expected);
});

describe("evaluate links", () => {
  const graph = plantedGraph({ communities: 6, size: 30, degree: 10, mixing: 0.02, seed: 1 });

  test("scores a method by every feature, the same on each run", async () => {
    const options = { method: "hope", dimensions: 12, feature: "all", repeats: 2 };
    const result = await evaluateLinks(graph, options);
    const auc = Object.fromEntries(result.scores.map((row) => [row.feature, row.auc.mean]));
    expect(result.hiddenShare).toBeCloseTo(0.5, 2);
    expect(Math.min(auc.hadamard, auc.dot, auc.own)).toBeGreaterThan(0.8);
    expect(await evaluateLinks(graph, { ...options, workers: 1 })).toEqual(result);
  });

  test("a tool that memorises its graph learns nothing of the hidden edges", async () => {
    // One column for each edge, so that a dot product is 1 for the ends of a seen edge and 0 otherwise.
    const embed = ({ ids, csr: { offsets, targets } }) => {
      const vectors = new Float32Array(ids.length * targets.length);
      for (const node of ids.keys()) {
        for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
          for (const end of [node, targets[arc]]) vectors[end * targets.length + arc] = 1;
        }
      }
      return new Embedding({ ids, vectors, dimensions: targets.length });
    };
    expect((await evaluateLinks(graph, { embed, feature: "dot" })).scores[0].auc.runs).toEqual([0.5, 0.5, 0.5]);
  });

  test("tells which way an arc points, by the features that can", async () => {
    const arcs = Array.from({ length: 600 }, (_, i) => [`fan${i % 75}`, `star${(i * 7) % 16}`]);
    const { scores } = await evaluateLinks(Graph.fromEdges(arcs, { directed: true }), {
      method: "hope",
      dimensions: 8,
    });
    const direction = Object.fromEntries(scores.map((row) => [row.feature, row.direction.mean]));
    expect(direction.hadamard).toBe(0.5);
    expect(direction.concatenation).toBeGreaterThan(0.9);
  });
});

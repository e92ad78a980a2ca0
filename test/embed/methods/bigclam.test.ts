import { expect, test } from "vitest";
import { loadRows } from "../../../src/compute/linalg/products.ts";
import { withoutLoopsOrWeights } from "../../../src/core/graph/arcs.ts";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { Random } from "../../../src/core/random.ts";
import { Affiliations } from "../../../src/embed/communities/affiliations.ts";
import { edgeLosses, findMoves } from "../../../src/embed/communities/mergers.ts";
import { embed } from "../../../src/embed/embed.ts";
import { adjacency, slope } from "../../support/dense.ts";
import { withJob } from "../../support/job.ts";
import { plantedOverlaps } from "../../support/overlapping.ts";

const SIZE = 30;
const small = plantedOverlaps({ nodes: SIZE, count: 3, overlap: 0.3, inside: 0.7, stray: 1, seed: 1 }).graph.csr;
const joined = adjacency(small);

function likelihood(columns, background) {
  let sum = 0;
  for (let u = 0; u < SIZE; u++) {
    for (let v = 0; v < u; v++) {
      const rate = columns.reduce((total, column) => total + column[u] * column[v], background);
      sum += joined.get(u, v) ? Math.log(1 - Math.exp(-rate)) : -rate;
    }
  }
  return sum;
}

const columnsOf = (list) =>
  list.map(({ nodes, strengths }) => Array.from({ length: SIZE }, (_, node) => strengths[nodes.indexOf(node)] ?? 0));

function randomModel(runtime) {
  const random = new Random(1);
  const start = [0, 1, 2].map(() => ({
    nodes: new Uint32Array(SIZE).map((_, node) => node),
    strengths: new Float32Array(SIZE).map(() => 0.1 + random.uniform() / 2),
  }));
  return new Affiliations(runtime, loadRows(runtime, withoutLoopsOrWeights(small)), start, random);
}

test("a step follows the likelihood's gradient, by finite differences", () =>
  withJob(1, ({ runtime }) => {
    const model = randomModel(runtime);
    const before = columnsOf(model.get());
    model.improve(runtime.copy(Uint32Array.of(4)));
    for (const [index, after] of columnsOf(model.get()).entries()) {
      const column = before[index];
      const push = column.reduce((sum, strength) => sum + strength) - column[4];
      const gradient = slope(() => likelihood(before, model.background), column, 4);
      expect((after[4] / column[4] - 1) * push).toBeCloseTo(gradient, 3);
    }
  }));

test("sweeps raise the likelihood", () =>
  withJob(2, ({ runtime }) => {
    const model = randomModel(runtime);
    const history = Array.from({ length: 4 }, () => {
      const value = likelihood(columnsOf(model.get()), model.background);
      for (let sweep = 0; sweep < 10; sweep++) model.sweep();
      return value;
    });
    expect(history[1]).toBeGreaterThan(history[0]);
    expect(history[3]).toBeGreaterThan(history[1]);
  }));

test("the loss of a merger or removal is the change in the likelihood's sum over edges", () =>
  withJob(2, ({ runtime }) => {
    const model = randomModel(runtime);
    const list = model.get();
    const overEdges = (communities) => {
      const columns = columnsOf(communities);
      const pairRates = columns.map((column) =>
        column.reduce((sum, a, u) => column.slice(0, u).reduce((part, b) => part + a * b, sum), 0),
      );
      const allPairs = pairRates.reduce((sum, rate) => sum + rate, (model.background * SIZE * (SIZE - 1)) / 2);
      return likelihood(columns, model.background) + allPairs;
    };
    const moves = findMoves(model, list);
    expect(new Set(moves.map(({ parts }) => parts.length))).toEqual(new Set([1, 2]));
    for (const [index, loss] of edgeLosses(model, list, moves).entries()) {
      const { parts, merged } = moves[index];
      expect(loss).toBeCloseTo(overEdges(list) - overEdges([...list.filter((_, i) => !parts.includes(i)), merged]), 2);
    }
  }));

test("a community is offered a merger with its duplicate", () =>
  withJob(2, ({ runtime }) => {
    const list = [0, 1, 2, 0].map((home) => ({
      nodes: new Uint32Array(SIZE / 3).map((_, i) => 3 * i + home),
      strengths: new Float32Array(SIZE / 3).fill(0.7),
    }));
    const model = new Affiliations(runtime, loadRows(runtime, withoutLoopsOrWeights(small)), list, new Random(1));
    expect(findMoves(model, list).find(({ parts }) => parts.length === 2).parts).toEqual([0, 3]);
  }));

test("every node with an edge gets a vector, and components that share columns stay apart", async () => {
  const planted = plantedGraph({ communities: 3, size: 100, degree: 10, mixing: 0.1, seed: 1 });
  const pairs = Array.from({ length: 200 }, (_, i) => [`a${i}`, `b${i}`]);
  const stars = Array.from({ length: 80 * 25 }, (_, i) => [`hub${i % 80}`, `leaf${i}`]);
  const notes = [];
  const options = { method: "bigclam", dimensions: 64, seed: 1, onNote: (text) => notes.push(text) };
  const { ids, vectors } = await embed([...planted.edges(), ...pairs, ...stars], options);
  const rowOf = (id) => vectors.subarray(64 * ids.indexOf(id), 64 * ids.indexOf(id) + 64);
  const cosine = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
  expect(ids.filter((id) => rowOf(id).every((value) => value === 0))).toEqual([]);
  expect(Math.min(...pairs.map(([a, b]) => cosine(rowOf(a), rowOf(b))))).toBeGreaterThan(0.99);
  const others = ids.filter((id) => id !== "a0" && id !== "b0");
  expect(Math.max(...others.map((id) => cosine(rowOf("a0"), rowOf(id))))).toBeLessThan(0.7);
  expect(notes.join()).toMatch(/No column was left for \d+ small components/);
});

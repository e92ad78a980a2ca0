import { expect, test } from "vitest";
import { findArc } from "../../src/core/graph/csr.ts";
import { Graph } from "../../src/core/graph/graph.ts";
import { prepareGraph } from "../../src/embed/fit.ts";
import { resolveConfig } from "../../src/embed/methods/config.ts";
import { Embedding, embed, extend } from "../../src/index.ts";
import { wholeNumbers } from "../support/tables.ts";

const daysAgo = (days) => new Date(Date.UTC(2024, 0, 1 - days));
const draw = wholeNumbers(1);
/** Among 60 nodes from `first`, edges inside three groups: by thirds, or by remainder. */
function groups(first, count, days, byThirds) {
  return Array.from({ length: count }, () => {
    const group = draw(3);
    const member = () => first + (byThirds ? 20 * group + draw(20) : group + 3 * draw(20));
    return [member(), member(), daysAgo(days + draw(10))];
  });
}

/** The share of the 60 nodes whose nearest among them is in the same third. */
function agreement(embedding, first) {
  const rows = Array.from({ length: 60 }, (_, node) => embedding.get(first + node));
  const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...b);
  const nearest = (own) =>
    rows
      .map((row) => (row === own ? -Infinity : cosine(own, row)))
      .reduce((best, value, at, all) => (value > all[best] ? at : best), 0);
  return rows.filter((row, node) => Math.floor(nearest(row) / 20) === Math.floor(node / 20)).length / 60;
}

// The first 60 nodes have changed their groups. The others have been idle for 300 half-lives.
const CHANGED = [
  ...groups(0, 2000, 300, false),
  ...groups(0, 200, 0, true),
  ...groups(60, 400, 9000, true),
  [0, 60, daysAgo(9000)],
];

test.each((process.env.METHODS ?? "auto,deepwalk,line").split(","))(
  "%s follows recent edges, and still places idle nodes",
  async (method) => {
    const options = { method, dimensions: 16, seed: 1 };
    const faded = await embed(CHANGED, { ...options, halfLife: "30d" });
    expect(agreement(faded, 0)).toBeGreaterThan(0.9);
    expect(agreement(faded, 60)).toBeGreaterThan(0.9);
    expect(agreement(await embed(CHANGED, options), 0)).toBeLessThan(0.8);
    expect(faded.model.options.halfLife).toBe("30d");
  },
);

test("weights halve with each half-life, however far that spreads them", () => {
  const { csr } = Graph.fromEdges(Array.from({ length: 16 }, (_, node) => [node, node + 1, 3, 10 * node]));
  const faded = prepareGraph({ note() {} }, csr, { ...resolveConfig({ method: "deepwalk" }), halfLife: 10 });
  for (let node = 0; node < 16; node++)
    expect(faded.weights[findArc(faded, node, node + 1)]).toBe(3 * 2 ** (node - 15));
});

test("a refresh keeps the model's half-life", async () => {
  const init = await embed(CHANGED, { dimensions: 8, halfLife: "2w", keepModel: true });
  expect((await embed(CHANGED, { init })).model.options.halfLife).toBe("2w");
  expect((await embed(CHANGED, { init, halfLife: false })).model.options.halfLife).toBeUndefined();
});

test("a new node lies nearer its recent neighbour, by the model's half-life or a given one", async () => {
  const parts = { ids: ["old", "recent"], vectors: Float32Array.of(1, 0, 0, 1), dimensions: 2 };
  const { model } = await embed(CHANGED, { dimensions: 2, halfLife: "30d" });
  const [faded, plain] = [new Embedding({ ...parts, model: { ...model, tensors: {} } }), new Embedding(parts)];
  const rows = [
    ["new", "old", daysAgo(90)],
    ["new", "recent", daysAgo(0)],
  ];
  const ratio = (grown) => grown.get("new")[1] / grown.get("new")[0];
  expect(ratio(await extend(faded, rows))).toBeCloseTo(8);
  expect(ratio(await embed(rows, { init: faded, onlyNew: true }))).toBeCloseTo(8);
  expect(ratio(await extend(plain, rows, { halfLife: "90d" }))).toBeCloseTo(2);
  expect(ratio(await extend(faded, rows, { halfLife: false }))).toBe(1);
  const notes = [];
  const untimed = rows.map(([source, target]) => [source, target]);
  expect(ratio(await extend(faded, untimed, { onNote: (text) => notes.push(text) }))).toBe(1);
  expect(notes.join()).toMatch(/no times/);
  await expect(extend(faded, untimed, { halfLife: "1d" })).rejects.toThrow(/needs edge times/);
});

test.each([
  [[["a", "b"]], "30d", /needs edge times/],
  [[["a", "b", 1, 7]], "30d", /plain numbers from 7/],
  [[["a", "b", 1, "01/02/2024"]], "30d", /day or the month/],
  [[["a", "b", daysAgo(1)]], "30", /needs a unit/],
  [[["a", "b", daysAgo(1)]], "3m", /must be a time such as 30d/],
  [[["a", "b", daysAgo(1)]], 0, /must be a time such as 30d/],
])("case %#: a half-life that does not fit is refused", async (edges, halfLife, cause) => {
  await expect(embed(edges, { halfLife })).rejects.toThrow(cause);
});

test("features spread over recent edges", async () => {
  const nodeFeatures = Array.from({ length: 120 }, (_, id) => ({ id, ...[draw(100), draw(100), draw(100)] }));
  const spread = async (edges, halfLife) => {
    const embedding = await embed(edges, { method: "propagation", dimensions: 16, seed: 1, nodeFeatures, halfLife });
    return embedding.get(5)[0];
  };
  // The first number of a vector belongs to the block of spread features.
  const ring = Array.from({ length: 120 }, (_, node) => [node, (node + 1) % 120, 1, 100]);
  const chords = ring.map(([node]) => [node, (node + 7) % 120, 1, 0]);
  const byHand = await spread([...ring, ...chords.map(([u, v]) => [u, v, 1 / 16])]);
  expect(await spread([...ring, ...chords], 25)).toBeCloseTo(byHand, 4);
  expect(await spread([...ring, ...chords])).not.toBeCloseTo(byHand, 4);
});

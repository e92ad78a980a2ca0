import { inverse, Matrix as Reference, SingularValueDecomposition } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { Random } from "../../../src/core/random.ts";
import { fitMethod } from "../../../src/embed/fit.ts";
import { resolveConfig } from "../../../src/embed/methods/config.ts";
import { exactColumns } from "../../../src/embed/methods/matrix/walk-matrix.ts";
import { adjacency, reference } from "../../support/dense.ts";
import { withJob } from "../../support/job.ts";

function weightedGraph(size, directed) {
  const random = new Random(size);
  const edges = Array.from({ length: 4 * size }, (_, i) => [i % size, random.below(size), 0.5 + 3 * random.uniform()]);
  return Graph.fromEdges(
    edges.filter(([u, v]) => u !== v),
    { directed },
  ).csr;
}

const embedded = (graph, options, threads = 2) =>
  withJob(threads, async (job) => {
    const { vectors, details } = await fitMethod(job, graph, resolveConfig({ seed: 1, ...options }));
    return { vectors: reference(vectors), details };
  });

const leading = (matrix, from, count) => matrix.subMatrix(0, matrix.rows - 1, from, from + count - 1);
const gram = (matrix) => matrix.mmul(matrix.transpose());
const relativeGap = (found, expected) => Reference.sub(found, expected).norm() / expected.norm();

/** U√Σ and V√Σ of a dense SVD. */
function denseFactors(matrix, rank) {
  const { leftSingularVectors, rightSingularVectors, diagonal } = new SingularValueDecomposition(matrix);
  const roots = diagonal.slice(0, rank).map(Math.sqrt);
  return [leftSingularVectors, rightSingularVectors].map((side) => leading(side, 0, rank).mulRowVector(roots));
}

function walkMatrix(graph, window, negatives) {
  const a = adjacency(graph);
  const degrees = a.sum("row");
  const step = a.clone().divColumnVector(degrees);
  const sum = step.clone();
  for (let r = 1, power = step; r < window; r++) {
    power = power.mmul(step);
    sum.add(power);
  }
  return sum.divRowVector(degrees).mul(a.sum() / (negatives * window));
}

function walkLogarithm(graph, window, negatives) {
  const sum = walkMatrix(graph, window, negatives);
  return new Reference(sum.to2DArray().map((row) => row.map((entry) => Math.log(Math.max(entry, 1)))));
}

describe("netmf", () => {
  test.each([
    [40, { windowSize: 1, negatives: 2 }],
    [40, { windowSize: 4, negatives: 1, rank: 40 }],
    [170, { windowSize: 3, negatives: 1 }],
  ])("agrees with a dense SVD on %i nodes with %j", async (size, options) => {
    const graph = weightedGraph(size, false);
    const { vectors } = await embedded(graph, { method: "netmf", dimensions: 7, ...options });
    const [expected] = denseFactors(walkLogarithm(graph, options.windowSize, options.negatives), 7);
    // Walks are multiplied out in 16 bits, and a window of 1 averages none of that rounding away.
    expect(relativeGap(gram(vectors), gram(expected))).toBeLessThan(options.windowSize === 1 ? 0.02 : 0.005);
  });

  test.each([true, false])("makes columns within 2%% over a long window, weighted: %s", (weighted) =>
    withJob(2, ({ runtime }) => {
      const whole = weightedGraph(90, false);
      const graph = weighted ? whole : { ...whole, weights: null };
      // The last has a strip to itself, whose first steps reach few rows.
      const nodes = Uint32Array.from({ length: 33 }, (_, i) => 89 - 2 * i);
      const out = new Matrix(runtime, 90, 64).randomise(1, 1);
      exactColumns(runtime, graph, { windowSize: 20, negatives: 1 })(nodes, out);
      const expected = walkMatrix(graph, 20, 1);
      for (let row = 0; row < 90; row++) {
        const errors = Array.from(nodes, (node, column) =>
          Math.abs(out.row(row)[column] / expected.get(row, node) - 1),
        );
        expect(Math.max(...errors)).toBeLessThan(0.02);
        expect(out.row(row).subarray(33)).toEqual(new Float32Array(31));
      }
    }),
  );

  test.each([{ landmarks: 200 }, { rank: 16 }])("stays near the exact result with %j", async (shortcut) => {
    const graph = plantedGraph({ communities: 5, size: 80, degree: 12, mixing: 0.1, seed: 1 }).csr;
    const exact = await embedded(graph, { method: "netmf", dimensions: 5 });
    const quick = await embedded(graph, { method: "netmf", dimensions: 5, ...shortcut });
    expect(exact.details).toMatchObject({ rank: 0, landmarks: 400 });
    expect(quick.details).toMatchObject(shortcut);
    expect(relativeGap(gram(quick.vectors), gram(exact.vectors))).toBeLessThan(0.1);
  });

  test("tells the hub of a star from its leaves, or says why it cannot", async () => {
    const { csr } = Graph.fromEdges([1, 2].map((leaf) => [0, leaf]));
    const { vectors } = await embedded(csr, { method: "netmf", dimensions: 2 });
    const products = gram(vectors);
    expect(products.get(1, 2)).toBeGreaterThan(0.1);
    expect(products.get(0, 1)).toBeLessThan(0.9 * products.get(1, 2));
    await expect(embedded(csr, { method: "netmf", negatives: 5 })).rejects.toThrow(/more often than by chance/);
  });
});

test.each([
  ["netmf", false],
  ["hope", false],
  ["hope", true],
])("%s puts each small component at a place of its own, directed: %s", async (method, directed) => {
  const planted = plantedGraph({ communities: 3, size: 100, degree: 12, mixing: 0.05, seed: 1 });
  const paths = Array.from({ length: 200 }, (_, i) => [`${i >> 1}:middle`, `${i >> 1}:${i % 2}`]);
  const graph = Graph.fromEdges([...planted.edges(), ...paths], { directed });
  const { vectors } = await embedded(graph.csr, { method, dimensions: 64 });
  const products = gram(vectors);
  const cosine = (u, v) => products.get(u, v) / Math.sqrt(products.get(u, u) * products.get(v, v));
  const componentOf = graph.ids.map((id) => (id.includes(":") ? id.split(":")[0] : "planted"));
  const nodes = [...componentOf.keys()];
  for (const node of nodes.filter((node) => graph.ids[node].endsWith(":0"))) {
    const [nearest] = nodes.filter((other) => other !== node).sort((a, b) => cosine(node, b) - cosine(node, a));
    expect(componentOf[nearest]).toBe(componentOf[node]);
    expect(cosine(node, nearest)).toBeGreaterThan(0.9);
  }
  // Their directions are random, so at full length they would mislead a classifier.
  const medianSquare = (isPlanted) => {
    const squares = nodes.filter((u) => (componentOf[u] === "planted") === isPlanted).map((u) => products.get(u, u));
    return squares.sort((a, b) => a - b)[squares.length >> 1];
  };
  expect(medianSquare(false)).toBeLessThan(0.1 * medianSquare(true));
});

describe("hope", () => {
  test.each([
    [40, false],
    [40, true],
    [170, false],
    [170, true],
  ])("agrees with a dense SVD of Katz proximity on %i nodes, directed: %s", async (size, directed) => {
    const graph = weightedGraph(size, directed);
    const { vectors, details } = await embedded(graph, { method: "hope", dimensions: 12, decay: 0.7, unscaled: true });
    const a = adjacency(graph);
    expect(details.beta * new SingularValueDecomposition(a).norm2).toBeCloseTo(0.7, 3);
    const katz = inverse(Reference.eye(size).sub(a.mul(details.beta))).mmul(a);
    const [source, target] = denseFactors(katz, 6);
    const product = leading(vectors, 0, 6).mmul(leading(vectors, 6, 6).transpose());
    expect(relativeGap(product, source.mmul(target.transpose()))).toBeLessThan(0.02);
  });

  test("on a path, which has no cycle, scores fall by the decay and only forwards", async () => {
    const graph = Graph.fromEdges(
      [0, 1, 2].map((node) => [node, node + 1]),
      { directed: true },
    ).csr;
    const { vectors } = await embedded(graph, { method: "hope", dimensions: 8, decay: 0.5, unscaled: true });
    const product = leading(vectors, 0, 4).mmul(leading(vectors, 4, 4).transpose());
    for (const [u, row] of product.to2DArray().entries()) {
      for (const [v, score] of row.entries()) expect(score).toBeCloseTo(v > u ? 0.5 ** (v - u) : 0, 4);
    }
  });
});

describe.each(["hope", "netmf", "bigclam", "watch-your-step"])("%s", (method) => {
  const star = Array.from({ length: 600 }, (_, leaf) => [0, leaf + 1]);
  const pairs = Array.from({ length: 300 }, (_, pair) => [2 * pair, 2 * pair + 1]);
  const uneven = Array.from({ length: 600 }, (_, i) => [i % 200, (i * i + 1) % 199, [0, 1e-9, 1, 1e9][i % 4]]);

  test.each([
    ["a star, whose rank is 2", star],
    ["300 equal components", pairs],
    ["weights from 0 to 1e9", uneven],
  ])("gives finite vectors for %s", async (_, edges) => {
    for (const [directed, dimensions] of [
      [false, 1],
      [false, 17],
      [true, 17],
    ]) {
      const { csr } = Graph.fromEdges(edges, { directed, nodes: ["alone"] });
      const { vectors } = await embedded(csr, { method, dimensions }, 1);
      expect([vectors.rows, vectors.columns]).toEqual([csr.nodeCount, dimensions]);
      expect(vectors.norm()).toBeLessThan(1e4);
    }
  });

  test("gives the same bytes on 1 and 3 threads", async () => {
    const graph = plantedGraph({ communities: 6, size: 250, degree: 8, mixing: 0.2, seed: 1 }).csr;
    const options = { method, dimensions: 6 };
    expect((await embedded(graph, options, 3)).vectors.to1DArray()).toEqual(
      (await embedded(graph, options, 1)).vectors.to1DArray(),
    );
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { components } from "../../../src/core/graph/components.ts";
import { findArc } from "../../../src/core/graph/csr.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { Random } from "../../../src/core/random.ts";
import { largestComponent, splitEdges } from "../../../src/tasks/links/edge-split.ts";

const range = (count) => [...Array(count).keys()];
const ring = (count) => range(count).map((i) => [i, (i + 1) % count]);
const csrOf = (edges, directed = false) => Graph.fromEdges(edges, { directed }).csr;
const pairsOf = ({ sources, targets, truth }, wanted) =>
  range(truth.length).flatMap((i) => (wanted === undefined || truth[i] === wanted ? [[sources[i], targets[i]]] : []));
const keyOf = (pair) => pair.toSorted().join();

test("nothing leaks from a ring with chords, directed or not", () => {
  const chords = fc.array(fc.tuple(fc.nat(11), fc.nat(11)), { maxLength: 20 });
  const property = fc.property(chords, fc.boolean(), fc.nat(), (extra, directed, seed) => {
    const graph = csrOf(
      [...ring(12), [1, 0], ...extra].map(([a, b]) => [a, b, 1 + a + b]),
      directed,
    );
    const { residual, train, test } = splitEdges(graph, 0.5, new Random(seed));
    const joins = (csr, [a, b]) => findArc(csr, a, b) >= 0 || findArc(csr, b, a) >= 0;
    const trained = new Set(pairsOf(train).map(keyOf));
    expect(pairsOf(test).filter((pair) => trained.has(keyOf(pair)) || joins(residual, pair))).toEqual([]);
    expect(components(residual).sizes).toEqual([12]);

    const nonEdges = [...pairsOf(train, 0), ...pairsOf(test, 0)];
    expect(nonEdges.filter((pair) => joins(graph, pair) || pair[0] === pair[1])).toEqual([]);
    expect(new Set(nonEdges.map(keyOf)).size).toBe(nonEdges.length);
    expect(pairsOf(test, 0).length).toBe(pairsOf(test, 1).length);

    const edges = [...pairsOf(train, 1), ...pairsOf(test, 1)];
    const loops = range(12).filter((node) => findArc(graph, node, node) >= 0).length;
    expect(edges.length * (directed ? 1 : 2)).toBe(graph.targets.length - loops);
    expect(edges.every(([a, b]) => findArc(graph, a, b) >= 0)).toBe(true);
    for (const [a, b] of pairsOf(train, 1)) {
      expect(residual.weights[findArc(residual, a, b)]).toBe(graph.weights[findArc(graph, a, b)]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("half is hidden, or as many as keep the graph connected", () => {
  const chords = range(12).flatMap((i) => [2, 3].map((step) => [i, (i + step) % 12]));
  expect(splitEdges(csrOf([...ring(12), ...chords]), 0.5, new Random(0)).hiddenShare).toBe(0.5);
  expect(splitEdges(csrOf(ring(10)), 0.5, new Random(0)).hiddenShare).toBe(0.1);
});

test("a dense graph shares its few non-edges between training and test", () => {
  const edges = range(10).flatMap((a) => range(a).flatMap((b) => (a - b === 5 ? [] : [[a, b]])));
  const { train, test } = splitEdges(csrOf(edges), 0.5, new Random(0));
  expect([pairsOf(test, 0).length, pairsOf(train, 0).length]).toEqual([3, 2]);
});

test("non-edges of a bipartite graph go across the types, as its edges do", () => {
  const graph = Graph.fromEdges(range(20).flatMap((i) => [0, 1, 3].map((step) => [`u${i}`, `i${(i + step) % 20}`])));
  const of = Uint16Array.from(graph.ids, (id) => (id[0] === "u" ? 0 : 1));
  const { train, test } = splitEdges({ ...graph.csr, types: { names: ["user", "item"], of } }, 0.5, new Random(0));
  expect(new Set([...pairsOf(train), ...pairsOf(test)].map(([a, b]) => `${of[a]}${of[b]}`))).toEqual(new Set(["01"]));
});

test("a tree and a clique cannot be split", () => {
  expect(() => splitEdges(csrOf(ring(9).slice(1)), 0.5, new Random(0))).toThrow(/is a tree/);
  const clique = range(6).flatMap((a) => range(a).map((b) => [a, b]));
  expect(() => splitEdges(csrOf(clique), 0.5, new Random(0))).toThrow(/is a clique/);
});

test("the largest component keeps its arcs and weights", () => {
  const { component, nodes } = largestComponent(
    csrOf(
      [
        ["x", "y", 9],
        ["a", "b", 2],
        ["c", "b", 3],
      ],
      true,
    ),
  );
  expect([...nodes]).toEqual([2, 3, 4]);
  expect([component.offsets, component.targets, component.weights].map((list) => [...list])).toEqual([
    [0, 1, 1, 2],
    [1, 1],
    [2, 3],
  ]);
});

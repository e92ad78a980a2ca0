import { describe, expect, it } from "vitest";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { range } from "../../../src/core/arrays.ts";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { Random } from "../../../src/core/random.ts";
import { resolveConfig } from "../../../src/embed/methods/config.ts";
import fitLinksJob from "../../../src/tasks/links/fit-links.job.ts";
import linksJob from "../../../src/tasks/links/links.job.ts";
import { links } from "../../../src/tasks/links/links.ts";
import { MEASURES, Neighbourhoods } from "../../../src/tasks/links/neighbourhoods.ts";
import { nodevec, scratch } from "../../support/cli.ts";
import { withJob } from "../../support/job.ts";

const quick = { method: "efge-pois", dimensions: 8, numWalks: 5, seed: 1 } as const;
const planted = plantedGraph({ communities: 8, size: 25, degree: 8, mixing: 0.05, seed: 1 });
const graphOf = (text) => text.split(";").map((edge) => edge.trim().split(" "));
const namesOf = (found) => [...found].map(({ source, target }) => `${source} ${target}`);

/** Distance and flow from `source` to every node, by a plain search. */
function search(graph, source) {
  const found = new Map([[source, { distance: 0, allocation: 1 }]]);
  for (const [id, { distance, allocation }] of found) {
    const neighbours = graph.neighbours(id);
    for (const next of neighbours) {
      if (!found.has(next)) found.set(next, { distance: distance + 1, allocation: 0 });
      if (found.get(next).distance > distance)
        found.get(next).allocation += allocation / (distance ? neighbours.length : 1);
    }
  }
  return found;
}

describe("links", () => {
  it.each([3, 12])("measures pairs as a plain search does, at degree %d", async (degree) => {
    const graph = plantedGraph({ communities: 4, size: 30, degree, mixing: 0.1, seed: 2 });
    const far = [...search(graph, "0")].filter(([, { distance }]) => distance > 1);
    const pairs = { sources: new Uint32Array(far.length), targets: Uint32Array.from(far, ([id]) => Number(id)) };
    const rows = await withJob(1, ({ runtime }) =>
      new Neighbourhoods(graph.csr, new Matrix(runtime, 120, 8)).measure(pairs).slice(),
    );
    for (const [i, [id, { distance, allocation }]] of far.entries()) {
      const row = rows.subarray(i * MEASURES.width);
      expect(row[MEASURES.distance]).toBe(distance);
      expect(row[MEASURES.allocation] / allocation).toBeCloseTo(1, 4);
      expect(row[MEASURES.shared]).toBe(graph.neighbours(id).filter((n) => graph.neighbours("0").includes(n)).length);
    }
  });

  it("gives each node new links within its community, best first", async () => {
    const found = await links(planted, { ...quick, top: 3 });
    const all = [...found];
    expect(found.auc).toBeGreaterThan(0.8);
    expect(new Set(namesOf(all)).size).toBe(600);
    expect(all.filter(({ source: u, target: v }) => u === v || planted.neighbours(u).includes(v))).toEqual([]);
    expect(all.every(({ score }, i) => i % 3 === 0 || score <= all[i - 1].score)).toBe(true);
    const inside = all.filter(({ source, target }) => Math.floor(+source / 25) === Math.floor(+target / 25));
    expect(inside.length).toBeGreaterThan(540);
    expect([...(await links(planted, { ...quick, top: 3, nodes: [7] }))]).toEqual(all.slice(21, 24));
  });

  it("answers alike on 1 and 3 threads", async () => {
    const question = { nodes: range(200), top: 5 };
    const on = (threads) =>
      withJob(threads, async (job) => {
        const fitted = await fitLinksJob.run(job, {
          graph: planted.csr,
          config: resolveConfig(quick),
          seed: 1,
          top: 5,
        });
        return [fitted, linksJob.run(job, { fitted, question })];
      });
    expect(await on(3)).toEqual(await on(1));
  });

  it("prefers near pairs on a tree, and claims no AUC", async () => {
    const path = Array.from({ length: 30 }, (_, i) => [i, i + 1]);
    const found = await links(path, { ...quick, pairs: graphOf("5 7; 5 11; 5 25") });
    const [near, middling, far] = Array.from(found, ({ score }) => score);
    expect(found.auc).toBeNull();
    expect(near).toBeGreaterThan(middling);
    expect(middling).toBeGreaterThan(far);
  });

  it.each([
    ["a b", {}, []],
    ["a b; b c; a c", {}, []],
    ["a a; a b; c c", {}, ["a c", "b c", "c a", "c b"]],
    ["a b; b c; c d; d a; a c", {}, ["b d", "d b"]],
    ["a b; b c; c a", { directed: true }, ["a c", "b a", "c b"]],
    ["u x; u y; v x", { bipartite: true }, ["v y", "y v"]],
  ])("lists just what %s lacks", async (text, options, missing) => {
    expect(namesOf(await links(Graph.fromEdges(graphOf(text), options), quick)).sort()).toEqual(missing);
  });

  it("keeps to the sides of a bipartite graph that was not declared so", async () => {
    const random = new Random(1);
    const edges = Array.from({ length: 200 }, () => [`u${random.below(40)}`, `i${random.below(30)}`]);
    const found = [...(await links(edges, quick))];
    expect(found.length).toBeGreaterThan(600);
    expect(found.filter(({ source, target }) => source[0] === target[0])).toEqual([]);
  });

  it("learns that arcs are returned", async () => {
    const mutual = [...plantedGraph({ communities: 1, size: 300, degree: 6, mixing: 1, seed: 3 }).edges()];
    const arcs = [...mutual.map(([u, v]) => [u, v]), ...mutual.slice(1).map(([u, v]) => [v, u])];
    const [u, v] = mutual[0];
    const found = await links(Graph.fromEdges(arcs, { directed: true }), { ...quick, nodes: [v], top: 1 });
    expect(namesOf(found)).toEqual([`${v} ${u}`]);
  });

  it("scores a file of pairs in its order, with repeats, edges and strangers", () => {
    const folder = scratch({ "e.txt": "a b\nb c\nc d\nd a\nd e\n", "p.txt": "a c\na b\nc a\nzed a\na c\n" });
    const { stdout, stderr } = nodevec(folder, ["links", "e.txt", "--pairs", "p.txt"]);
    const score = stdout.split("\n")[1].split("\t")[2];
    expect(stdout).toBe(`u\tv\tscore\na\tc\t${score}\na\tb\t1\nc\ta\t${score}\nzed\ta\t0\na\tc\t${score}\n`);
    expect(stderr).toMatch(/"zed".*Held-out AUC/s);
  });

  it("refuses unknown nodes and mixed questions", async () => {
    await expect(links(planted, { nodes: ["x"] })).rejects.toThrow('No node has the id "x"');
    await expect(links(planted, { pairs: [["x", "0"]] })).rejects.toThrow("Every pair");
    await expect(links(planted, { pairs: [[0, 1]], top: 2 })).rejects.toThrow("Leave out `top`");
  });
});

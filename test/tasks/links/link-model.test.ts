import { describe, expect, it } from "vitest";
import { evaluateTopLinks, fitLinks, Graph, links } from "../../../src/index.ts";
import { groupOfItem, logOf, tastes } from "../../support/logs.ts";

const quick = { method: "propagation", dimensions: 8, seed: 1 } as const;
const idsOf = (list) => list.map(({ id }) => id);
const graphOf = (edges, options = {}) => Graph.fromEdges(edges, { bipartite: ["user", "item"], ...options });

describe.each([{}, { time: false }])("a link model, with %o", async (options) => {
  const graph = graphOf(tastes, options);
  const model = await fitLinks(graph, quick);

  it("answers as links does, from the graph and from the model", async () => {
    const users = graph.ids.filter((id) => id.startsWith("u"));
    const lists = users.flatMap((source) =>
      model.top(source, { top: 4 }).map(({ id, score }) => ({ source, target: id, score })),
    );
    expect([...(await links(graph, { ...quick, top: 4, sourceType: "user" }))]).toEqual(lists);
    expect([...(await links(model, { top: 4, sourceType: "user" }))]).toEqual(lists);
    expect([...(await links(model, { top: 4, nodes: users.slice(0, 2) }))]).toEqual(lists.slice(0, 8));
    expect(lists.filter(({ source, target }) => groupOfItem(target) !== source.slice(1) % 4).length).toBeLessThan(10);
    const pairs = [
      ...lists.slice(0, 9).map(({ source, target }) => [source, target]),
      ["u0", "i70"],
      ["u0", "u1"],
      ["u0", "?"],
    ];
    const scored = Array.from(await links(graph, { ...quick, pairs }), ({ score }) => score);
    expect(pairs.map(([u, v]) => model.score(u, v))).toEqual(scored);
    expect(scored[0]).toBeGreaterThan(scored[9]);
  });

  it("beats popularity on its held-out edges, for each side", () => {
    expect(model.heldOut.map(({ sourceType }) => sourceType)).toEqual(["user", "item"]);
    const [{ ndcg, popularity, usesPopularity, split }] = model.heldOut;
    expect(ndcg).toBeGreaterThan(2 * popularity.ndcg);
    expect([usesPopularity, split === "random"]).toEqual([false, options.time === false]);
  });

  it("lists for a basket without its own items, and forgets it", () => {
    const before = model.top("u1");
    const list = model.top({ neighbours: ["i41", "unknown", "i45", "i41"] });
    expect(idsOf(list).map(groupOfItem)).toEqual(Array(10).fill(2));
    expect(idsOf(list).filter((id) => id === "i41" || id === "i45")).toEqual([]);
    expect(model.top({ neighbours: ["i45", "i41"] })).toEqual(list);
    expect(model.top("u1")).toEqual(before);
    const degrees = (ids) => ids.map((id) => graph.neighbours(id).length);
    const items = graph.ids.filter((id) => id.startsWith("i"));
    const highest = degrees(items).sort((a, b) => b - a);
    expect(degrees(idsOf(model.top({ neighbours: [] })))).toEqual(highest.slice(0, 10));
    expect(idsOf(model.top({ neighbours: ["u2"] })).join("")).toMatch(/^(u\d+){10}$/);
  });

  it("loses no result to an exclusion or a filter", () => {
    const all = model.top("u1", { top: 1000 });
    expect(all.length).toBe(80 - graph.neighbours("u1").length);
    expect(model.top("u1", { exclude: [all[0].id, "unknown"] })).toEqual(all.slice(1, 11));
    for (const filter of [(id) => id.endsWith("7"), (id) => groupOfItem(id) === 3, () => false]) {
      expect(model.top("u1", { filter })).toEqual(all.filter(({ id }) => filter(id)).slice(0, 10));
    }
    expect(model.top("u1")).toEqual(all.slice(0, 10));
    expect(() => model.top("u1", { filter: async () => false })).toThrow("not with a promise");
  });

  it("keeps no working memory from a call", () => {
    const { runtime } = model.ranker.timeline;
    const { free } = runtime;
    model.top({ neighbours: ["i1"] }, { exclude: ["i2"], filter: () => false });
    model.score("u1", "i70");
    expect(runtime.free).toBe(free);
  });

  it("names what is wrong with a question", async () => {
    expect(() => model.top("nobody")).toThrow(/"nobody".*neighbours/);
    expect(() => model.top(["i1"])).toThrow("A query is an id");
    expect(() => model.top("u1", { exlude: [] })).toThrow("Did you mean `exclude`");
    expect(() => model.top("u1", { top: 0 })).toThrow("whole number");
    await expect(links(model, { sourceType: "film" })).rejects.toThrow('Choose from "user", "item"');
    await expect(links(model, { sourceType: "user", nodes: ["i1"] })).rejects.toThrow('has the type "item"');
    await expect(links(model, { dimensions: 4 })).rejects.toThrow("fitted model");
  });
});

it("tells users from items where they share their numbers", async () => {
  const model = await fitLinks(graphOf(tastes.map(([user, item]) => [user.slice(1), item.slice(1)])), quick);
  expect(model.score(1, 25)).toBe(model.score("user:1", "item:25"));
  expect(model.top({ neighbours: [41, 45] })).toEqual(model.top({ neighbours: ["item:41", "item:45"] }));
  const [first, second] = idsOf(model.top("user:1"));
  expect(model.top("user:1", { exclude: first.replace("item:", "") })[0].id).toBe(second);
  expect(model.top(1, { sourceType: "item" })).toEqual(model.top("item:1"));
  expect([model.has(100), model.has(100, "user"), model.has(100, "item")]).toEqual([true, true, false]);
  expect(() => model.top(1)).toThrow('"user:1" or "item:1"');
});

it("leaves out an edge of weight 0, and is not upset by extreme weights", async () => {
  const graph = graphOf(tastes.map(([u, v], i) => [u, v, u === "u1" ? 0 : i === 5 ? 1e30 : 1]));
  const found = [...(await links(graph, quick))];
  expect(found.filter(({ score }) => !(score >= 0 && score <= 1))).toEqual([]);
  expect(found.filter(({ source, target }) => graph.neighbours(source).includes(target))).toEqual([]);
});

it("falls back to popularity where nothing else tells", async () => {
  const graph = graphOf(logOf(600, 6, (_user, _step, random) => Math.floor(200 ** random.uniform())));
  const found = await links(graph, { ...quick, nodes: ["u3"] });
  const degree = (id) => graph.neighbours(id).length;
  const open = graph.ids.filter((id) => id.startsWith("i") && !graph.neighbours("u3").includes(id));
  expect(found.heldOut).toMatchObject([{ usesPopularity: true, ...found.heldOut[0].popularity }]);
  expect(Array.from(found, ({ target }) => degree(target))).toEqual(
    open
      .map(degree)
      .sort((a, b) => b - a)
      .slice(0, 10),
  );
});

it("learns from times what comes next", async () => {
  // Each user goes round a ring of items, from a place of their own.
  const edges = logOf(150, 13, (user, step) => (7 * user + step) % 60);
  const [train, test] = [edges.slice(0, -150), edges.slice(-150)];
  const recall = async (options) =>
    (await evaluateTopLinks(graphOf(train, options), { ...quick, top: 1, test })).recall;
  expect(await recall({})).toBeGreaterThan(0.9);
  expect(await recall({ time: false })).toBeLessThan(0.7);
});

it("does without times that cannot split the edges", async () => {
  const notes = [];
  const found = await links(graphOf(tastes.map(([u, v, weight]) => [u, v, weight, 2020])), {
    ...quick,
    onNote: (text) => notes.push(text),
  });
  expect([...found]).toEqual([...(await links(graphOf(tastes, { time: false }), quick))]);
  expect(notes.join()).toContain("The times are not used");
});

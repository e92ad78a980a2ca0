import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { findListed } from "../../../src/core/find-rows.ts";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { parsePairs } from "../../../src/io/pairs.ts";
import { Embedding, embed, extend, Graph, parseGraph, readEmbedding, similar } from "../../../src/node.ts";
import { nodevec, scratch } from "../../support/cli.ts";

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/version-1/${name}`, import.meta.url));
const released = (name) => readEmbedding(fixture(name));
const [APART, SHARED] = ["apart.csv", "shared.csv"].map((name) => readFileSync(fixture(name), "utf8"));
const HEADER = "user_id,item_id\n";
const graphOf = (text) => parseGraph(text, { name: "g.csv", bipartite: true });
const typeOf = ({ types, ids }, id) => types.names[types.of[ids.indexOf(id)]];
const degreeOf = ({ model, ids }, id) => model.tensors.degrees.data[ids.indexOf(id)];
const refresh = (init, graph, options) => embed(graph, { init, seed: 1, keepModel: true, ...options });
const withoutTypes = ({ ids, vectors, dimensions }) => new Embedding({ ids, vectors, dimensions });

function expectKept(grown, old, added) {
  expect(grown.ids).toEqual([...old.ids, ...added]);
  expect(grown.vectors.subarray(0, old.vectors.length)).toEqual(old.vectors);
  for (const id of added) expect(Math.hypot(...grown.get(id))).toBeGreaterThan(0);
}

test("a version 1 model opens whole", async () => {
  const [{ ids, vectors, types, model }, text] = [await released("apart.safetensors"), await released("apart.emb")];
  const bytes = readFileSync(fixture("apart.safetensors"));
  const start = 8 + bytes.readUInt32LE();
  const { __metadata__: stored, ...entries } = JSON.parse(bytes.toString("utf8", 8, start));
  expect([ids, vectors]).toEqual([text.ids, text.vectors]);
  expect(types).toEqual({ names: ["user", "item"], of: new Uint16Array(60).fill(1, 40) });
  expect(model).toMatchObject({
    method: "efge-pois",
    options: JSON.parse(stored.options),
    details: JSON.parse(stored.details),
  });
  for (const name of ["center", "context", "visits", "degrees"]) {
    const {
      shape,
      data_offsets: [from, to],
    } = entries[`model.${name}`];
    const { data } = model.tensors[name];
    expect(model.tensors[name].shape).toEqual(shape);
    expect(Buffer.from(data.buffer, data.byteOffset, data.byteLength)).toEqual(
      bytes.subarray(start + from, start + to),
    );
  }
});

describe.each(["safetensors", "emb"])("a released .%s", (extension) => {
  // The first two are the rows where users and items meet.
  test.each([
    ["41,43\n", ["user:41"]],
    ["3,40\n", ["item:40"]],
    ["50,43\n50,44\n7,20\n70,70\n70,43\n71,43\n", ["user:50", "user:70", "71", "item:20", "item:70"]],
  ])("goes on when %j makes users and items share numbers", async (rows, added) => {
    const [old, today] = [await released(`apart.${extension}`), await graphOf(APART + rows)];
    const grown = await extend(old, today);
    expectKept(grown, old, added);
    expect([typeOf(grown, "40"), typeOf(grown, "41")]).toEqual(["user", "item"]);
    expect((await refresh(old, today)).ids.toSorted()).toEqual(grown.ids.toSorted());
    for (const again of [grown, withoutTypes(grown)]) {
      expectKept(await extend(again, await graphOf(`${APART}${rows}99,45\n`)), grown, ["99"]);
    }
  });

  test.each([`${HEADER}90,1\n`, "item_id,user_id\n1,90\n", "90,1\n"])(
    "with prefixes takes the new rows %j",
    async (text) => {
      const old = await released(`shared.${extension}`);
      const grown = await extend(old, await graphOf(text));
      expectKept(grown, old, ["user:90"]);
      expect((await similar(grown, "user:90", { top: 1 }))[0].id).toBe("item:1");
    },
  );

  test("keeps its prefixes when the sharing stops, and drops the users that left", async () => {
    const old = await released(`shared.${extension}`);
    const today = await graphOf(SHARED.replace(/^(\d|1\d|20),.*\n/gm, ""));
    expect(today.has("21")).toBe(true);
    expect((await refresh(old, today, { onlyNew: false })).ids).toEqual(
      today.ids.map((id) => `${today.typeOf(id)}:${id}`),
    );
  });

  test("loses no node to a refresh on new rows", async () => {
    const old = await released(`apart.${extension}`);
    expectKept(await refresh(old, await graphOf(`${HEADER}90,43\n2,91\n`)), old, ["90", "91"]);
  });
});

test("new rows are added night after night, whether or not they show the overlap", async () => {
  const old = await released("apart.safetensors");
  let model = old;
  for (const rows of ["41,43\n", "41,41\n90,41\n", "95,96\n", "41,90\n"])
    model = await extend(model, await graphOf(HEADER + rows));
  expectKept(model, old, ["user:41", "90", "95", "96", "item:90"]);
  expect(["user:41", "41", "1"].map((id) => degreeOf(model, id))).toEqual([
    3,
    degreeOf(old, "41") + 2,
    degreeOf(old, "1"),
  ]);
  expect(model.model.details.changedNodes).toBe(1);
});

test("new users who share an old item both lie near it", async () => {
  const grown = await extend(await released("apart.safetensors"), await graphOf(`${HEADER}90,43\n91,43\n`));
  expect((await similar(grown, "90", { top: 1, type: "item" }))[0]).toEqual({ id: "43", score: expect.closeTo(1) });
});

test("after a method of roles, a new hub in new rows lies among the old hubs", async () => {
  const star = (hub, leaves) => leaves.map((leaf) => [hub, leaf]);
  const leavesOf = (hub) => Array.from({ length: 12 }, (_, leaf) => `${hub}.${leaf}`);
  const edges = ["a", "b", "c", "d", "e"].flatMap((hub) => star(hub, leavesOf(hub)));
  const old = await embed(edges, { method: "struc2vec", dimensions: 16, seed: 1 });
  const grown = await extend(old, star("new", leavesOf("a")));
  expect((await similar(grown, "new", { top: 1 }))[0].id).toMatch(/^[a-e]$/);
});

test("a sample of edges that names most nodes is still told from the whole graph", async () => {
  const graph = plantedGraph({ communities: 2, size: 50, degree: 10, mixing: 0.1, seed: 1 });
  const old = await embed(graph, { dimensions: 8, seed: 1 });
  const some = Graph.fromEdges([...graph.edges()].filter((_, at) => at % 5 === 0));
  expect(some.nodeCount).toBeGreaterThan(70);
  expectKept(await refresh(old, some), old, []);
  expect((await refresh(old, some, { onlyNew: false })).ids).toEqual(some.ids);
});

test("what cannot be matched is refused with the cause", async () => {
  const stray = await graphOf(`${HEADER}5,42\n50,44\n6,59\n6,41\n6,60\n`);
  await expect(extend(await released("apart.emb"), stray)).rejects.toThrow(/keeps no types, and its row "/);
  await expect(extend(await released("shared.safetensors"), [["90", "1"]])).rejects.toThrow(
    /"user:1" or "item:1".*bipartite/,
  );
});

describe("new rows for a model that keeps no types", () => {
  const run = (first, count, step = 1) => Array.from({ length: count }, (_, at) => first + ((at * step) % count));
  const shuffled = (first, count) => run(first, count, 7).reverse();
  const modelOf = (ids) =>
    new Embedding({ ids: ids.map(String), vectors: Float32Array.from(ids, (id) => id + 1), dimensions: 1 });

  test.each([
    ["shuffled items", [...run(1, 99), ...shuffled(100, 40)], "100,101\n"],
    ["shuffled items, and a new item", [...run(1, 99), ...shuffled(100, 40)], "100,500\n"],
    ["a first item that follows the last user", [...run(1, 99), 100, ...shuffled(101, 40)], "100,120\n"],
    ["shuffled users", [...shuffled(1, 99), ...run(100, 40)], "120,130\n"],
    ["everything in order", run(1, 139), "100,101\n"],
    ["items below the users", [...run(41, 99), ...run(1, 40)], "70,41\n"],
    ["rows that were added before", [...run(41, 99), ...run(1, 30), 140, 31], "70,41\n"],
    ["a gap", [...run(1, 99), ...run(1000, 40)], "1000,1020\n"],
  ])("are refused if an id may be of the other side, with %s", async (_, ids, rows) => {
    const [old, today] = [modelOf(ids), await graphOf(HEADER + rows)];
    await expect(extend(old, today)).rejects.toThrow(/keeps no types, and its row "/);
    await expect(refresh(old, today)).rejects.toThrow(/keeps no types, and its row "/);
  });

  test.each([
    ["shuffled items", [...run(1, 99), ...shuffled(100, 40)], "900,101\n50,901\n"],
    ["items below the users", [...run(41, 99), ...run(1, 40)], "900,40\n41,901\n"],
    ["a gap", [...run(1, 99), ...run(1000, 40)], "900,1000\n99,901\n"],
  ])("are added if the sides are plain, with %s", async (_, ids, rows) => {
    const old = modelOf(ids);
    expectKept(await extend(old, await graphOf(HEADER + rows)), old, ["900", "901"]);
  });
});

test("the commands take the two types from the model", async () => {
  const folder = scratch({ "today.csv": `${APART}41,43\n` });
  const model = fixture("apart.safetensors");
  for (const args of [
    ["extend", model, "today.csv"],
    ["embed", "today.csv", "--init", model],
  ]) {
    expect(nodevec(folder, [...args, "-o", "m.safetensors"]).stderr).not.toMatch(/nodevec:/);
    expect(typeOf(await readEmbedding(join(folder, "m.safetensors")), "user:41")).toBe("user");
  }
  const explore = nodevec(folder, ["explore", "m.safetensors", "--graph", "today.csv", "--bipartite", "-o", "p.html"]);
  expect([explore.status, /Left out/.test(explore.stderr)]).toEqual([0, false]);
});

test("queries, labels and pairs name a node with or without its type", async () => {
  const shared = await released("shared.safetensors");
  const mixed = await extend(await released("apart.safetensors"), await graphOf(`${HEADER}41,43\n`));
  expect(await similar(shared, "30")).toEqual(await similar(shared, "user:30"));
  expect(await similar(mixed, "item:41")).toEqual(await similar(mixed, "41"));
  await expect(similar(shared, "3")).rejects.toThrow('Write "user:3" or "item:3"');
  const listed = (embedding, ids) => Array.from(findListed(embedding, ids), (row) => embedding.ids[row]);
  expect(listed(mixed, ["1", "2", "41"])).toEqual(["1", "2", "user:41"]);
  expect(listed(mixed, ["1", "42", "41"])).toEqual(["1", "42", "41"]);
  expect(() => listed(shared, ["1", "2", "30"])).toThrow("Two types have the id");
  const graph = new Graph(mixed.idTable, { types: mixed.types });
  expect(await parsePairs("41,41\nuser:1,item:42\n", { graph })).toEqual([
    ["user:41", "41"],
    ["1", "42"],
  ]);
});

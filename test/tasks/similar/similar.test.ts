import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { Embedding } from "../../../src/core/embedding.ts";
import { Random } from "../../../src/core/random.ts";
import { createIndex } from "../../../src/tasks/similar/create-index.ts";
import { similar, similarToEach } from "../../../src/tasks/similar/similar.ts";
import { blobs, embeddingOf } from "../../support/vectors.ts";

const idsOf = (list) => list.map(({ id }) => id);
const people = embeddingOf({ alice: [1, 0], bob: [3, 4], carol: [0, 2], dave: [-1, 0], nobody: [0, 0] });

/** Ids are "a:0", "b:1", "a:2" and so on. */
function generated(size, dimensions, valueAt) {
  const random = new Random(5);
  const noise = () => random.uniform() + random.uniform() - 1;
  const vectors = new Float32Array(size * dimensions).map((_, at) =>
    valueAt(noise, Math.floor(at / dimensions), at % dimensions),
  );
  return new Embedding({
    ids: Array.from({ length: size }, (_, row) => `${"ab"[row % 2]}:${row}`),
    vectors,
    dimensions,
  });
}

function recallOf(index, exact, ids, options) {
  const shares = ids.map((id) => {
    const [found, best] = [index, exact].map((one) => one.search(id, options));
    expect(found).toHaveLength(best.length);
    return best.length === 0 ? 1 : found.filter(({ score }) => score >= best.at(-1).score - 1e-6).length / best.length;
  });
  return shares.reduce((sum, share) => sum + share) / ids.length;
}

/** How many turns the event loop gets while `work` runs. */
async function turnsDuring(work) {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await work().finally(() => clearInterval(timer));
  return turns;
}

describe("similar", () => {
  test("a vector of zeros is never a result, and has none", async () => {
    for (const metric of ["cosine", "dot"]) {
      const index = await createIndex(people, { metric });
      for (const search of [(query) => similar(people, query, { metric }), (query) => index.search(query)]) {
        expect(idsOf(await search("dave"))).toEqual([
          "carol",
          ...(metric === "dot" ? ["alice", "bob"] : ["bob", "alice"]),
        ]);
        expect([await search("nobody"), await search(new Float32Array(2))]).toEqual([[], []]);
      }
    }
  });

  test("leaves the event loop free on a large embedding, and can be stopped", async () => {
    const large = generated(200_000, 32, (noise) => noise());
    const tenCalls = async () => {
      for (const id of large.ids.slice(0, 10)) await similar(large, id);
    };
    expect(await turnsDuring(tenCalls)).toBeGreaterThan(0);
    expect(await turnsDuring(() => createIndex(large))).toBeGreaterThan(0);
    const stop = new AbortController();
    const stopped = similar(large, "a:0", { signal: stop.signal });
    stop.abort(new Error("enough"));
    await expect(stopped).rejects.toThrow("enough");
    // Calls at once share one memory, and lists are merged over many blocks.
    const index = await createIndex(large);
    const ids = ["a:0", "b:199999"];
    const found = await Promise.all(ids.map((id) => similar(large, id, { top: 9000 })));
    expect(found.map(idsOf).join()).toBe(ids.map((id) => idsOf(index.search(id, { top: 9000 }))).join());
  });

  test("an exact search that will take minutes says so first", async () => {
    const [stop, notes] = [new AbortController(), []];
    const onNote = (text) => notes.push(text) && stop.abort(new Error("enough"));
    const large = generated(500_000, 2, () => 1);
    await expect(similarToEach(large, "all", { workers: 1, signal: stop.signal, onNote })).rejects.toThrow("enough");
    expect(notes).toEqual([expect.stringMatching(/will take about \d+ minutes.*approximate/)]);
  });

  test("an approximate search of all nodes meets its recall, within a type", async () => {
    const [embedding, notes] = [generated(10_000, 10, (noise) => noise()), []];
    const options = { type: "b", top: 5 };
    const found = [
      ...(await similarToEach(embedding, "all", { ...options, approximate: true, onNote: (text) => notes.push(text) })),
    ];
    const lists = new Map(found.map(({ id, neighbours }) => [id, neighbours]));
    const recall = recallOf(
      { search: (id) => lists.get(id) },
      await createIndex(embedding),
      embedding.ids.slice(0, 2000),
      options,
    );
    expect(recall).toBeGreaterThan(0.98);
    expect(recall).toBeLessThan(1);
    expect(notes).toEqual([expect.stringMatching(/finds 9[89]\.\d% of the nearest 5 neighbours/)]);
  });
});

test("where no narrow search meets the recall, an approximate one is exact and says so", async () => {
  const [embedding, notes] = [generated(4500, 48, (noise) => noise()), []];
  const [first] = await similarToEach(embedding, "all", { approximate: true, onNote: (text) => notes.push(text) });
  expect(idsOf(first.neighbours)).toEqual(idsOf(await similar(embedding, "a:0")));
  expect(notes).toEqual([expect.stringContaining("only an exact search meets a recall of 0.98")]);
});

describe("an index", () => {
  test.each(["cosine", "dot"])("gives what similar gives, by %s", async (metric) => {
    const { embedding } = blobs({ groups: 3, size: 30, noise: 1 });
    const index = await createIndex(embedding, { metric, approximate: true });
    expect(index).toMatchObject({ size: 90, dimensions: 12, metric, recall: 1 });
    for (const query of ["n4", embedding.row(8), [...embedding.row(9)]]) {
      const expected = await similar(embedding, query, { metric });
      expect(index.search(query)).toEqual(expected.map(({ id, score }) => ({ id, score: expect.closeTo(score, 5) })));
    }
  });

  test("takes several ids as one query, and leaves them out", async () => {
    const index = await createIndex(people);
    const expected = [
      { id: "bob", score: expect.closeTo(1.4 / Math.SQRT2, 5) },
      { id: "dave", score: expect.closeTo(-Math.SQRT1_2, 5) },
    ];
    expect(index.search(["alice", "carol"])).toEqual(expected);
    expect(index.search(new Set(["alice", "carol", "nobody"]))).toEqual(expected);
    expect(index.search([])).toEqual([]);
  });

  test("tells numeric ids from a vector, or asks", async () => {
    const index = await createIndex(embeddingOf({ 1: [1, 0], 2: [1, 1], 3: [0, 1], 4: [-1, 0] }));
    expect(idsOf(index.search([1, 2, 3]))).toEqual(["4"]);
    expect(index.search([1])).toEqual(index.search(1));
    expect(idsOf(index.search(["1", "2"]))).toEqual(["3", "4"]);
    for (const vector of [Float32Array.of(1, 2), [1, 2.5], [10, 20]]) expect(index.search(vector)).toHaveLength(4);
    expect(() => index.search([1, 2])).toThrow("could be ids or a vector");
    expect(() => index.search([1, 2, 3.5])).toThrow("3 numbers, but the vectors have 2");
  });

  test("names the fault in what it is given", async () => {
    const index = await createIndex(people);
    expect(() => index.search("Alise")).toThrow('Did you mean "alice"?');
    const large = await createIndex(generated(20_001, 1, () => 1));
    expect(() => large.search("a:1")).toThrow(/^No node has the id "a:1"\.$/);
    expect(() => index.search(undefined)).toThrow("an id, a list of ids or a vector");
    expect(() => index.search("bob", { exlude: [] })).toThrow(/Did you mean .*exclude/);
    expect(() => index.search("bob", { type: "cat" })).toThrow('No node has the type "cat"');
    expect(() => index.search("bob", { filter: async () => false })).toThrow("not with a promise");
    expect(() => index.add("bob", [1, 1])).toThrow('already has the id "bob"');
    expect(() => index.add("eve", [1, NaN])).toThrow('holds "NaN"');
    expect(index.size).toBe(5);
    await expect(createIndex(embeddingOf({ a: [1], b: [Infinity] }))).rejects.toThrow('"b" holds Infinity');
    await expect(
      createIndex(
        generated(50_000, 16, () => 1),
        { kernelMemory: 4 },
      ),
    ).rejects.toThrow("This index needs 6 MB");
  });

  test.each([
    ["unclustered", "cosine", 32, (noise) => noise()],
    ["two-dimensional", "cosine", 2, (noise) => noise()],
    [
      "mostly equal or zero",
      "cosine",
      8,
      (noise, row, column) => (row % 3 ? (row % 5) * Math.sin(column + (row % 7)) : noise()),
    ],
    ["nearly parallel", "cosine", 8, (noise) => 100 + noise()],
    ["long and short", "dot", 8, (noise, row) => noise() * 1.05 ** (row % 97)],
  ])("meets its recall on %s rows", async (_, metric, dimensions, valueAt) => {
    const embedding = generated(8000, dimensions, valueAt);
    const [index, exact] = await Promise.all(
      [true, false].map((approximate) => createIndex(embedding, { metric, approximate })),
    );
    expect(index.recall).toBeGreaterThanOrEqual(0.98);
    expect(recallOf(index, exact, embedding.ids.slice(0, 600))).toBeGreaterThan(0.975);
  });

  test.each([false, true])("a type, exclusion or filter loses no result (approximate: %s)", async (approximate) => {
    // The two types lie far apart, so the cells near a query hold none of the other.
    const embedding = generated(8000, 8, (noise, row) => noise() + (row % 2 ? 2 : -2));
    const [index, exact] = [await createIndex(embedding, { approximate }), await createIndex(embedding)];
    const ranking = idsOf(exact.search("a:0", { top: 1e6 }));
    const last = ranking.slice(-3);
    expect(ranking).toHaveLength(7999);
    expect(idsOf(index.search("a:0", { filter: (id) => last.includes(id) }))).toEqual(last);
    expect(idsOf(index.search("a:0", { exclude: ["ghost", ...ranking.slice(0, -3)] }))).toEqual(last);
    expect(idsOf(index.search("a:0", { top: 1, exclude: ranking[0] }))).toEqual([ranking[1]]);
    expect(index.search("a:0", { type: "b", filter: (id) => id[0] === "a" })).toEqual([]);
    const filter = (id) => id.endsWith("4");
    expect(idsOf(exact.search("a:0", { filter }))).toEqual(ranking.filter(filter).slice(0, 10));
    for (const options of [{ type: "b" }, { filter }, { top: 200 }]) {
      expect(recallOf(index, exact, embedding.ids.slice(0, 200), options)).toBeGreaterThan(0.97);
    }
  });

  test("keeps its recall when the nearest rows are excluded", async () => {
    const embedding = generated(
      20_000,
      24,
      (noise, row, column) => Math.sin((row % 400) * (column + 1) ** 2) + noise() / 2,
    );
    const [index, exact] = [await createIndex(embedding, { approximate: true }), await createIndex(embedding)];
    const recalls = embedding.ids
      .slice(0, 100)
      .map((id) => recallOf(index, exact, [id], { exclude: idsOf(exact.search(id, { top: 45 })) }));
    expect(recalls.reduce((sum, recall) => sum + recall) / 100).toBeGreaterThan(0.97);
  });

  test.each([
    [0, false],
    [5000, true],
  ])("finds rows that are added to %i", async (size, approximate) => {
    const all = generated(size + 300, 8, (noise) => noise());
    const first = new Embedding({
      ids: all.ids.slice(0, size),
      vectors: all.vectors.slice(0, 8 * size),
      dimensions: 8,
    });
    const [index, exact] = [await createIndex(first, { approximate }), await createIndex(all)];
    const added = all.ids.slice(size);
    for (const id of added) {
      index.add(id, all.get(id));
      expect(index.search(all.get(id), { top: 1, type: id[0] })[0].id).toBe(id);
    }
    expect(recallOf(index, exact, added)).toBeGreaterThan(0.97);
    index.add(7, all.row(0), { type: "new" });
    expect([index.size, index.has(7), idsOf(index.search("b:1", { type: "new" }))]).toEqual([size + 301, true, ["7"]]);
  });

  test("keeps its recall when many rows unlike the first are added, and when it is then rebuilt", async () => {
    // Tight groups need a narrow search. The later rows crowd around one of them.
    const all = generated(15_000, 16, (noise, row, column) =>
      row < 5000
        ? Math.sin((row % 250) * (column + 1) ** 2) + noise() / 20
        : Math.sin((column + 1) ** 2) + noise() / 20,
    );
    const first = new Embedding({ ids: all.ids.slice(0, 5000), vectors: all.vectors.slice(0, 80_000), dimensions: 16 });
    const [index, exact] = [await createIndex(first, { approximate: true }), await createIndex(all)];
    const add = (ids) => ids.forEach((id) => void index.add(id, all.get(id)));
    add(all.ids.slice(5000, 14_990));
    const asked = all.ids.slice(14_000, 14_300);
    expect(recallOf(index, exact, asked, { type: "a" })).toBeGreaterThan(0.98);
    const before = index.recall;
    await expect(index.rebuild({ signal: AbortSignal.abort(new Error("enough")) })).rejects.toThrow("enough");
    const rebuilt = index.rebuild();
    add(all.ids.slice(14_990));
    await rebuilt;
    expect(index.recall).not.toBe(before);
    expect(index.size).toBe(15_000);
    for (const options of [{}, { type: "b" }]) expect(recallOf(index, exact, asked, options)).toBeGreaterThan(0.975);
    for (const id of [all.ids[7], all.ids[9000], all.ids[14_995]]) {
      expect(index.search(all.get(id), { top: 1, type: id[0] })[0].id).toBe(id);
    }
  });

  test("memory stays flat over many searches, and a dropped index is freed", () => {
    const program = `
      const { createIndex, Embedding } = await import(${JSON.stringify(new URL("../../../dist/node/index.js", import.meta.url))});
      const make = (size) => new Embedding({ ids: Array.from({ length: size }, (_, i) => "n" + i), vectors: new Float32Array(size * 256).fill(1), dimensions: 256 });
      const small = await createIndex(make(20), { kernelMemory: 4 });
      for (let i = 0; i < 10000; i++) small.search("n1", { exclude: ["n2"] });
      const embedding = make(20000);
      const before = process.memoryUsage.rss();
      for (let night = 0; night < 20; night++) await createIndex(embedding);
      console.log((process.memoryUsage.rss() - before) / 1e6);`;
    // An index is 31 MB, so twenty that stayed would be 620.
    expect(Number(execFileSync(process.execPath, ["--input-type=module", "-e", program]))).toBeLessThan(250);
  });
});

test("one id in place of a list is not taken for its letters", async () => {
  const embedding = new Embedding({ ids: ["1", "2", "12"], vectors: Float32Array.of(1, 2, 3), dimensions: 1 });
  expect(Array.from(await similarToEach(embedding, "12"), ({ id }) => id)).toEqual(["12"]);
});

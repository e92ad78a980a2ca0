import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nodevec, scratch } from "../support/cli.ts";
import { csvOf, tastes } from "../support/logs.ts";

const QUICK = "--method propagation --dimensions 8";
const runIn = (folder) => (line) => nodevec(folder, line.split(" "));
const rowsOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));

test("links saves a model, and answers from it", () => {
  const folder = scratch({ "r.csv": csvOf(tastes), "p.txt": "u1 i70\n" });
  const run = runIn(folder);
  const fitted = run(`links r.csv --source-type user --save m.safetensors ${QUICK}`);
  expect(fitted.stderr).toMatch(/recall@10 0\.\d+, NDCG@10 0\.\d+, .*"user".*latest edges; by popularity, recall@10/);
  expect(rowsOf(fitted).length).toBe(1200);
  expect(run("links m.safetensors --source-type user").stdout).toBe(fitted.stdout);
  expect(run("links m.safetensors --pairs p.txt").stdout).toBe(run(`links r.csv --pairs p.txt ${QUICK}`).stdout);
  const basket = run("links m.safetensors --basket i1,i2,zed --top 2");
  expect(basket.stdout).toMatch(/^u\tv\tscore\n(basket\ti1?\d\t[\d.e-]+\n){2}$/);
  expect(basket.stderr).toContain('"zed"');

  const saved = readFileSync(join(folder, "m.safetensors"));
  for (const [line, cause] of [
    ["links m.safetensors --no-time", "already fitted, so --no-time"],
    ["links m.safetensors --basket zed", "No id of --basket"],
    ["links r.csv nobody --save m.safetensors", 'No node has the id "nobody"'],
    ["embed m.safetensors", "Give the graph that it was made from"],
  ]) {
    expect(run(line)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(readFileSync(join(folder, "m.safetensors")).equals(saved)).toBe(true);
});

test("links says that an embedding is no link model", () => {
  const { stderr } = nodevec("test/fixtures/version-1", ["links", "apart.safetensors"]);
  expect(stderr).toContain("this is an embedding, not a link model");
});

test("evaluate links --top scores the lists that links gives, and counts strangers as misses", () => {
  const later = [...tastes.slice(-150), ["stranger", "i1", 1, 1], ["u1", "new", 1, 1]];
  const run = runIn(scratch({ "train.csv": csvOf(tastes.slice(0, -150)), "test.csv": csvOf(later) }));
  const listed = rowsOf(run(`links train.csv --top 3 ${QUICK}`));
  const users = [...new Set(later.map(([user]) => user))];
  const gain = (hits) => hits.reduce((sum, hit, i) => sum + hit / Math.log2(i + 2), 0);
  let [recall, ndcg] = [0, 0];
  for (const user of users) {
    const wanted = later.filter(([u]) => u === user).map(([, item]) => item);
    const hits = listed.filter(([u]) => u === user).map(([, item]) => wanted.includes(item));
    recall += hits.filter(Boolean).length / wanted.length / users.length;
    ndcg += gain(hits) / gain(wanted.slice(0, 3).map(() => 1)) / users.length;
  }
  const given = JSON.parse(run(`evaluate links train.csv --top 3 --test test.csv --json ${QUICK}`).stdout);
  expect(given).toMatchObject({
    sources: users.length,
    links: 152,
    recall: expect.closeTo(recall, 9),
    ndcg: expect.closeTo(ndcg, 9),
  });
  expect(given.recall).toBeGreaterThan(2 * given.popularity.recall);
  expect(run(`evaluate links train.csv --top 3 ${QUICK}`).stdout).toMatch(
    /the latest of the graph.*recall@3.*popularity/s,
  );
  const random = JSON.parse(run(`evaluate links train.csv --top 3 --no-time --json ${QUICK}`).stdout);
  expect(random).toMatchObject({ split: "random", links: Math.floor((tastes.length - 150) / 5) });
});

test("a column that could be a label is a feature, as links has no labels to leak", () => {
  const folder = scratch({
    "orders.csv": "user,item\nann,tea\nann,milk\nbob,tea\nbob,milk\nbob,salt\ncy,salt\ncy,rice\n",
    "items.csv": "item,genre\ntea,drink\nmilk,drink\nsalt,food\nrice,food\n",
  });
  const { status, stderr } = nodevec(folder, ["links", "orders.csv", "ann", "--node-features", "items.csv"]);
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/genre: 2 categories/);
});

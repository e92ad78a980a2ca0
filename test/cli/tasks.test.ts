import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, nodevec, scratch } from "../support/cli.ts";
import { blobs, word2vecText } from "../support/vectors.ts";

const { embedding, labels } = blobs({ groups: 3, size: 20 });
const linesOf = (rows) => rows.map((row) => `${row.join(" ")}\n`).join("");
const tableOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
const FILES = {
  "v.emb": word2vecText(embedding),
  "all.txt": linesOf(labels),
  "some.txt": linesOf(labels.slice(0, 30)),
  "edges.txt": linesOf(
    labels.flatMap(([id], i) => [3, 6, 9, i < 2 ? 1 : 12].map((step) => [id, `n${(i + step) % 60}`])),
  ),
  "tree.txt": "a b\nb c\nb d\n",
  "western.csv": Buffer.from("id,d0,d1\nJosé,0.5,1\nb,1,0.5\n", "latin1"),
  "out.tsv": "precious",
};

function succeed(folder, line, ...more) {
  const { status, stdout, stderr } = nodevec(folder, [...line.split(" "), ...more]);
  expect(status, stderr).toBe(0);
  return { stdout, stderr };
}

test("similar prints node, neighbour and score for nodes, a vector or all", () => {
  const folder = scratch(FILES);
  const [header, ...rows] = tableOf(succeed(folder, "similar v.emb n0 n1 --top 2 --types all.txt --type g2").stdout);
  expect(header).toEqual(["node", "neighbour", "score"]);
  expect(rows.map(([node, neighbour]) => [node, neighbour.slice(1) % 3])).toEqual([
    ["n0", 2],
    ["n0", 2],
    ["n1", 2],
    ["n1", 2],
  ]);
  expect(tableOf(succeed(folder, `similar v.emb --vector ${embedding.get("n7")}`).stdout)[1]).toEqual([
    "vector",
    "n7",
    "1",
  ]);
  expect(tableOf(succeed(folder, "similar v.emb --all --top 3").stdout).length).toBe(181);
});

test("similar --types takes the column of types, not one of labels beside it", () => {
  const types = `id,label,type\n${labels.map(([id, group], at) => `${id},${group},t${at % 2}\n`).join("")}`;
  const { stdout } = succeed(scratch({ ...FILES, "t.csv": types }), "similar v.emb n0 --top 4 --types t.csv --type t1");
  expect(
    tableOf(stdout)
      .slice(1)
      .map(([, neighbour]) => neighbour.slice(1) % 2),
  ).toEqual([1, 1, 1, 1]);
});

test("info spells out the control characters in the name of a type", () => {
  const folder = scratch({ ...FILES, "t.csv": "id,type\na,\x1b[31mx\nb,y\nc,y\nd,y\n" });
  expect(succeed(folder, "info tree.txt --types t.csv").stdout).toContain("1 \\u001b[31mx, 3 y");
});

test("classify writes labels and says how far to trust them", () => {
  const folder = scratch(FILES);
  expect(succeed(folder, "classify v.emb --labels some.txt -o out.tsv").stderr).toContain("accuracy 1.000");
  const rows = tableOf(readFileSync(join(folder, "out.tsv"), "utf8"));
  expect(rows.map((row) => row.slice(0, 2))).toEqual([["node", "label"], ...labels.slice(30)]);
});

test.each(["c.tsv", "c.csv", "c.jsonl", "c.parquet"])("evaluate clusters reads the %s that cluster wrote", (name) => {
  const folder = scratch(FILES);
  expect(succeed(folder, `cluster v.emb -o ${name}`).stderr).toContain("k = 3");
  const result = JSON.parse(
    succeed(folder, `evaluate clusters ${name} --labels all.txt --graph edges.txt --json`).stdout,
  );
  expect(result).toMatchObject({
    nodes: 60,
    nmi: 1,
    ari: 1,
    bestMatchF1: 1,
    modularity: expect.closeTo(238 / 240 - 1 / 3, 3),
  });
});

test("anomalies, edge-features and evaluate nodes print their tables", () => {
  const folder = scratch({ ...FILES, "line.emb": "3 1\na 1\nb 2\nc 7\n", "pairs.txt": "c b\na c\n" });
  expect(succeed(folder, "anomalies line.emb --top 1").stdout).toBe("node\tscore\nc\t5.5\n");
  expect(succeed(folder, "edge-features line.emb pairs.txt").stdout).toBe("source\ttarget\tf0\nc\tb\t14\na\tc\t7\n");
  expect(succeed(folder, "evaluate nodes v.emb --labels all.txt --ratios 0.5").stdout).toMatch(
    /^50% +1\.000 ± 0\.000/m,
  );
});

test("evaluate links scores another tool through --command", () => {
  const tool = `"${process.execPath}" "${CLI}" embed {graph} -o {out} --method netmf --dimensions 4`;
  const { stdout } = succeed(scratch(FILES), "evaluate links edges.txt --repeats 1 --json --command", tool);
  expect(JSON.parse(stdout).scores[0].auc.mean).toBeGreaterThan(0.7);
});

test.each([
  ["similar v.emb -o out.tsv", "name nodes, or pass --all"],
  ["similar v.emb N12 -o out.tsv", 'Did you mean "n12"'],
  ["classify v.emb --labels tree.txt -o out.tsv", "None of the labelled ids"],
  ["similar western.csv b", "with nodevec convert and --encoding windows-1252"],
  ["classify v.emb --labels all.txt --label-skip-rows x", "--label-skip-rows must be a whole number"],
  ["embed edges.txt --node-features all.txt --feature-skip-rows x", "--feature-skip-rows must be a whole number"],
  ["cluster v.emb --k 0 -o out.tsv", "--k must be"],
  ["evaluate links tree.txt --method hope", "is a tree"],
  ["evaluate clusters v.emb --labels all.txt", "this holds vectors"],
  ["evaluate clusters all.txt", "Pass --labels, --graph or both"],
])("%s fails with one line and changes no file", (line, message) => {
  const folder = scratch(FILES);
  const { status, stdout, stderr } = nodevec(folder, line.split(" "));
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr.trimEnd().split("\n").at(-1)).toContain(message);
  expect(readFileSync(join(folder, "out.tsv"), "utf8")).toBe("precious");
});

test("similar takes the flag that its error offers for a table of types", () => {
  const folder = scratch({
    "e.emb": "3 2\na 1 0\nb 1 1\nc 0 1\n",
    "t.csv": "id,shape,colour\na,round,red\nb,round,blue\nc,flat,red\n",
  });
  const args = ["similar", "e.emb", "a", "--types", "t.csv", "--type", "red"];
  expect(nodevec(folder, args).stderr).toContain("--node-type");
  expect(nodevec(folder, [...args, "--node-type", "colour"]).stdout).toMatch(/^node\S*\t.*\na\tc\t\S+\n$/);
});

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, nodevec, scratch } from "../support/cli.ts";

/** Ids out of order, and numbers that must stay text. */
const EMB = "3 2\n2 0.5 -1.0\n007 2.0 0.25\n7 0.1 1.0e-20\n";
const TYPED = "id\ttype\td0\nann\tuser\t1.0\nThe Hobbit\titem\t2.0\nbob\tuser\t3.0\n";
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

test("a chain through every format ties each row to its id, in order", () => {
  const folder = scratch({ "a.emb": EMB });
  const names = "emb bin csv.gz tsv jsonl npy parquet projector parquet.gz safetensors embeddings".split(" ");
  for (let step = 1; step < names.length; step++) {
    expect(nodevec(folder, ["convert", `a.${names[step - 1]}`, "-o", `a.${names[step]}`]).status).toBe(0);
  }
  expect(read(folder, "a.embeddings")).toBe(EMB);
  expect(read(folder, "a.ids.txt")).toBe("2\n007\n7\n");
  expect(read(folder, "a.projector/metadata.tsv")).toBe("2\n007\n7\n");
});

test("stdin and stdout work, and /dev/stdout appends where the shell says so", () => {
  const folder = scratch({ "a.emb": EMB, log: "first\n" });
  const { stdout } = nodevec(
    folder,
    ["convert", "-", "--output-format", "pgvector"],
    '{"id":"a\\t\\\\","vector":[1,2]}',
  );
  expect(stdout).toBe("a\\t\\\\\t[1.0,2.0]\n");
  const script =
    '"$0" "$1" convert a.emb -o /dev/stdout >> log; "$0" "$1" convert a.emb -o /dev/fd/3 3>&1 | cat >> log';
  spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd: folder });
  expect(read(folder, "log")).toBe(`first\n${EMB}${EMB}`);
});

test("in CSV a formula stays text, is counted, and is read back unchanged", () => {
  const emb = "4 1\n=1+1 1.0\n'@x 2.0\n-5 3.0\n'plain 4.0\n";
  const folder = scratch({ "a.emb": emb });
  expect(nodevec(folder, ["convert", "a.emb", "-o", "a.csv"]).stderr).toMatch(/2 ids.*\.tsv/);
  expect(read(folder, "a.csv")).toBe(`id,d0\n"'=1+1",1.0\n"''@x",2.0\n-5,3.0\n'plain,4.0\n`);
  expect(nodevec(folder, ["convert", "a.csv"]).stdout).toBe(emb);
});

test("--type picks rows, and with types the projector's metadata has a header", () => {
  const folder = scratch({ "a.tsv": TYPED });
  expect(nodevec(folder, ["convert", "a.tsv", "--type", "user"]).stdout).toBe("2 1\nann 1.0\nbob 3.0\n");
  nodevec(folder, ["convert", "a.tsv", "-o", "logs", "--output-format", "projector"]);
  expect(read(folder, "logs/metadata.tsv")).toBe("id\ttype\nann\tuser\nThe Hobbit\titem\nbob\tuser\n");
  expect(read(folder, "logs/tensors.tsv")).toBe("1.0\n2.0\n3.0\n");
});

test.each([
  [["convert", "a.tsv", "-o", "old.emb"], /"The Hobbit".*word2vec text cannot hold. Write .tsv/],
  [
    ["convert", "a.tsv", "-o", "old.emb", "--type", "film"],
    /No node has the type "film". The types are "user", "item"/,
  ],
  [["convert", "a.tsv", "--output-format", "npy"], /takes several files/],
  [["embed", "edges.csv", "-o", "./edges.csv"], /also an input/],
  [["convert", "a.tsv", "-o", "x.xlsx"], /Use .csv/],
  [["convert", "a.tsv", "-o", "x.xlsm"], /Use .csv/],
  [["convert", "a.tsv", "--output-format", "xml"], /--output-format must be one of/],
  [["embed", "edges.csv", "-o", "old.emb", "--epochs", "1000", "--num-walks", "100000"], /"New York".*cannot hold/],
  [["embed", "edges.csv", "-o", "no/x.tsv", "--epochs", "1000", "--num-walks", "100000"], /folder does not exist/],
])("%j is refused at once and changes nothing", (args, message) => {
  const folder = scratch({ "a.tsv": TYPED, "old.emb": "old", "edges.csv": "New York,Paris\nParis,Rome\n" });
  const { status, stderr } = nodevec(folder, args);
  expect([status, stderr.trim().split("\n").at(-1)]).toEqual([1, expect.stringMatching(message)]);
  expect([readdirSync(folder).length, read(folder, "old.emb")]).toEqual([3, "old"]);
});

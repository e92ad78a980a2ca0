// Workbooks, JSON Lines and Parquet, wherever a table is read.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, onTestFinished, test } from "vitest";
import { bytesOf } from "../../src/io/bytes.ts";
import { parseClusters } from "../../src/io/clusters.ts";
import { parseEmbedding } from "../../src/io/embedding/parse.ts";
import { parseLabels } from "../../src/io/labels.ts";
import { parseNodeFeatures } from "../../src/io/node-table/parse.ts";
import { parsePairs } from "../../src/io/pairs.ts";
import { readEmbedding } from "../../src/node/embedding-files.ts";
import { readGraph } from "../../src/node/read-graph.ts";
import { parquetFile, readAsText as read, workbookFile } from "../support/graph-files.ts";

const AS = {
  xlsx: (rows) => workbookFile({ Empty: [], Sheet1: rows }),
  jsonl: ([keys, ...rows]) =>
    rows.map((row) => JSON.stringify(Object.fromEntries(keys.map((key, at) => [key, row[at]])))).join("\n"),
  parquet: ([keys, ...rows]) =>
    parquetFile(Object.fromEntries(keys.map((key, at) => [key, rows.map((row) => row[at])]))),
};
const rowsOf = (text) =>
  text.split("/").map((row) => row.split("|").map((cell) => (/^\d/.test(cell) ? Number(cell) : cell)));

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "nodevec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

test.each(Object.keys(AS))("%s holds edges, labels, pairs, clusters or vectors", async (format) => {
  const file = (text) => AS[format](rowsOf(text));
  const edges = file('source|target/#a|b, "c"/#a|d');
  expect(await read(edges)).toBe('#a,b, "c",d | #a-b, "c" #a-d');
  expect((await parsePairs(edges))[0]).toEqual(["#a", 'b, "c"']);
  expect(Object.fromEntries(await parseLabels(file("id|label/a b|x/c|x")))).toEqual({ "a b": ["x"], c: ["x"] });
  const clusters = await parseClusters(bytesOf(file("node|cluster/a|1/b|2"), "f"), "f");
  expect(Object.fromEntries(clusters)).toEqual({ a: ["1"], b: ["2"] });
  const { ids, vectors } = await parseEmbedding(file("id|d0|d1/a|0.5|1/b|2|3"));
  expect([ids, [...vectors]]).toEqual([
    ["a", "b"],
    [0.5, 1, 2, 3],
  ]);
});

const asJson = (rows) => `[${AS.jsonl(rows).replaceAll("\n", ",\n")}]`;

test.each([
  ["JSON", asJson],
  ["JSON Lines", AS.jsonl],
  ["Parquet", AS.parquet],
])("the column names of %s are never a row, even if they mean nothing to us", async (_, encode) => {
  const file = encode(rowsOf("wer|was/a|x/b|y/c|x"));
  expect(Object.fromEntries(await parseLabels(file))).toEqual({ a: ["x"], b: ["y"], c: ["x"] });
  expect((await parsePairs(file)).join(" ")).toBe("a,x b,y c,x");
  expect((await parseNodeFeatures(file)).ids).toEqual(["a", "b", "c"]);
});

test("records in JSON keep their nested values, and are refused if they are no records or not UTF-8", async () => {
  const table = await parseNodeFeatures('[{"id":"a","geo":{"x":1.5}},{"id":"b","geo":{"x":2.5}}]');
  expect(table.get("b")).toEqual({ "geo.x": 2.5 });
  await expect(parseNodeFeatures("null", { name: "f.json" })).rejects.toThrow(/expected a list of records/);
  const western = Buffer.from('[{"id":"José","age":3},{"id":"b","age":4}]', "latin1");
  await expect(parseNodeFeatures(western)).rejects.toThrow(/not UTF-8/);
  expect((await parseNodeFeatures(western, { encoding: "windows-1252" })).ids).toEqual(["José", "b"]);
});

test("a workbook's dates are ISO text, and its long numbers keep their digits", async () => {
  const stored = (text) => ({ toString: () => text });
  const rows = [
    ["from", "to"],
    [2n ** 60n + 1n, new Date("2020-01-02")],
    [stored("1.5E+18"), stored("7.0")],
  ];
  expect(await read(AS.xlsx(rows))).toMatch(/^1152921504606846977,2020-01-02,1500000000000000000,7 /);
});

test("the sheet is the one named for its use, or else the user's choice", async () => {
  const [nodes, edges] = [rowsOf("id|type/a|x/b|y"), rowsOf("from|to/a|b")];
  const path = join(folderOf({ "g.xlsx": workbookFile({ Nodes: nodes, Edges: edges }) }), "g.xlsx");
  expect((await readGraph(path, { sheet: "edges", types: path })).typeOf("b")).toBe("y");
  expect((await readGraph(path)).edgeCount).toBe(1);
  const file = workbookFile({ Old: rowsOf("from|to/c|d"), New: edges });
  const { cures } = await read(file).catch((error) => error);
  expect(await Promise.all(cures.map(({ options }) => read(file, options)))).toEqual(["c,d | c-d", "a,b | a-b"]);
  await expect(read(file, { sheet: "x" })).rejects.toThrow(/no sheet "x", only Old, New/);
});

const withWeight = (cell) => {
  const text = (address, value) => `<c r="${address}" t="str"><v>${value}</v></c>`;
  const header = text("A1", "from") + text("B1", "to") + text("C1", "weight");
  return `<row r="1">${header}</row><row r="2">${text("A2", "a")}${text("B2", "b")}${cell}</row>`;
};

test("a formula gives its value, and an error or a formula with no value is not an empty cell", async () => {
  const computed = withWeight('<c r="C2"><f>1+1</f><v>2</v></c>');
  const uncomputed = withWeight('<c r="C2"><f>1+1</f><v /></c>');
  expect(await read(workbookFile({ Edges: computed, Other: uncomputed }))).toBe("a,b | a-b:2");
  await expect(read(workbookFile({ S: uncomputed }))).rejects.toThrow(/^f:2: a formula has no value/);
  const failed = withWeight('<c r="C2" t="e"><f>1/0</f><v>#DIV/0!</v></c>');
  await expect(read(workbookFile({ S: failed }))).rejects.toThrow(/^f:2: .*#DIV\/0!/);
});

test("a sheet that is a chart is passed over", async () => {
  const parts = unzipSync(workbookFile({ Chart: [], Data: rowsOf("from|to/a|b") }));
  const path = "xl/_rels/workbook.xml.rels";
  parts[path] = Buffer.from(String(Buffer.from(parts[path])).replace('/worksheet"', '/chartsheet"'));
  expect(await read(zipSync(parts))).toBe("a,b | a-b");
});

test("a workbook past the limits is refused before it is parsed", async () => {
  const far = workbookFile({ S: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' });
  await expect(read(far)).rejects.toThrow(/30 million cells/);
  const declaring = (size) => {
    // Digits that hardly compress, since a size past a thousand times the packed one is plainly false.
    const file = Buffer.from(workbookFile({ S: Array.from({ length: 60_000 }, (_, at) => Math.sin(at)).join() }));
    file.writeUInt32LE(size, file.lastIndexOf("PK\x01\x02") + 24);
    return file;
  };
  await expect(read(declaring(4e8))).rejects.toThrow(/unpacks to more than 300 MB/);
  await expect(read(declaring(9))).rejects.toThrow(/larger than it declares/);
});

test("JSON Lines may leave out keys and nest them, and errors name their own line", async () => {
  expect(await read('{"from":"a","to":12345678901234567891}\n{"to":"a","from":"c","weight":2}')).toMatch(
    /a-12345678901234567891:1 a-c:2/,
  );
  expect(await read('{"source":{"id":"a"},"target":{"id":"b"}}', { name: "e.jsonl" })).toBe("a,b | a-b");
  const start = '{"from":"a","to":"b","weight":1}\n\n';
  await expect(read(`${start}{"from":"a","to":"c","weight":-1}`)).rejects.toThrow(/^f:3: /);
  await expect(read(`${start.repeat(20_000)}{"from"`)).rejects.toThrow(/^f:40001: the JSON is malformed/);
});

test("64-bit ids of vectors in JSON Lines keep their digits", async () => {
  const { ids, vectors } = await parseEmbedding('{"id":9007199254740993,"d0":0.50000000000000001,"d1":2}');
  expect([ids, [...vectors]]).toEqual([["9007199254740993"], [0.5, 2]]);
});

function withSchema(schema, columns) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(
    parquetWriteBuffer({ columnData, schema: [{ name: "root", num_children: columnData.length }, ...schema] }),
  );
}

test("decimal and binary Parquet ids stay distinct", async () => {
  const file = withSchema(
    [
      {
        name: "src",
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 16,
        converted_type: "DECIMAL",
        precision: 38,
        scale: 0,
      },
      { name: "dst", type: "BYTE_ARRAY" },
    ].map((column) => ({ ...column, repetition_type: "REQUIRED" })),
    { src: [2n ** 60n, 2n ** 60n + 1n, -5n], dst: [Uint8Array.of(255), Uint8Array.of(254), Uint8Array.of(97)] },
  );
  expect(await read(file)).toMatch(/^1152921504606846976,0xff,1152921504606846977,0xfe,-5,a /);
});

test("a folder of Parquet parts is one table, with the columns that its folders name", async () => {
  const part = (text) => AS.parquet(rowsOf(text));
  const files = { _SUCCESS: "", "weight=2/p.parquet": part("src|dst/a|b"), "weight=3/000_0": part("dst|src/c|b") };
  expect([...(await readGraph(folderOf(files))).edges()]).toEqual([
    ["a", "b", 2],
    ["b", "c", 3],
  ]);
  await expect(readGraph(folderOf({ ...files, "z.parquet": part("id/a") }))).rejects.toThrow(/z.parquet: its columns/);
  await expect(readGraph(folderOf({ ...files, "_delta_log/0.json": "" }))).rejects.toThrow(/Delta/);
});

test("Spark's dense and sparse vectors are an embedding", async () => {
  const field = (name, type, repetition_type = "OPTIONAL") => ({ name, type, repetition_type });
  const list = (name, type) => [
    { name, converted_type: "LIST", repetition_type: "OPTIONAL", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    field("element", type, "REQUIRED"),
  ];
  const schema = [
    { ...field("word", "BYTE_ARRAY"), converted_type: "UTF8" },
    { name: "features", repetition_type: "OPTIONAL", num_children: 4 },
    ...[
      field("type", "INT32", "REQUIRED"),
      field("size", "INT32"),
      ...list("indices", "INT32"),
      ...list("values", "DOUBLE"),
    ],
  ];
  const part = (word, vector) => withSchema(schema, { word: [word], features: [vector] });
  const sparse = { type: 0, size: 3, indices: [1], values: [2] };
  const folder = folderOf({ "0.parquet": part("a", sparse), "1.parquet": part("b", { type: 1, values: [3, 4, 5] }) });
  const { ids, vectors } = await readEmbedding(folder);
  expect([ids, [...vectors]]).toEqual([
    ["a", "b"],
    [0, 2, 0, 3, 4, 5],
  ]);
  await expect(parseEmbedding(part("a", { ...sparse, indices: [3] }))).rejects.toThrow(/do not fit its size/);
});

test.each(Object.keys(AS))("in %s, a column that changes only after the first rows is asked about", async (format) => {
  const rows = Array.from({ length: 1600 }, (_, at) => [`a${at % 40}`, `b${at % 41}`, Number(at < 1500)]);
  const file = AS[format]([["source", "target", "label"], ...rows]);
  await expect(read(file)).rejects.toThrow(/label may say whether each row is an edge/);
  expect((await read(file, { edgeIf: "label" })).match(/-/g)).toHaveLength(1500);
});

test("in a list of every pair, zeros that come only after the first rows are no edges", async () => {
  const rows = Array.from({ length: 1600 }, (_, at) => [`a${at % 40}`, `b${Math.floor(at / 40)}`, Number(at < 1400)]);
  const file = AS.parquet([["source", "target", "label"], ...rows]);
  expect((await read(file)).match(/-/g)).toHaveLength(1400);
});

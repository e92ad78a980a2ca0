import { expect, test } from "vitest";
import { bytesOf } from "../../src/io/bytes.ts";
import { parseClusters } from "../../src/io/clusters.ts";
import { parseEmbedding } from "../../src/io/embedding/parse.ts";
import { parseGraph } from "../../src/io/graph/parse.ts";
import { parseLabels } from "../../src/io/labels.ts";
import { parsePairs } from "../../src/io/pairs.ts";
import { nodevec, scratch } from "../support/cli.ts";
import { matFile, matVariable } from "../support/graph-files.ts";

async function read(file, options = {}) {
  return [...(await parseLabels(file, { name: "f", ...options }))]
    .map(([id, own]) => `${id}=${own.join("+")}`)
    .join(" ");
}

const gml =
  'graph [ node [ id 0 label "a" club "x" age 3 ] node [ id 1 label "b" club "x" age 3 ] node [ id 2 label "c" ] ]';

test.each([
  ["several a row", "a x y\nb x\n", "a=x+y b=x"],
  ["repeated rows", "a,x\nb,x\na,y\na,x\n", "a=x+y b=x"],
  ["a header", "node label\n1 2 3\n2 4\n", "1=2+3 2=4"],
  ["a title and a header", "My classes\n\nID;Class\r\na;big cat\r\nb;\r\n", "a=big cat b="],
  ["a header as a comment", "# node label\na x\n", "a=x"],
  ["unknown names above numbers", "who,what\n1,x\n2,y\n", "1=x 2=y"],
  ["columns the other way round", "label,node_id\nx,a\ny,b\n", "a=x b=y"],
  ["numbered columns", "id,label1,label2\na,x,y\nb,x,\n", "a=x+y b=x"],
  ["Gephi's table of nodes", "Id,Label,modularity_class\n0,a,1\n1,b,1\n", "0=1 1=1"],
  ["a first row that looks like names", "node1 class1\nnode2 class2\n", "node1=class1 node2=class2"],
  ["a first label unlike the rest", "a x\nb 1\nc 2\n", "a=x b=1 c=2"],
  ["a first label that is a header's word", "a group\nb group\n", "a=group b=group"],
  ["a longer first row and a gap", "a x y z\n\nb w\nc w\n", "a=x+y+z b=w c=w"],
  ["lists in cells", "node,label\na,\"['x', 'y z']\"\nb,\"[1, 2]\"\nc,[]\nd,[x]\n", "a=x+y z b=1+2 c= d=[x]"],
  ["a bare list", "a\nb\n", "a= b="],
  ["a bare list with a header", "id\n1\n2\n", "1= 2="],
  ["an id guarded for spreadsheets", 'node,label\n"\'=1+1",x\n', "=1+1=x"],
  ["a node attribute", gml, "a=x b=x"],
  ["a list in JSON", '{"nodes":[{"id":"a","group":["x","y"]}],"links":[]}', "a=x+y"],
  [
    "a MATLAB group",
    matFile([
      matVariable("network", 3, 3, []),
      matVariable("group", 3, 2, [
        [0, 0, 1],
        [0, 1, 1],
        [2, 1, 1],
      ]),
    ]),
    "0=0+1 2=1",
  ],
])("labels are read from %s", async (_, file, labels) => expect(await read(file)).toBe(labels));

test.each([
  ["Hero,House\nJon,Stark\nArya,Stark\n", ["Jon", "Arya"], "Jon=Stark Arya=Stark"],
  ["name type\nage kind\n", ["name", "age"], "name=type age=kind"],
  ["x A\n1 B\n", ["x", "1"], "x=A 1=B"],
  ['"node" "label"\n"1" "a" "x"\n"2" "b" "y"\n', ["a", "b"], "a=x b=y"],
  ["node label\n1 2 3\n2 1 3\n", ["1", "2"], "1=2+3 2=1+3"],
  ["#a,x\nb,y\n", ["#a", "b"], "#a=x b=y"],
  ["Jon Snow\nArya\n", ["Jon Snow", "Arya"], "Jon Snow= Arya="],
  ["Id,Label,group\n0,a,1\n1,b,1\n", ["a", "b"], "a=1 b=1"],
])("known ids settle %j", async (file, nodes, labels) => expect(await read(file, { nodes })).toBe(labels));

test("--label-column chooses where the names do not", async () => {
  const table = "id,age,town\na,3,x\nb,3,x\n";
  await expect(read(table)).rejects.toThrow(/age, town.*labelColumn: "age"/);
  expect(await read(table, { labelColumn: "Town" })).toBe("a=x b=x");
  expect(await read("a 3 x\n", { labelColumn: "3" })).toBe("a=x");
  expect(await read(gml, { labelColumn: "age", nodeId: "id" })).toBe("0=3 1=3");
  await expect(read(table, { labelColumn: "nope" })).rejects.toThrow(/The columns are id, age, town/);
});

test("pairs keep their order and repeats", async () => {
  expect(await parsePairs("b a\na b\nb a\n")).toEqual([
    ["b", "a"],
    ["a", "b"],
    ["b", "a"],
  ]);
  expect(await parsePairs("u\tv\tscore\na\tb\t0.5\n")).toEqual([["a", "b"]]);
  expect(await parsePairs('"from" "to"\n"1" "a" "b"\n')).toEqual([["a", "b"]]);
  expect(await parsePairs("id,hero,foe\n1,2,3\n")).toEqual([["2", "3"]]);
  const graph = await parseGraph("user,item\n1,1\n", { bipartite: true });
  expect(await parsePairs("u,v\n1,1\n", { graph })).toEqual([["user:1", "item:1"]]);
  await expect(parsePairs("a b\nc\n")).rejects.toThrow(/^pairs:2: a pair needs two ids/);
});

test("info reads stdin and a file of types", () => {
  const folder = scratch({ "types.csv": "node,type\na,paper\nb,author\nc,author\n", "few.txt": "a paper\n" });
  const { stdout, stderr } = nodevec(
    folder,
    ["info", "-", "--json", "--types", "types.csv"],
    "a b 0.1\na c 0.2\nc c 1\n",
  );
  expect(JSON.parse(stdout)).toEqual({
    ...{ nodes: 3, edges: 3, directed: false, weighted: true, totalWeight: 1.3, selfLoops: 1, isolated: 0 },
    ...{ components: 1, types: { paper: 1, author: 2 }, estimate: expect.any(Object) },
  });
  expect(stderr).toMatch(/^stdin: 3 nodes, 3 edges, undirected, weighted/);
  expect(nodevec(folder, ["info", "-", "--types", "few.txt"], "a b\n")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('few.txt: the node "b" has no type'),
  });
  expect(nodevec(folder, ["info", "gone.txt"]).stderr).toBe("nodevec: gone.txt: no such file. Check the path.\n");
});

const NUMBERS = Array.from({ length: 8 }, (_, node) => String(node));
const rowsOf = (row) => NUMBERS.map((_, at) => `${row(at)}\n`).join("");
const parity = (at) => (at % 2 ? "odd" : "even");
const PARITY = NUMBERS.map((id) => `${id}=${parity(id)}`).join(" ");

test.each([
  [
    "a later column that matches better",
    `id,days,label,new_id\n${rowsOf((at) => `${900 + at},${3 + at},${parity(at)},${at}`)}`,
  ],
  ["the second of two columns with no header", rowsOf((at) => `${parity(at)} ${at}`)],
  ["the named column on a tie", `rank,node,label\n${rowsOf((at) => `${7 - at},${at},${parity(at)}`)}`],
])("ids are taken from %s", async (_, file) => expect(await read(file, { nodes: NUMBERS })).toBe(PARITY));

test("row numbers do not take the place of ids that match in part", async () => {
  const file = `,node,label\n${rowsOf((at) => `${at},${at + 4},x`)}`;
  expect(await read(file, { nodes: NUMBERS })).toMatch(/^4=x 5=x/);
});

test("the column of ids can be named, and a choice against the header is reported", async () => {
  const file = `id,label,old\n${rowsOf((at) => `n${at},${parity(at)},${at}`)}`;
  const notes = [];
  expect(await read(file, { nodes: NUMBERS, onNote: (note) => notes.push(note) })).toBe(PARITY);
  expect(notes).toEqual([expect.stringMatching(/^f: ids from old, where 8 of .*idColumn/)]);
  expect(await read(file, { nodes: NUMBERS, idColumn: "id" })).toMatch(/^n0=even/);
  await expect(read(file, { idColumn: "nope" })).rejects.toThrow(/The columns are id, label, old/);
});

test.each(["|", "::", ";", "\t"])("labels, pairs, clusters and vectors are all divided by %j", async (separator) => {
  const table = (...rows) => `A title\n\n${rows.map((row) => row.replaceAll(",", separator)).join("\r\n")}`;
  expect(await read(table("node,label", "a b,x", "c,y"))).toBe("a b=x c=y");
  expect((await parsePairs(table("from,to", "a b,c", "d,e"))).join(";")).toBe("a b,c;d,e");
  const clusters = await parseClusters(bytesOf(table("node,cluster", "a b,0", "c,1"), "f"), "f");
  expect(Object.fromEntries(clusters)).toEqual({ "a b": ["0"], c: ["1"] });
  const { ids, vectors } = await parseEmbedding(table("id,x,y", "a b,0.5,1", "c,2,-1"), { name: "f.csv" });
  expect([...ids, ...vectors]).toEqual(["a b", "c", 0.5, 1, 2, -1]);
});

test("evaluate clusters advises encodings by the flags that it obeys", () => {
  const latin = (text) => Buffer.from(text, "latin1");
  const folder = scratch({
    "c.csv": latin("node|cluster\nZoë|0\nb|1\n"),
    "l.csv": latin("node|label\nZoë|x\nb|y\n"),
    "u.csv": "Zoë,0\nb,1\nc,1\n",
  });
  const run = (...more) => nodevec(folder, ["evaluate", "clusters", "--json", "--labels", "l.csv", ...more]);
  expect(run("c.csv").stderr).toMatch(/c.csv:2: .* --encoding windows-1252/);
  expect(JSON.parse(run("c.csv", "--encoding", "windows-1252").stdout)).toMatchObject({ nodes: 2, nmi: 1 });
  expect(run("u.csv").stderr).toMatch(/l.csv:2: .* --label-encoding windows-1252/);
});

test("ids that a data frame saved as floats find their nodes", async () => {
  expect([...(await parseLabels("id,label\n7.0,x\n8.0,y\n", { nodes: ["7", "8"] })).keys()]).toEqual(["7", "8"]);
});

test("a header such as item_id says which of two types an id belongs to", async () => {
  const nodes = ["user:1", "user:2", "user:3", "item:1", "item:2"];
  const idsUnder = async (name) => [...(await parseLabels(`${name},genre\n1,x\n2.0,y\n3,x\n`, { nodes })).keys()];
  expect(await idsUnder("item_id")).toEqual(["item:1", "item:2", "item:3"]);
  expect(await idsUnder("userId")).toEqual(["user:1", "user:2", "user:3"]);
  expect(await idsUnder("id")).toEqual(["1", "2.0", "3"]);
});

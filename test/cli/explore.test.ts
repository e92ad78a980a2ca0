import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nodevec, scratch } from "../support/cli.ts";
import { legendIn, sceneIn } from "../support/scenes.ts";

const FILES = {
  "e.emb": "3 3\na 1 0 0\nb 0 1 0\nc 0 1 1\n",
  "g.txt": "a b\nb c\n",
  "l.txt": "a x\nb y\nc y\n",
  "z.txt": "y z\n",
  "either.txt": "1 2 0.5\n2 3 0.25\n3 1 0.5\n",
  "cut.txt": "a 0.5 0.25\nb 0.5 0.1\nc 0.5\n",
  "ratings.csv": "user_id,item_id\n1,1\n1,2\n2,2\n2,3\n",
  "movies.csv": 'item_id,title,genres\n1,Toy Story,Comedy|Family\n2,"Amélie, or ""Poulain""",Comedy\n',
  "g.gml": 'graph [ node [ id 1 name "Ann" club "x" ] node [ id 2 name "Ann" club "x" ] edge [ source 1 target 2 ] ]',
  "z.html": "<p>Mine</p>",
};

/** Runs `explore`, and gives the file that it wrote. */
function written(folder, words, name, input) {
  const { status, stderr } = nodevec(folder, ["explore", ...words.split(" ")], input);
  expect(status, stderr).toBe(0);
  return readFileSync(join(folder, name), "utf8");
}

test("writes a page or a figure, by the extension", () => {
  const folder = scratch(FILES);
  const write = (name, flags = "") => written(folder, `e.emb --graph g.txt --labels l.txt -o ${name}${flags}`, name);
  const { columns, color, layouts } = sceneIn(write("p.html", " --color degree"));
  expect([color, columns.map(({ name }) => name)]).toEqual(["degree", ["label", "cluster", "degree"]]);
  expect(layouts.map(({ name }) => name)).toEqual(["UMAP", "PCA"]);
  expect(write("f.svg")).toMatch(/id="edges".*id="names"/s);
  expect(write("f.svg", " --no-names --no-edges")).not.toMatch(/id="(edges|names)"/);
});

test("draws a graph as `embed` and then `explore` do, with the names of a table", () => {
  const folder = scratch(FILES);
  const method = "--method deepwalk --dimensions 4 --seed 3";
  const scene = sceneIn(written(folder, `ratings.csv --bipartite --nodes movies.csv ${method}`, "ratings.html"));
  expect(scene.names[scene.ids.indexOf("item:2")]).toBe('Amélie, or "Poulain"');
  expect(legendIn(scene, "genres")).toEqual([
    ["Comedy", 2],
    ["Family", 1],
    ["no genres", 3],
  ]);
  nodevec(folder, ["embed", "ratings.csv", "--bipartite", ...method.split(" "), "-o", "m.safetensors"]);
  const inTwo = written(
    folder,
    "m.safetensors --graph ratings.csv --bipartite --nodes movies.csv --seed 3 -o ratings.html",
    "ratings.html",
  );
  expect({ ...sceneIn(inTwo), title: "ratings.csv" }).toEqual(scene);
});

test("reads either from stdin, with a graph file's attributes, and replaces its own earlier page", () => {
  const folder = scratch(FILES);
  const sceneOf = (input) => sceneIn(written(folder, "-", "nodevec.html", input));
  expect(sceneOf(FILES["g.gml"])).toMatchObject({
    names: ["Ann (1)", "Ann (2)"],
    columns: [{}, { name: "club" }, {}, {}],
  });
  expect(sceneOf(FILES["e.emb"])).toMatchObject({ dimensions: 3, edges: null });
});

test("takes the projector's folder for vectors", () => {
  const folder = scratch(FILES);
  nodevec(folder, ["convert", "e.emb", "-o", "e.projector"]);
  expect(sceneIn(written(folder, "e.projector", "e.html")).ids).toEqual(["a", "b", "c"]);
});

test.each([
  ["--as graph", 128],
  ["--as embedding", 2],
  ["--dimensions 3", 3],
])("takes a file that could be either, given %s", (flags, dimensions) => {
  expect(sceneIn(written(scratch(FILES), `either.txt ${flags}`, "either.html")).dimensions).toBe(dimensions);
});

test.each([
  ["e.emb -o p.png", /\.html for a page, or \.svg/],
  ["e.emb -o p.html --color label", /needs --labels/],
  ["e.emb -o p.html --width 300", /--width is for figures/],
  ["e.emb -o p.html --k 4", /3 nodes cannot make 4 clusters/],
  ["e.emb -o p.html --graph z.txt", /None of the graph ids/],
  ["e.emb -o p.svg --edges", /needs the graph/],
  ["e.emb -o p.html --method deepwalk", /--method is for embedding a graph/],
  ["either.txt -o p.html", /--as graph to embed them, or pass --as embedding/],
  ["cut.txt -o p.html", /cut\.txt:3/],
  [
    "ratings.csv --bipartite -o p.html --nodes movies.csv --color genre",
    /^(?!.*chose).*--color genre is no column.*genres/s,
  ],
  ["z.txt", /z\.html exists/],
])("refuses %s", (words, message) => {
  const folder = scratch(FILES);
  const { status, stderr } = nodevec(folder, ["explore", ...words.split(" ")]);
  expect([status, ["p.html", "p.svg", "p.png"].some((name) => existsSync(join(folder, name)))]).toEqual([1, false]);
  expect(readFileSync(join(folder, "z.html"), "utf8")).toBe(FILES["z.html"]);
  expect(stderr).toMatch(message);
});

test("--no-attributes keeps the attributes of a graph file out of the page", () => {
  const folder = scratch(FILES);
  const columnsWith = (flags) => sceneIn(written(folder, `g.gml -o p.html${flags}`, "p.html"));
  expect(JSON.stringify(columnsWith(""))).toMatch(/Ann.*club|club.*Ann/);
  expect(JSON.stringify(columnsWith(" --no-attributes"))).not.toMatch(/Ann|club/);
});

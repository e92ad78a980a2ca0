import { describe, expect, test } from "vitest";
import { filterArcs, withoutLoopsOrWeights } from "../../../src/core/graph/arcs.ts";
import { keepComponents } from "../../../src/core/graph/components.ts";
import { findArc, transpose, undirected } from "../../../src/core/graph/csr.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { parseGraph } from "../../../src/io/graph/parse.ts";
import { summary, textOf, wholeNumbers } from "../../support/tables.ts";

const DAY = Date.UTC(2024, 0, 31);
const MORNING = Date.UTC(2024, 0, 31, 9, 30);
const column = (cells, name = "date") =>
  `from\tto\t${name}\n${textOf(
    cells.map((cell, at) => [at, at + 1, cell]),
    "\t",
  )}`;
const repeated = (count, cell) => new Array(count).fill(cell);

test.each([
  ["1706693400", MORNING],
  ["1706693400.5", MORNING + 500],
  ["1706693400000", MORNING],
  ["1706693400000000", MORNING],
  ["1706693400000000000", MORNING],
  ["1.7066934e+09", MORNING],
  ["20240131", DAY],
  ["20240131093000", MORNING],
  ["2024", Date.UTC(2024, 0, 1)],
  ["2024-01", Date.UTC(2024, 0, 1)],
  ["2024-01-31", DAY],
  ["2024/1/31", DAY],
  ["2024-01-31 09:30", MORNING],
  ["2024-01-31T09:30:00", MORNING],
  ["2024-01-31T09:30:00.25Z", MORNING + 250],
  ["2024-01-31 09:30:00 UTC", MORNING],
  ["2024-01-31 15:00:00+05:30", MORNING],
  ["2024-01-31T06:00:00.000-0330", MORNING],
  ["2024-01-31 10:30:00+01", MORNING],
  ["2024-01-31T10:30+01:00[Europe/Paris]", MORNING],
  ["31.01.2024", DAY],
  ["31/1/24 9:30", MORNING],
  ["1/31/2024 9:30:00 AM", MORNING],
  ["1/31/2024 12:00 AM", DAY],
  ["31-Jan-24", DAY],
  ["January 31st, 2024", DAY],
  ["Wed, 31 Jan 2024 01:30:00 -0800 (PST)", MORNING],
  ["Wed Jan 31 09:30:00 +0000 2024", MORNING],
  ["Wed Jan 31 04:30:00 EST 2024", MORNING],
  ["1965-03-01", Date.UTC(1965, 2, 1)],
  ["45322.5", Date.UTC(2024, 0, 31, 12)],
  ["17", 17],
])("the time %s", async (cell, expected) => {
  expect((await parseGraph(column([cell]))).timeOf(1, 0)).toBe(expected);
});

test.each([
  ["values under any name", column(repeated(5, "2024-01-31"), "z"), {}],
  ["a fourth column", "0 1 5 1706659200\n", {}],
  ["a first column", "2024-01-31,0,1\n", {}],
  ["a column that is named", "from,to,date,seen\n0,1,2020-01-01,2024-01-31\n", { time: "seen" }],
  ["the start, not the end", "from,to,end_date,start_date\n0,1,2025-01-01,2024-01-31\n", {}],
  ["a row that needs care", "from,to,sign,date\n0,1,1,2024-01-31\n1,2,-1,2020-01-01\n", { dropNegative: true }],
  ["networkx's attributes", "0 1 {'weight': 2, 'time': Timestamp('2024-01-31 00:00:00')}\n", {}],
  ["GEXF", '<gexf><graph><edges><edge source="0" target="1" start="2024-01-31"/></edges></graph></gexf>', {}],
  ["JSON", '{"links": [{"source": 0, "target": 1, "timestamp": 1706659200}]}', {}],
  ["GML", 'graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 met "2024-01-31" ] ]', { time: "met" }],
])("times come from %s", async (_, text, options) => {
  expect((await parseGraph(text, options)).timeOf(0, 1)).toBe(DAY);
  expect((await parseGraph(text, { ...options, time: false })).timed).toBe(false);
});

describe("day or month first", () => {
  const doubtful = repeated(3000, "01/02/2024");

  test("is settled by any row", async () => {
    expect((await parseGraph(column([...doubtful, "13/02/2024"]))).timeOf(0, 1)).toBe(Date.UTC(2024, 1, 1));
    expect((await parseGraph(column([...doubtful, "02/13/2024"]))).timeOf(0, 1)).toBe(Date.UTC(2024, 0, 2));
  });

  test("is otherwise asked, but only of those who use the times", async () => {
    const graph = await parseGraph(column(doubtful));
    expect([graph.edgeCount, graph.timed]).toEqual([3000, false]);
    expect(() => graph.times).toThrow(/^graph:2: .*day or the month/);
    const cured = await Promise.all(
      graph.timing.error.cures.map(({ options }) => parseGraph(column(doubtful), options)),
    );
    expect(cured.map((own) => own.timeOf(0, 1))).toEqual([Date.UTC(2024, 1, 1), Date.UTC(2024, 0, 2), undefined]);
    await expect(parseGraph(column(doubtful), { time: "date" })).rejects.toThrow(/day or the month/);
  });
});

test.each([
  [["13/02/2024", "02/13/2024"], /:3: .*not day-first/],
  [["2024-01-31", "2023-02-29"], /:3: .*not a date/],
  [["2024-01-31", "2024-01-30", "soon"], /:4: the time "soon"/],
])("a fault in %j waits until the times are used", async (cells, cause) => {
  const graph = await parseGraph(column(cells));
  expect(graph.edgeCount).toBe(cells.length);
  expect(() => graph.times).toThrow(cause);
});

test("a missing time is the earliest, and the summary says what was read", async () => {
  const text = column(["1706659200", "NA", "", "1706693400", "0", "1706693400"]);
  expect((await parseGraph(text)).timeOf(1, 2)).toBe(DAY);
  expect(await summary(text)).toMatch(/times from date, 2024-01-31 to 2024-01-31T09:30:00Z; 3 missing times/);
  expect((await parseGraph(column([0, 7], "time"))).info()).toMatchObject({ firstTime: 0, lastTime: 7 });
  expect((await parseGraph(column(["", "", "2024-01-31"], "deleted_at"))).times).toBeUndefined();
  await expect(parseGraph("a b\n", { format: "adjlist", time: "t" })).rejects.toThrow(/names no column/);
});

test.each([
  [[["a", "b", 1, DAY]]],
  [[["a", "b", new Date(DAY)]]],
  [[{ source: "a", target: "b", time: "2024-01-31" }]],
  [[{ source: "a", target: "b", timestamp: 1706659200n }]],
  [{ sources: ["a"], targets: ["b"], times: Float64Array.of(DAY) }],
])("a program gives times, case %#", (edges) => {
  expect(Graph.fromEdges(edges).timeOf("a", "b")).toBe(DAY);
});

test("an edge has the latest of its times, in every graph that is derived", () => {
  const draw = wholeNumbers(1);
  const edges = Array.from({ length: 40_000 }, () => [draw(300), draw(300), 1, draw(1e6)]);
  const { csr } = Graph.fromEdges([...edges, [300, 301, 1, 5]], { directed: true, nodes: new Array(300).keys() });
  const latest = new Map();
  for (const [u, v, , time] of edges) latest.set(`${u} ${v}`, Math.max(latest.get(`${u} ${v}`) ?? 0, time));
  const [joined, reversed] = [undirected(csr), transpose(csr)];
  const subgraphs = [
    withoutLoopsOrWeights(csr),
    filterArcs(csr, (u, v) => u !== v),
    keepComponents(csr, (node) => node < 300).kept,
  ];
  for (const [u, v] of edges.slice(0, 500).filter(([u, v]) => u !== v)) {
    const timeIn = (rows, from, to) => rows.times[findArc(rows, from, to)];
    const own = latest.get(`${u} ${v}`);
    expect([csr, ...subgraphs].map((rows) => timeIn(rows, u, v))).toEqual(repeated(4, own));
    expect(timeIn(reversed, v, u)).toBe(own);
    expect(timeIn(joined, v, u)).toBe(Math.max(own, latest.get(`${v} ${u}`) ?? 0));
  }
});

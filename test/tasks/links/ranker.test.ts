import { describe, expect, it } from "vitest";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { range } from "../../../src/core/arrays.ts";
import { findArc } from "../../../src/core/graph/csr.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { Random } from "../../../src/core/random.ts";
import { resolveConfig } from "../../../src/embed/methods/config.ts";
import fitLinksJob from "../../../src/tasks/links/fit-links.job.ts";
import { heldOutLists } from "../../../src/tasks/links/held-out-lists.ts";
import { hideEarlierToo, holdOutLatest } from "../../../src/tasks/links/holdout.ts";
import { Ranker } from "../../../src/tasks/links/ranker.ts";
import { rankingFeatures } from "../../../src/tasks/links/ranking-features.ts";
import { Timeline } from "../../../src/tasks/links/timeline.ts";
import { withJob } from "../../support/job.ts";

const NODES = 60;
const nodes = [...range(NODES)];
/** Distinct weighted pairs in random order. Every three share a time. */
function edgesOf(seed) {
  const random = new Random(seed);
  const pairs = random.shuffle(nodes.flatMap((u) => nodes.slice(0, u).map((v) => random.shuffle([u, v]))));
  return pairs.map(([u, v], i) => [u, v, 1 + random.below(9), Math.floor(i / 3)]);
}
const timelineOf = (runtime, csr, seed = 1) => new Timeline(csr, new Matrix(runtime, NODES, 8).randomise(1, seed));

/** For each source, the features of each candidate, by node. */
function featuresOf(csr, cut, seed) {
  return withJob(2, ({ runtime }) => {
    const cuts = cut && new Uint32Array(NODES).fill(cut);
    const found = new Ranker(timelineOf(runtime, csr, seed)).describe({
      type: 0,
      sources: range(NODES),
      cuts,
      popularAt: cut,
    });
    const each = found.nodes.length / NODES;
    const places = (source) => [...range(each)].map((i) => source * each + i).filter((at) => found.nodes[at] >= 0);
    return nodes.map((source) =>
      Object.fromEntries(places(source).map((at) => [found.nodes[at], [...found.rows.row(at)]])),
    );
  });
}

it("sums paths as plain arithmetic does", async () => {
  const graph = Graph.fromEdges(edgesOf(1).slice(0, 150), { nodes, time: false, weighted: false });
  const around = (node) => graph.neighbours(node).map(Number);
  const step = (masses) =>
    nodes.map((to) => around(to).reduce((sum, from) => sum + masses[from] / around(from).length, 0));
  const twoStepWalk = step(nodes.map((node) => Number(around(0).includes(node)))).with(0, 0);
  const [candidates] = await featuresOf(graph.csr);
  const names = rankingFeatures(graph.csr);
  const open = Object.keys(candidates);
  expect(open.map(Number)).toEqual(nodes.filter((node) => node > 0 && !around(0).includes(node)));
  for (const [name, sums] of Object.entries({ twoStepWalk, threeStepWalk: step(twoStepWalk) })) {
    const largest = Math.max(...open.map((node) => sums[node]));
    // The walk of three steps goes on to the nodes that it has not reached.
    for (const node of open.filter((node) => sums[node] > 0))
      expect(candidates[node][names.indexOf(name)]).toBeCloseTo(Math.log2(1 + (1000 * sums[node]) / largest), 1);
  }
});

describe.each([false, true])("with times (directed: %s)", (directed) => {
  const all = edgesOf(1);
  const csrOf = (edges) => Graph.fromEdges(edges, { nodes, directed }).csr;
  const csr = csrOf(all.slice(0, 600));

  it("nothing later than a cut reaches the features", async () => {
    const cut = (directed ? 1 : 2) * 300;
    const features = await featuresOf(csr, cut, 1);
    const otherFuture = csrOf([...all.slice(0, 300), ...all.slice(900, 1400)]);
    expect(await featuresOf(otherFuture, cut, 2)).toEqual(features);
    expect(await featuresOf(csrOf(all.slice(0, 300)), undefined, 3)).toEqual(features);
    expect(await featuresOf(csr, cut + 1, 1)).not.toEqual(features);
  });

  it("every held-out edge lies behind its cut", async () => {
    const holdout = holdOutLatest(csr, new Random(1));
    const timeOf = (u, v) => csr.times[findArc(csr, u, v)];
    const { sources, targets, truth } = holdout.examples;
    const hidden = [...truth.keys()].filter((i) => truth[i]).map((i) => timeOf(sources[i], targets[i]));
    expect(hidden.length).toBe(60);
    expect(Math.min(...hidden)).toBeGreaterThan(Math.max(...holdout.residual.times));
    const { residual } = hideEarlierToo(holdout, new Random(1));
    expect(residual.times.length).toBeLessThan(holdout.residual.times.length);
    expect(Math.min(...hidden)).toBeGreaterThan(Math.max(...residual.times));
    const { learnt, scored } = await withJob(1, ({ runtime }) =>
      heldOutLists(holdout, timelineOf(runtime, csr), range(NODES)),
    );
    expect(learnt.length).toBeGreaterThan(2 * NODES);
    for (const { source, cut, targets: wanted } of [...learnt, ...scored]) {
      for (const target of wanted)
        expect(csr.times.filter((time) => time < timeOf(source, target)).length).toBeGreaterThanOrEqual(cut);
    }
  });

  it("fits alike on 1 and 3 threads", async () => {
    const input = {
      graph: csr,
      config: resolveConfig({ method: "propagation", dimensions: 8, seed: 1 }),
      seed: 1,
      top: 10,
    };
    const on = (threads) => withJob(threads, (job) => fitLinksJob.run(job, input));
    expect(await on(3)).toEqual(await on(1));
  });
});

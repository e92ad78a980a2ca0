// The link prediction protocol of the EFGE paper (Çelikkanat and Malliaros, appendix A.6).
import { NodevecError } from "../../core/errors.ts";
import { arcSources, filterArcs } from "../../core/graph/arcs.ts";
import { components, DisjointSets, keepComponents } from "../../core/graph/components.ts";
import { type Arcs, type Csr, csrFromArcs, degreesOf, findArc, undirected } from "../../core/graph/csr.ts";
import type { Random } from "../../core/random.ts";
import type { Pairs } from "../../learn/pair-features.ts";
import { sampleNonEdges } from "./non-edges.ts";

/** Edges, then non-edges. */
export interface Examples extends Pairs {
  /** 1 for an edge. */
  truth: Uint8Array;
}

/** Plain data: make it once, and score any number of methods on it. Nodes keep their numbers. */
export interface LinkSplit {
  /** The graph to embed: without the hidden edges, and without self loops. */
  residual: Csr;
  /** The residual graph's edges. */
  train: Examples;
  /** The hidden edges. */
  test: Examples;
  /** The share of joined pairs that was hidden. */
  hiddenShare: number;
}

/** The largest connected component, ignoring direction, and the number that each of its nodes has in `graph`. */
export function largestComponent(graph: Csr): { component: Csr; nodes: Uint32Array } {
  const { of, sizes } = components(graph);
  const largest = sizes.reduce((best, size, index) => (size > sizes[best] ? index : best), 0);
  const { kept, nodes } = keepComponents(graph, (node) => of[node] === largest);
  return { component: kept, nodes };
}

/** Each joined pair of an undirected graph once, in random order. The lower type comes first, or else either end. */
function shuffledPairs({ nodeCount, offsets, targets: ends, types }: Csr, random: Random): Pairs {
  const sources = new Uint32Array(ends.length >>> 1);
  const targets = new Uint32Array(sources.length);
  let count = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1] && ends[arc] < node; arc++, count++) {
      const order = types ? types.of[ends[arc]] - types.of[node] : 0;
      const forward = order === 0 ? random.below(2) === 0 : order > 0;
      const place = random.below(count + 1);
      sources[count] = sources[place];
      targets[count] = targets[place];
      sources[place] = forward ? node : ends[arc];
      targets[place] = forward ? ends[arc] : node;
    }
  }
  return { sources: sources.subarray(0, count), targets: targets.subarray(0, count) };
}

/**
 * Marks pairs as if each in turn were removed unless it is a bridge by then, until `wanted` are. The pairs that this
 * would keep to the end are the spanning forest that is built from the back.
 */
function markHidden(nodeCount: number, { sources, targets }: Pairs, wanted: number): [Uint8Array, number] {
  const sets = new DisjointSets(nodeCount);
  const hidden = new Uint8Array(sources.length);
  for (let i = sources.length - 1; i >= 0; i--) hidden[i] = sets.join(sources[i], targets[i]) ? 0 : 1;
  let count = 0;
  for (let i = 0; i < hidden.length; i++) {
    if (count < wanted) count += hidden[i];
    else hidden[i] = 0;
  }
  return [hidden, count];
}

/** The edges of `graph` between the pairs whose mark is `mark`: both arcs, where a directed graph has both. */
function edgesMarked(graph: Csr, pairs: Pairs, marks: Uint8Array, mark: number): Arcs {
  const room = marks.length * (graph.directed ? 2 : 1);
  const sources = new Uint32Array(room);
  const targets = new Uint32Array(room);
  const weights = graph.weights && new Float32Array(room);
  let count = 0;
  const add = (source: number, target: number): void => {
    const arc = graph.directed || weights ? findArc(graph, source, target) : 0;
    if (arc < 0) return;
    if (weights && graph.weights) weights[count] = graph.weights[arc];
    sources[count] = source;
    targets[count++] = target;
  };
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] !== mark) continue;
    add(pairs.sources[i], pairs.targets[i]);
    if (graph.directed) add(pairs.targets[i], pairs.sources[i]);
  }
  const used = { sources: sources.subarray(0, count), targets: targets.subarray(0, count) };
  return { ...used, weights: weights?.subarray(0, count) ?? null };
}

/** The examples that are edges. */
export function edgesOf({ sources, targets, truth }: Examples): Pairs {
  return { sources: sources.filter((_, i) => truth[i]), targets: targets.filter((_, i) => truth[i]) };
}

/** The examples of `a`, and then those of `b`. */
export function joinExamples(a: Examples, b: Examples): Examples {
  const { length } = a.truth;
  const count = length + b.truth.length;
  const both = { sources: new Uint32Array(count), targets: new Uint32Array(count), truth: new Uint8Array(count) };
  for (const name of ["sources", "targets", "truth"] as const) {
    both[name].set(a[name]);
    both[name].set(b[name], length);
  }
  return both;
}

export function withTruth({ sources, targets }: Pairs, truth: 0 | 1): Examples {
  return { sources, targets, truth: new Uint8Array(sources.length).fill(truth) };
}

export function examplesOf(edges: Pairs, nonEdges: Pairs): Examples {
  return joinExamples(withTruth(edges, 1), withTruth(nonEdges, 0));
}

/**
 * Hides `share` of the joined pairs, or as many as leave every component connected, and draws a non-edge for each
 * edge. No pair stands twice, in either order, except for the two arcs of a pair, which stay together.
 */
export function splitEdges(graph: Csr, share: number, random: Random): LinkSplit {
  const joined = undirected(graph);
  const pairs = shuffledPairs(joined, random);
  const total = pairs.sources.length;
  const [marks, count] = markHidden(graph.nodeCount, pairs, Math.max(1, Math.floor(share * total)));
  if (count === 0) {
    const found = total === 0 ? "has no edge between two nodes" : "is a tree: hiding any edge would cut it in two";
    throw new NodevecError(`The graph ${found}. Scoring link prediction needs a graph with cycles.`);
  }
  const kept = edgesMarked(graph, pairs, marks, 0);
  const hidden = edgesMarked(graph, pairs, marks, 1);
  const [forTest, forTraining] = sampleNonEdges(joined, [hidden, kept], random);
  if (forTest.sources.length === 0 || forTraining.sources.length === 0) {
    throw new NodevecError(
      "The graph is a clique, or nearly: too few pairs of nodes have no edge. Scoring link prediction needs some to tell edges from.",
    );
  }
  const residual = { ...csrFromArcs(graph.nodeCount, kept, graph.directed), types: graph.types };
  return {
    residual,
    train: examplesOf(kept, forTraining),
    test: examplesOf(hidden, forTest),
    hiddenShare: count / total,
  };
}

/**
 * Cuts a graph with times before about the latest `share` of its edges; edges of one time stay together. `later` lists
 * those after the cut whose ends both had an edge before it, since nobody can recommend a node that is not yet known.
 */
export function splitLatest(graph: Csr, share: number): { residual: Csr; later: Pairs } {
  const times = graph.times as Float64Array;
  const sorted = times.slice().sort();
  const wanted = sorted[Math.floor((1 - share) * sorted.length)];
  const cut = wanted > sorted[0] ? wanted : (sorted.find((time) => time > wanted) ?? Infinity);
  const residual = filterArcs(graph, (_source, _target, _weight, arc) => times[arc] < cut);
  const degrees = degreesOf(residual);
  const [sources, { targets }] = [arcSources(graph), graph];
  const isLater = (_: number, arc: number): boolean => {
    const [u, v] = [sources[arc], targets[arc]];
    return times[arc] >= cut && (graph.directed ? u !== v : u < v) && degrees[u] > 0 && degrees[v] > 0;
  };
  return { residual, later: { sources: sources.filter(isLater), targets: targets.filter(isLater) } };
}

// What the link predictor knows of a pair: how the graph joins it, the degrees of its ends, and how alike their vectors.

import { Matrix } from "../../compute/linalg/matrix.ts";
import { properArcs } from "../../core/graph/arcs.ts";
import { type Csr, rowSums } from "../../core/graph/csr.ts";
import { LOCAL_WEIGHT_RANGE, limitWeights } from "../../embed/weight-range.ts";
import type { Pairs } from "../../learn/pair-features.ts";
import { MEASURES, type Neighbourhoods } from "./neighbourhoods.ts";

/** The columns that every graph's features start with. The ends' other traits follow their degrees. */
const COLUMN = {
  logDistance: 0,
  allocationRarity: 1,
  commonNeighbours: 2,
  threeStepAllocation: 3,
  cosine: 4,
  firstDegree: 5,
  secondDegree: 6,
} as const;

const PRIOR_WEIGHTS: Record<keyof typeof COLUMN, number> = {
  logDistance: -1.3,
  allocationRarity: -1.7,
  commonNeighbours: 1,
  threeStepAllocation: 0.5,
  cosine: 0.7,
  firstDegree: 0.5,
  secondDegree: 0.5,
};

/**
 * The log-odds of a link on a graph with too few edges to learn from: a fixed mix of graph distance, resource
 * allocation, degree and cosine similarity. It was tuned on the seven link graphs of the EFGE paper.
 */
const PRIOR = { weights: new Float32Array(Object.keys(COLUMN).length), bias: 5 };
for (const [name, column] of Object.entries(COLUMN)) PRIOR.weights[column] = PRIOR_WEIGHTS[name as keyof typeof COLUMN];

/** On CiteSeer's spanning tree, a classifier gives the cosine about this many times the correlation of linked nodes' features. */
const COSINE_PER_LIKENESS = 10;

/** The prior for vectors with node features. The more alike linked nodes are in those, the more the cosine says. */
export function priorFor(likeness: number = 0): typeof PRIOR {
  const more = COSINE_PER_LIKENESS * likeness;
  // Links then have a cosine near the likeness and other pairs near 0, so the odds are kept half way.
  return {
    weights: PRIOR.weights.with(COLUMN.cosine, PRIOR.weights[COLUMN.cosine] + more),
    bias: PRIOR.bias - (more * likeness) / 2,
  };
}

const PAIR_FEATURES = 10;
const DIRECTED_FEATURES = 5;
/** The log of the resource allocation that one step passes on, assumed where the search found no path. */
const LOG_ALLOCATION_PER_STEP = -1.5;

/** The shares of the latest edges among which a node's edges are counted. */
const RECENT_SHARES = [1 / 64, 1 / 16, 1 / 4];

function recentDegrees({ nodeCount, offsets, targets }: Csr, times: Float64Array): Float64Array[] {
  const sorted = times.slice().sort();
  return RECENT_SHARES.map((share) => {
    const since = sorted[Math.floor((1 - share) * sorted.length)];
    const degrees = new Float64Array(nodeCount);
    for (let node = 0; node < nodeCount; node++) {
      for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
        if (times[arc] < since) continue;
        degrees[node]++;
        degrees[targets[arc]]++;
      }
    }
    return degrees;
  });
}

/** Numbers for each node, as logarithms. The first is the degree. */
function nodeTraits({ graph, joined, outward, inward }: Neighbourhoods): Float32Array[] {
  const { offsets, targets } = joined;
  const degrees = rowSums(joined);
  const around = degrees.map((degree, node) => {
    let sum = 0;
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) sum += degrees[targets[arc]];
    return sum / (degree || 1);
  });
  const traits = [degrees, around];
  if (inward) traits.push(rowSums(outward), rowSums(inward));
  if (graph.weights) {
    const { graph: edges } = limitWeights(properArcs(graph), LOCAL_WEIGHT_RANGE);
    const strengths = rowSums(edges);
    const meanWeight = strengths.reduce((sum, strength) => sum + strength) / edges.targets.length || 1;
    traits.push(strengths.map((strength) => strength / meanWeight));
  }
  if (graph.times) traits.push(...recentDegrees(graph, graph.times));
  return traits.map((trait) => new Float32Array(trait.map(Math.log1p)));
}

export function pairColumns({ directed, weights, times }: Csr): number {
  const traits = 2 + (directed ? 2 : 0) + (weights ? 1 : 0) + (times ? RECENT_SHARES.length : 0);
  return PAIR_FEATURES + 2 * traits + (directed ? DIRECTED_FEATURES : 0);
}

export class PairFeatures {
  private readonly traits: Float32Array[];
  private readonly columns: number;

  constructor(readonly near: Neighbourhoods) {
    this.traits = nodeTraits(near);
    this.columns = pairColumns(near.graph);
  }

  /** Whether u is described before v. Without direction, the order in which a pair is given must not matter. */
  comesFirst(u: number, v: number): boolean {
    const { directed, types } = this.near.graph;
    const degrees = this.traits[0];
    return directed || ((types && types.of[u] - types.of[v]) || degrees[u] - degrees[v] || u - v) < 0;
  }

  /** A row for each pair, in kernel memory. */
  of(pairs: Pairs): Matrix {
    const { near } = this;
    const out = new Matrix(near.runtime, pairs.sources.length, this.columns);
    near.runtime.scoped(() => {
      const measures = near.measure(pairs);
      for (let i = 0; i < out.rows; i++) {
        const inOrder = this.comesFirst(pairs.sources[i], pairs.targets[i]);
        const u = inOrder ? pairs.sources[i] : pairs.targets[i];
        const v = inOrder ? pairs.targets[i] : pairs.sources[i];
        this.describe(out.data, i * out.stride, measures, i * MEASURES.width, u, v);
      }
    });
    return out;
  }

  private describe(out: Float32Array, start: number, measures: Float32Array, row: number, u: number, v: number): void {
    const { traits } = this;
    const degrees = traits[0];
    const cosine = measures[row + MEASURES.cosine];
    const distance = measures[row + MEASURES.distance];
    const allocation = measures[row + MEASURES.allocation];
    const shared = Math.log1p(measures[row + MEASURES.shared]);
    const logAllocation = allocation > 0 ? Math.log(allocation) : LOG_ALLOCATION_PER_STEP * distance;
    out[start + COLUMN.logDistance] = Math.log(distance);
    out[start + COLUMN.allocationRarity] = logAllocation < 0 ? Math.log1p(-logAllocation) : -Math.log1p(logAllocation);
    out[start + COLUMN.commonNeighbours] = shared;
    out[start + COLUMN.threeStepAllocation] = Math.log1p(100 * measures[row + MEASURES.threeStepAllocation]);
    out[start + COLUMN.cosine] = cosine;
    let at = start + COLUMN.firstDegree;
    for (let trait = 0; trait < traits.length; trait++) {
      out[at++] = traits[trait][u];
      out[at++] = traits[trait][v];
    }
    out[at++] = measures[row + MEASURES.shared] * Math.exp(-(degrees[u] + degrees[v]) / 2);
    out[at++] = cosine * Math.abs(cosine);
    out[at++] = cosine * degrees[u];
    out[at++] = degrees[u] * degrees[v];
    out[at++] = distance === 2 ? 1 : 0;
    if (!this.near.inward) return;
    // The pair has no arc, so at distance 1 it has the reverse.
    out[at++] = distance === 1 ? 1 : 0;
    for (let kind = 0; kind < 4; kind++) out[at++] = Math.log1p(measures[row + MEASURES.directedShared + kind]);
  }
}

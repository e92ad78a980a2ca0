// Learns the linear maps from features, and from the graph's own embedding, to the blocks of a vector.

import { loadTransitions } from "../../compute/linalg/adjacency.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { orthonormalise } from "../../compute/linalg/orthonormal.ts";
import { cross, multiply, sparseMultiply } from "../../compute/linalg/products.ts";
import { type Eigen, identity, symmetricEigen } from "../../compute/linalg/symmetric.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import type { Moments } from "../../learn/moments.ts";
import { fillFromNeighbours } from "../propagation/fill.ts";
import { countGroups } from "./count-groups.ts";
import type { Features } from "./encode.ts";
import { centreRows, type FeatureMatrix } from "./feature-matrix.ts";
import { type Blocks, chooseLayout, likenessOf } from "./layout.ts";
import { areAlike, correlate, samplePairs } from "./likeness.ts";
import { loadSpreading, spread } from "./spread.ts";

/** Matrices are unpadded, and outside kernel memory. */
export interface Projection {
  widths: Blocks;
  /** Features by (spread + own): a node's features times this, less `offset`, are what is spread and its own block. */
  basis: Float32Array;
  offset: Float32Array;
  /** What the first columns of the mean of the neighbours' own block are multiplied by. */
  hopScales: number[];
  /** The graph's dimensions by the width of its block. */
  graphBasis: Float32Array;
  /** The correlation of the features along edges, or 0 if they are not alike. A saved model does not keep it. */
  likeness?: number;
}

/** The fewest directions kept of many features, before the blocks choose among them. 256 scored no better. */
const SUBSPACE = 128;
/** With many rows the patterns stand further above the noise, so that fewer iterations find them, and each costs seconds. */
const ITERATIONS = { usual: 4, ofLarge: 2, largeRows: 100_000 };
/** The root mean square length of a vector: about that of other methods, which suits a classifier's usual regularisation. */
const VECTOR_LENGTH = 2.5;
/** Where linked nodes are alike: the weight of smoothed variance beside plain variance, and the steps that smooth. */
const [SMOOTH_WEIGHT, SMOOTH_STEPS] = [4, 2];
/** A component with less than this share of the first one's variance is rounding. */
const LEAST_VARIANCE = 1e-5;
/** The components whose correlation along edges is measured, and so the widest that the hop block gets. */
const MOST_HOPS = 32;
/** Above this, the spread block so outweighs the graph's that counting its groups changes nothing. */
const SURE_LIKENESS = 0.4;

export function subspaceSize(dimensions: number): number {
  return Math.max(SUBSPACE, dimensions);
}

/** The principal components of centred rows. Each value is a mean square. */
function components(rows: Matrix, count: number = rows.columns): Eigen {
  const { values, vectors } = symmetricEigen(cross(rows, rows), count);
  return { values: values.map((value) => Math.max(value, 0) / rows.rows), vectors };
}

/** As many components as `vectors` has columns, of rows that are freed afterwards. */
function keptComponents(vectors: Matrix, rows: () => Matrix): Eigen {
  if (vectors.columns === 0) return { values: new Float64Array(0), vectors };
  return vectors.runtime.scoped(() => {
    const found = components(rows(), vectors.columns);
    return { values: found.values, vectors: vectors.setColumns(0, found.vectors) };
  });
}

/** What turns each of these variances into the wanted one. Rounding noise is not raised. */
function scalesTo(wanted: number[], variances: ArrayLike<number>): number[] {
  return wanted.map((own, at) => (variances[at] > 1e-12 * variances[0] ? Math.sqrt(own / variances[at]) : 0));
}

/** The first components, scaled to the wanted variances. */
function scaled({ values, vectors }: Eigen, wanted: number[]): Matrix {
  return vectors.copyColumns(0, wanted.length).scaleColumns(scalesTo(wanted, values));
}

/** The mean and the variance of each feature, over the nodes that have any. */
function momentsOf({ known, dense, denseColumns, sparse, sparseColumns }: Features): Moments {
  const [sums, squares] = [0, 1].map(() => new Float64Array(denseColumns + sparseColumns));
  const add = (feature: number, value: number): void => {
    sums[feature] += value;
    squares[feature] += value * value;
  };
  for (let at = 0; at < dense.length; at++) add(at % denseColumns, dense[at]);
  for (let at = 0; at < sparse.targets.length; at++) add(denseColumns + sparse.targets[at], sparse.weights[at]);
  const count = known.reduce((sum, flag) => sum + flag, 0);
  const means = sums.map((sum) => sum / count);
  return { means, variances: squares.map((square, at) => Math.max(0, square / count - means[at] ** 2)) };
}

/** The variance that each direction could reach among `count` rows of independent features: Marchenko and Pastur's edge. */
function chanceVariances(
  { rows, columns, data, stride }: Matrix,
  variances: Float64Array,
  count: number,
): Float64Array {
  const sums = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    for (let j = 0; j < columns; j++) sums[j] += variances[row] * data[row * stride + j] * data[row * stride + j];
  }
  const sampling = Math.sqrt(variances.reduce((sum, variance) => sum + variance, 0) / count);
  return sums.map((sum) => (Math.sqrt(sum) + sampling) ** 2);
}

/**
 * The directions in which the features vary most, by subspace iteration (Halko et al. 2011). Given a graph whose linked
 * nodes are alike, it favours those that vary smoothly over it, which finds words too weak to stand out alone.
 */
function findSubspace(job: Job, features: FeatureMatrix, size: number, alike: Csr | null, seed: number): Matrix {
  const { runtime, rows, columns } = features;
  if (columns <= size) return identity(new Matrix(runtime, columns, columns));
  const iterations = rows > ITERATIONS.largeRows ? ITERATIONS.ofLarge : ITERATIONS.usual;
  const basis = new Matrix(runtime, columns, size).randomise(1, seed);
  return runtime.scoped(() => {
    const transposeTimes = features.transposeTimes();
    const step = alike && loadSpreading(runtime, alike);
    const image = new Matrix(runtime, rows, size);
    for (let iteration = 0; iteration < iterations; iteration++) {
      centreRows(features.times(basis, image), features.unknown);
      runtime.scoped(() => {
        if (!step) return;
        image.blend(1, spread(step, image.clone(), SMOOTH_STEPS), SMOOTH_WEIGHT);
        centreRows(image, features.unknown);
      });
      transposeTimes(image, basis);
      orthonormalise(basis.scaleColumns(basis.columnLengths().map((length) => 1 / (length || 1))), seed);
      job.progress("features", (0.6 * (iteration + 1)) / iterations);
    }
    return basis;
  });
}

/** `embedding` gives the graph's own vectors, centred, in kernel memory. */
export function learnProjection(
  job: Job,
  graph: Csr,
  [features, matrix]: [Features, FeatureMatrix],
  embedding: () => Matrix,
  { dimensions, seed }: { dimensions: number; seed: number },
): Projection {
  const { runtime } = job;
  const { rows, unknown } = matrix;
  const ofGraph = keptComponents(new Matrix(runtime, dimensions, dimensions), embedding);
  const { means, variances } = momentsOf(features);
  const pairs = samplePairs(graph, features.known);
  const subspace = findSubspace(
    job,
    matrix,
    subspaceSize(dimensions),
    areAlike(features, means, pairs) ? graph : null,
    seed,
  );
  const reduced = matrix.times(subspace);
  const mean = Matrix.from(runtime, centreRows(reduced, unknown), reduced.columns);
  const own = components(reduced);
  const known = rows - unknown.length;
  own.values = own.values
    .filter((value, at) => at === 0 || value > LEAST_VARIANCE * own.values[0])
    .map((value) => (value * rows) / known);
  const byChance = runtime.scoped(() => chanceVariances(multiply(subspace, own.vectors), variances, known));
  const ones = new Array(Math.min(MOST_HOPS, own.values.length)).fill(1);
  const correlations = runtime.scoped(() => correlate(multiply(reduced, scaled(own, ones)), pairs));

  fillFromNeighbours(reduced, graph, unknown);
  const hopVariances = runtime.scoped(() =>
    sparseMultiply(loadTransitions(runtime, graph), multiply(reduced, scaled(own, ones)))
      .columnLengths()
      .map((length) => (length * length) / rows),
  );
  const spreadCount = likenessOf(correlations) > 0 ? Math.min(own.values.length, dimensions >> 1) : 0;
  const ofSpread = keptComponents(new Matrix(runtime, reduced.columns, spreadCount), () =>
    spread(loadSpreading(runtime, graph), reduced),
  );
  const groups = likenessOf(correlations) > SURE_LIKENESS ? Infinity : countGroups(runtime, graph);
  const evidence = { own: own.values, byChance, correlations, spread: ofSpread.values, graph: ofGraph.values, groups };
  const { weights, finding } = chooseLayout(dimensions, evidence);
  const total = Object.values(weights)
    .flat()
    .reduce((sum, weight) => sum + weight, 0);
  const wanted = (block: keyof Blocks): number[] =>
    weights[block].map((weight) => (VECTOR_LENGTH ** 2 * weight) / (total || 1));
  const widths = {
    spread: weights.spread.length,
    own: weights.own.length,
    hop: weights.hop.length,
    graph: weights.graph.length,
  };
  const shares = Object.entries(widths).flatMap(([block, width]) => (width > 0 ? `${width} ${block}` : []));
  job.note(`${finding}, so the columns are ${shares.join(", ")}.`);

  const toBlocks = new Matrix(runtime, reduced.columns, widths.spread + widths.own);
  toBlocks.setColumns(0, scaled(ofSpread, wanted("spread"))).setColumns(widths.spread, scaled(own, wanted("own")));
  job.progress("features", 0.85);
  return {
    widths,
    likeness: likenessOf(correlations),
    basis: multiply(subspace, toBlocks).toArray(),
    offset: multiply(mean, toBlocks).toArray(),
    hopScales: scalesTo(
      wanted("hop"),
      wanted("own").map((variance, at) => variance * hopVariances[at]),
    ),
    graphBasis: scaled(ofGraph, wanted("graph")).toArray(),
  };
}

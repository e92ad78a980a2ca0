// HOPE: Ou et al. 2016, "Asymmetric Transitivity Preserving Graph Embedding". Katz proximity counts paths:
//   S = βA + β²A² + …,   source = U√Σ,   target = V√Σ,   where UΣVᵀ is the truncated SVD of S.
// β is `decay` ÷ ρ, where ρ is the spectral radius of √(AᵀA). That is A's own for an undirected graph; for a directed
// one it is no smaller, and it is not zero on a graph without cycles.

import { loadScaled } from "../../compute/linalg/adjacency.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { sparseMultiply } from "../../compute/linalg/products.ts";
import {
  eigenColumns,
  type Operator,
  type Product,
  type SpectralOptions,
  topEigen,
  topSingular,
} from "../../compute/linalg/spectral.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import type { Job } from "../../compute/worker/job.ts";
import { type Csr, type Rows, transpose } from "../../core/graph/csr.ts";
import { flag, real, type Settings } from "../../core/options.ts";
import { freshSeed } from "../../core/random.ts";
import { type KernelMemory, rowBytes, type Workload } from "../memory/workload.ts";
import { GLOBAL_WEIGHT_RANGE } from "../weight-range.ts";
import { type Factors, sideBySide } from "./matrix/factors.ts";
import { placeUncovered, withoutFragments } from "./matrix/small-components.ts";
import { commonOptions, defineMethod, type Fit } from "./method.ts";

const options = {
  ...commonOptions,
  decay: real(0.001, 0.99, 0.9, "the Katz decay, as a share of 1 ÷ the spectral radius"),
  unscaled: flag(false, "keep the lengths at which source · target approximates Katz proximity"),
};
type Chosen = Settings<typeof options>;

interface Katz extends Factors {
  radius: number;
}

/** The series stops at terms this small beside the first. */
const LAST_TERM = 1e-4;
/** The length of each half of a vector. The paper's lengths span many orders of magnitude, which defeats a classifier. */
const HALF_LENGTH = Math.SQRT2;

function productOf(rows: Rows): Product {
  return (block: Matrix, out: Matrix) => sparseMultiply(rows, block, out);
}

/** S has the eigenvectors of a symmetric A, and each eigenvalue λ becomes βλ ÷ (1 − βλ), so no series is needed. */
function undirectedKatz(runtime: Runtime, arcs: Rows, rank: number, decay: number, solver: SpectralOptions): Katz {
  const katzValues = (values: Float64Array): Float64Array => {
    const beta = decay / Math.max(...values, Number.EPSILON);
    return values.map((value) => (beta * value) / (1 - beta * value));
  };
  const importance = (values: Float64Array): Float64Array => katzValues(values).map(Math.abs);
  const size = arcs.offsets.length - 1;
  const { values, vectors } = topEigen(runtime, size, productOf(arcs), rank, { ...solver, importance });
  // One more product makes the rows of nodes without edges exactly zero.
  const source = sparseMultiply(arcs, vectors);
  const scales = importance(values).map((value, i) => (value > 1e-5 * decay ? Math.sqrt(value) / values[i] : 0));
  const target = vectors.setColumns(0, source.scaleColumns(scales)).scaleColumns(values.map(Math.sign));
  return { source, target, radius: values[0] };
}

/** The product with S, by Horner's rule: βA(X + βA(X + …)). */
function series(arcs: Rows, beta: number, terms: number): Product {
  return (block: Matrix, out: Matrix): void => {
    const inner = block.clone();
    for (let term = 1; term < terms; term++) {
      sparseMultiply(arcs, inner, out).blend(beta, block, 1);
      inner.setColumns(0, out);
    }
    sparseMultiply(arcs, inner, out).blend(beta, out, 0);
  };
}

/** How many terms of the series matter. Without cycles, or with few, they shrink much faster than `decay` says. */
function termCount(runtime: Runtime, arcs: Rows, beta: number): number {
  const ones = new Float32Array(arcs.offsets.length - 1).fill(1);
  let paths = sparseMultiply(arcs, Matrix.from(runtime, ones, 1));
  let spare = paths.clone();
  const negligible = LAST_TERM * paths.columnLengths()[0];
  let terms = 0;
  for (; paths.columnLengths()[0] > negligible; terms++) {
    [paths, spare] = [sparseMultiply(arcs, paths, spare).blend(beta, spare, 0), paths];
  }
  return terms;
}

function directedKatz(runtime: Runtime, arcs: Rows, rank: number, decay: number, solver: SpectralOptions): Katz {
  const size = arcs.offsets.length - 1;
  const reversed = loadScaled(runtime, transpose(arcs), () => 1);
  const square = (times: Product, transposeTimes: Product): Operator => ({
    rows: size,
    columns: size,
    times,
    transposeTimes,
  });
  const adjacency = square(productOf(arcs), productOf(reversed));
  const [radius] = runtime.scoped(
    () => topSingular(runtime, adjacency, 1, { seed: solver.seed, tolerance: 1e-4 }).values,
  );
  const beta = decay / Math.max(radius, Number.EPSILON);
  const terms = runtime.scoped(() => termCount(runtime, arcs, beta));
  const katz = square(series(arcs, beta, terms), series(reversed, beta, terms));
  const { values, left, right } = topSingular(runtime, katz, rank, solver);
  // V√Σ = SᵀU ÷ √Σ, which is exactly zero for nodes that no arc enters.
  runtime.scoped(() => katz.transposeTimes(left, right));
  const target = right.scaleColumns(values.map((value) => (value > 0 ? 1 / Math.sqrt(value) : 0)));
  return { source: left.scaleColumns(values.map(Math.sqrt)), target, radius };
}

async function run(job: Job, whole: Csr, { dimensions, decay, unscaled, seed = freshSeed() }: Chosen): Promise<Fit> {
  const { runtime } = job;
  const rank = Math.min(Math.ceil(dimensions / 2), whole.nodeCount);
  const graph = withoutFragments(whole, rank);
  const heaviest = graph.weights?.reduce((most, weight) => Math.max(most, weight), 0) ?? 1;
  const arcs = loadScaled(runtime, graph, () => 1 / heaviest);
  const solver = { seed, onProgress: (fraction: number): void => job.progress("factorising", fraction) };
  const { radius, ...scores } = (graph.directed ? directedKatz : undirectedKatz)(runtime, arcs, rank, decay, solver);
  const finish = (half: Matrix): Matrix => {
    // Both halves take the same seed, so that source · target is high within a component.
    const shares = placeUncovered(half, whole, seed);
    // With one column, the length is all that a half says.
    return unscaled || rank === 1 ? half : half.clone().normaliseRows(HALF_LENGTH).scaleRows(shares);
  };
  const vectors = sideBySide({ source: finish(scores.source), target: finish(scores.target) }, dimensions);
  return { vectors, scores, state: scores, details: { beta: radius > 0 ? decay / (radius * heaviest) : 0 } };
}

export const hope = defineMethod({
  summary: "factorises Katz proximity into source and target vectors",
  options,
  takes: { direction: true, weights: true, weightRange: GLOBAL_WEIGHT_RANGE },
  isGeneralPurpose: true,
  pace: 3,
  memory: ({ nodes, arcs, directed }: Workload, { dimensions }: Chosen): KernelMemory => {
    const rank = Math.ceil(dimensions / 2);
    const eachNode = Math.max(4 * eigenColumns(rank), rowBytes(dimensions) + 2 * rowBytes(rank));
    return { resident: nodes * eachNode + (directed ? 16 : 8) * arcs };
  },
  work: ({ nodeCount, targets }: Csr, { dimensions }: Chosen): number =>
    20 * dimensions * (targets.length + nodeCount * dimensions),
  run,
});

// NetMF: Qiu et al. 2018, "Network Embedding as Matrix Factorization". The vectors are U√Σ, where UΣVᵀ is the
// truncated SVD of log max(M, 1) and M is the matrix of walk-matrix.ts.

import type { Job } from "../../compute/worker/job.ts";
import { NodevecError } from "../../core/errors.ts";
import { components } from "../../core/graph/components.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { linkedCount } from "../../core/graph/edgeless.ts";
import { named } from "../../core/option-names.ts";
import { integer, type Settings } from "../../core/options.ts";
import { freshSeed } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { type KernelMemory, rowBytes, type Workload } from "../memory/workload.ts";
import { factoriseLogarithm } from "./matrix/landmarks.ts";
import { placeUncovered, withoutFragments } from "./matrix/small-components.ts";
import { exactColumns, spectralColumns } from "./matrix/walk-matrix.ts";
import { commonOptions, defineMethod, type Fit } from "./method.ts";

const options = {
  ...commonOptions,
  windowSize: integer(1, 1000, undefined, "the farthest step that counts as context (default: 10; up to 20 if sparse)"),
  negatives: integer(1, 1000, 1, "negative samples for each observed pair"),
  rank: integer(0, 1024, undefined, "eigenpairs that approximate the walks, or 0 for exact walks (default: by cost)"),
  landmarks: integer(1, 2 ** 20, undefined, "columns of the matrix to factorise (default: by cost)"),
};
type Chosen = Settings<typeof options>;

const PAPER_RANK = 256;
/** The multiply-adds that making columns may take, unless the fewest landmarks need more. */
const COLUMN_WORK = 1.2e10;
/** The entries of the sampled columns that are kept, unless the graph is so large as to need more. */
const USUAL_ENTRIES = 12e6;

/** Whether two sides are joined by every edge, as in a star. Then M is 1 throughout under any even window. */
function isCompleteBipartite(graph: Csr): boolean {
  const { offsets, targets } = graph;
  if (targets.length === 0) return false;
  const rowOf = (node: number): Uint32Array => targets.subarray(offsets[node], offsets[node + 1]);
  const left = rowOf(targets[0]);
  const right = rowOf(left[0]);
  const allJoin = (side: Uint32Array, other: Uint32Array): boolean =>
    side.every((node) => rowOf(node).length === other.length && rowOf(node).every((end, i) => end === other[i]));
  return targets.length === 2 * left.length * right.length && allJoin(left, right) && allJoin(right, left);
}

/** The paper's 10, or three times the typical distance between nodes, up to 20: ten steps see little of a sparse graph. */
function windowOf(graph: Csr, { windowSize }: Chosen): number {
  if (windowSize !== undefined) return windowSize;
  if (isCompleteBipartite(graph)) return 1;
  const linked = linkedCount(graph);
  const distance = Math.log(linked) / Math.log(Math.max(2, graph.targets.length / linked));
  return Math.min(20, Math.max(10, Math.round(3 * distance)));
}

/** The multiply-adds of one exact column. */
function walkWork({ nodeCount, targets }: Csr, windowSize: number): number {
  return windowSize * (targets.length + 4 * nodeCount);
}

function fewestLandmarks(graph: Csr, dimensions: number): number {
  return Math.min(graph.nodeCount, Math.max(4096, 16 * dimensions));
}

/** The paper's rank where the approximation saves time, and otherwise 0. */
function rankByCost(graph: Csr, windowSize: number, dimensions: number): number {
  const rank = Math.max(PAPER_RANK, 2 * dimensions);
  const landmarks = fewestLandmarks(graph, dimensions);
  const approximate = graph.nodeCount * rank * (landmarks / 2 + 20 * rank);
  if (landmarks * walkWork(graph, windowSize) < Math.max(COLUMN_WORK, approximate)) return 0;
  // Every component has the eigenvalue 1, so many of them would use up the rank.
  return components(graph).sizes.filter((size) => size > 1).length > rank / 8 ? 0 : rank;
}

async function run(job: Job, whole: Csr, settings: Chosen): Promise<Fit> {
  const graph = withoutFragments(whole, settings.dimensions);
  const windowSize = windowOf(graph, settings);
  const { dimensions, negatives, seed = freshSeed(), rank = rankByCost(graph, windowSize, dimensions) } = settings;
  const onProgress = (fraction: number): void => job.progress("eigenvectors", fraction);
  const columns =
    rank === 0
      ? exactColumns(job.runtime, graph, { windowSize, negatives })
      : spectralColumns(job.runtime, graph, { windowSize, negatives, rank, seed, cycles: 3, onProgress });
  const affordable = rank === 0 ? Math.floor(COLUMN_WORK / walkWork(graph, windowSize)) : 0;
  const { vectors, landmarks } = factoriseLogarithm(job, graph, columns, {
    dimensions,
    seed,
    landmarks: settings.landmarks ?? Math.max(affordable, fewestLandmarks(graph, dimensions)),
    entries: settings.landmarks ? 2 ** 27 : Math.max(USUAL_ENTRIES, 128 * graph.nodeCount),
  });
  if (landmarks > 1 && vectors.data.every((value) => value === 0)) {
    throw new NodevecError(
      `netmf finds no two nodes that meet more often than by chance, with ${named("windowSize", windowSize)} and ${named("negatives", negatives)}. Lower either, or choose another method.`,
    );
  }
  const walks = rank === 0 ? "exact walks" : `walks approximated by ${counted(rank, "eigenpair")}`;
  job.note(`netmf: window ${windowSize}, ${walks}, ${counted(landmarks, "column")} of the matrix.`);
  placeUncovered(vectors, whole, seed);
  return { vectors, details: { windowSize, rank, landmarks } };
}

export const netmf = defineMethod({
  summary: "factorises the matrix that DeepWalk approximates by sampling",
  options,
  takes: { direction: false, weights: true },
  isGeneralPurpose: true,
  pace: 4,
  memory: ({ nodes, arcs }: Workload, { dimensions, landmarks = nodes }: Chosen): KernelMemory => ({
    resident:
      Math.max(1536 * nodes, 8 * Math.min(nodes * Math.min(nodes, landmarks), USUAL_ENTRIES)) +
      nodes * Math.max(1024, 2 * rowBytes(dimensions)) +
      8 * arcs,
  }),
  work: (graph: Csr, settings: Chosen): number =>
    fewestLandmarks(graph, settings.dimensions) *
    (walkWork(graph, windowOf(graph, settings)) + graph.nodeCount * settings.dimensions),
  run,
});

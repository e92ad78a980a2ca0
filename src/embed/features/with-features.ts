// The caller's side of the job that joins features to an embedding of the graph.
import { strideOf } from "../../compute/linalg/matrix.ts";
import { kernelLimit } from "../../compute/worker/memory-limits.ts";
import { type RunOptions, runJob } from "../../compute/worker/run.ts";
import { Embedding, type Model } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { freshSeed } from "../../core/random.ts";
import { byteSize, counted } from "../../core/words.ts";
import { type FeatureSpace, featureWork } from "./blocks.ts";
import type { DescribedGraph } from "./describe.ts";
import featuresJob from "./features.job.ts";
import { withFeatureModel } from "./model.ts";
import { subspaceSize } from "./projection.ts";

/** Refuses, before any training, features that cannot be joined in kernel memory. That step does not page. */
export function checkFeatureMemory(
  { graph, features }: DescribedGraph,
  dimensions: number,
  kernelMemory?: number,
): void {
  const { dense, sparse, denseColumns, sparseColumns } = features;
  const columns = denseColumns + sparseColumns;
  const reduced = strideOf(Math.min(columns, subspaceSize(dimensions)));
  const byNode = Math.max(2 * reduced + 96, 3 * strideOf(dimensions));
  const floats = graph.nodeCount * byNode + 2 * columns * reduced + dense.length + 4 * sparse.targets.length;
  const needed = 4 * floats + 16 * graph.csr.targets.length;
  const limit = kernelLimit(kernelMemory);
  if (needed <= limit) return;
  const size = `${counted(graph.nodeCount, "node")} with ${counted(columns, "feature")} at ${counted(dimensions, "dimension")}`;
  throw new NodevecError(
    `${size} need about ${byteSize(needed)} of WebAssembly memory, which ends at ${byteSize(limit)}. Node features are not paged: use fewer nodes, columns or dimensions.`,
    { cures: [{ options: { nodeFeatures: undefined }, effect: "embed the graph alone" }] },
  );
}

/** `ofGraph` and `described.features` are used up. With a `space`, the result lies in it. */
export async function withFeatures(
  ofGraph: Embedding,
  described: DescribedGraph & { space?: FeatureSpace },
  run: RunOptions,
  halfLife?: number,
): Promise<Embedding> {
  const { idTable, dimensions, types, vectors: embedding } = ofGraph;
  const model = ofGraph.model as Model;
  const { graph, features, space: projection } = described;
  const seed = (model.options.seed as number | undefined) ?? freshSeed();
  const large = [embedding, features.dense, features.sparse.targets, features.sparse.weights];
  const plan = {
    work: featureWork(graph.csr, features, dimensions),
    transfer: large.map(({ buffer }) => buffer as ArrayBuffer),
  };
  const { vectors, space } = await runJob(
    featuresJob,
    { graph: graph.csr, features, seed, projection, halfLife, embedding },
    run,
    plan,
  );
  return new Embedding({ ids: idTable, vectors, dimensions, types, model: withFeatureModel(model, described, space) });
}

import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { numberIn } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { rowsOfIds } from "../../core/find-rows.ts";
import type { NodeId } from "../../core/graph/graph.ts";
import { choice, resolveOptions, type Settings } from "../../core/options.ts";
import { EDGE_FEATURES } from "../../learn/pair-features.ts";
import { vectorsOf } from "../../learn/vectors.ts";
import edgeFeaturesJob from "./edge-features.job.ts";

export const edgeFeatureOptions = { feature: choice(EDGE_FEATURES, "hadamard", "how the two vectors are combined") };

export type EdgeFeatureOptions = Partial<Settings<typeof edgeFeatureOptions>> & RunOptions;

/** A vector for each pair of nodes, in the pairs' order. All are views of one buffer, row after row. */
export async function edgeFeatures(
  embedding: Embedding,
  pairs: Iterable<readonly [NodeId, NodeId, ...unknown[]]>,
  options: EdgeFeatureOptions = {},
): Promise<Float32Array[]> {
  const [run, given] = splitOptions(options);
  const { feature } = resolveOptions(edgeFeatureOptions, given, "edge-features");
  const ends = rowsOfIds(
    embedding,
    [...pairs].flatMap(([u, v]) => [String(u), String(v)]),
  );
  // Only the rows that the pairs use go to the job, so that the work follows the pairs and not the embedding.
  const places = new Map<number, number>();
  const placed = ends.map((row) => numberIn(places, row));
  const [sources, targets] = [0, 1].map((side) => placed.filter((_, at) => at % 2 === side));
  const input = {
    vectors: vectorsOf(embedding, Uint32Array.from(places.keys())),
    pairs: { sources, targets },
    feature,
  };
  const { values, dimensions } = await runJob(edgeFeaturesJob, input, run, { work: 0 });
  return Array.from(sources, (_, pair) => values.subarray(pair * dimensions, (pair + 1) * dimensions));
}

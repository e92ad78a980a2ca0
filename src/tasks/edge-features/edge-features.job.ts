import { forEachBlock } from "../../compute/linalg/row-source.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { type EdgeFeature, type Pairs, pairFeatures } from "../../learn/pair-features.ts";
import { loadVectors, type Vectors } from "../../learn/vectors.ts";

interface Input {
  vectors: Vectors;
  pairs: Pairs;
  feature: EdgeFeature;
}

function edgeFeaturesJob(job: Job, { vectors, pairs, feature }: Input): Vectors {
  const matrix = loadVectors(job.runtime, vectors);
  const features = pairFeatures({ source: matrix, target: matrix }, pairs, feature);
  const values = new Float32Array(features.rows * features.columns);
  forEachBlock(features, 0, (block, start) => values.set(block.toArray(), start * block.columns));
  return { values, dimensions: features.columns };
}

export default defineJob("edge-features", edgeFeaturesJob);

import type { Matrix } from "../../compute/linalg/matrix.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { named } from "../../core/option-names.ts";
import { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { chooseK } from "../../learn/clustering/choose-k.ts";
import { type Clustering, kMeans, orderBySize } from "../../learn/clustering/k-means.ts";
import { type Distance, loadPoints, type Vectors } from "../../learn/vectors.ts";

interface Input {
  vectors: Vectors;
  k?: number;
  metric: Distance;
  restarts?: number;
  seed: number;
}

function chooseAndTell(job: Job, points: Matrix, seed: number): number {
  const { k, silhouette, limit, shape } = chooseK(points, new Random(seed, 1), (done) =>
    job.progress("choosing k", done),
  );
  const choice = `k = ${k} of 2 to ${limit}`;
  const unclear = "Found no clear number of clusters: the silhouette";
  const reasons = {
    peak: `Chose ${choice}: where the silhouette peaks`,
    knee: `Chose ${choice}: the knee of a silhouette that has no clear peak`,
    flat: `${unclear} is low and flat. Took ${choice}, the most that score near the best`,
    rising: `${unclear} still rises at the most that were tried. Took ${choice}`,
  };
  job.note(`${reasons[shape]} (${silhouette.toFixed(2)}). Pass ${named("k")} for another.`);
  return k;
}

function clusterJob(job: Job, { vectors, k: given, metric, restarts, seed }: Input): Clustering {
  const [points, mean] = loadPoints(job.runtime, vectors, metric);
  const k = given ?? chooseAndTell(job, points, seed);
  const onProgress = (done: number): void => job.progress("clustering", done);
  const { of, centres, inertia } = orderBySize(kMeans(points, k, new Random(seed), { restarts, onProgress }), k);
  const found = centres.length / points.columns;
  if (found < k)
    job.note(`The vectors have too few distinct values for ${k} clusters: made ${counted(found, "cluster")}.`);
  return { of, centres: centres.map((value, at) => value + mean[at % mean.length]), inertia };
}

export default defineJob("cluster", clusterJob);

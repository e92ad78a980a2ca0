import { defineJob, type Job } from "../../compute/worker/job.ts";
import { range } from "../../core/arrays.ts";
import { named } from "../../core/option-names.ts";
import { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { exactWork, noteLongSearch } from "../../learn/neighbours/exact-time.ts";
import { NeighbourIndex } from "../../learn/neighbours/neighbour-index.ts";
import { rankRows } from "../../learn/neighbours/top-k.ts";
import { type Distance, loadPoints, type Vectors } from "../../learn/vectors.ts";
import { boundedScores, EXACT_ROWS, meanDistances } from "./scores.ts";

interface Input {
  vectors: Vectors;
  neighbours: number;
  metric: Distance;
  exact: boolean;
  seed: number;
}

function anomaliesJob(job: Job, input: Input): { scores: Float32Array; order: Uint32Array } {
  const [points] = loadPoints(job.runtime, input.vectors, input.metric);
  const { neighbours: k } = input;
  if (input.exact || points.rows <= EXACT_ROWS) {
    noteLongSearch(exactWork(points.rows, points.rows, points.columns), job.runtime.threads, "", job.note);
    const onProgress = (done: number): void => job.progress("searching", done);
    const scores = meanDistances(NeighbourIndex.of(points, "euclidean"), points, range(points.rows), k, {
      onProgress,
    });
    return { scores, order: rankRows(scores) };
  }
  const [scores, certain] = boundedScores(job, points, k, new Random(input.seed));
  const advice = `${named("exact", true)} tries all pairs`;
  job.note(`The first ${counted(certain, "rank")} are exact; later scores may be a little high. ${advice}.`);
  return { scores, order: rankRows(scores) };
}

export default defineJob("anomalies", anomaliesJob);

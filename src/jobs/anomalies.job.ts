import { Random } from "../base/random.ts";
import { counted } from "../base/words.ts";
import type { Job } from "../runtime/job.ts";
import { boundedScores, EXACT_ROWS, exactScores } from "../tasks/anomalies.ts";
import { everyRow, rankRows } from "../tasks/top-k.ts";
import { type Distance, loadPoints, type Vectors } from "../tasks/vectors.ts";

interface Input {
  vectors: Vectors;
  neighbours: number;
  metric: Distance;
  exact: boolean;
  seed: number;
}

export default function anomaliesJob(job: Job, input: Input): { scores: Float32Array; order: Uint32Array } {
  const [points] = loadPoints(job.runtime, input.vectors, input.metric);
  const [scores, certain] =
    input.exact || points.rows <= EXACT_ROWS
      ? [exactScores(points, everyRow(points.rows), input.neighbours, (done) => job.progress("searching", done))]
      : boundedScores(job, points, input.neighbours, new Random(input.seed));
  if (certain !== undefined) {
    job.note(
      `The first ${counted(certain, "rank")} are exact; later scores may be a little high. --exact tries all pairs.`,
    );
  }
  return { scores, order: rankRows(scores) };
}

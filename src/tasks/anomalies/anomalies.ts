import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { range } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Scored } from "../../core/list-options.ts";
import { choice, flag, integer, resolveOptions, type Settings, taskSeedOption } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { DISTANCES, vectorsOf } from "../../learn/vectors.ts";
import anomaliesJob from "./anomalies.job.ts";

export const anomalyOptions = {
  neighbours: integer(1, 1000, 10, "nearest rows to average the distance over"),
  top: integer(1, 2 ** 32 - 1, undefined, "how many rows to give (default: all)"),
  metric: choice(DISTANCES, "euclidean", "how to compare vectors"),
  exact: flag(false, "try all pairs, even above 20,000 rows"),
  seed: taskSeedOption,
};

export type AnomalyOptions = Partial<Settings<typeof anomalyOptions>> & RunOptions;

/**
 * The rows to score, and the zero vectors of nodes with no edge. As neighbours those would cap every score at its
 * row's length. A single one caps nothing, and may be a real point at the origin, so it is scored.
 */
function splitOffZeros(embedding: Embedding): [rows: Uint32Array, zeros: Uint32Array] {
  const all = range(embedding.size);
  const isZero = (row: number): boolean => embedding.row(row).every((value) => value === 0);
  const zeros = all.filter(isZero);
  if (zeros.length < 2 || all.length - zeros.length < 2) return [all, new Uint32Array()];
  return [all.filter((row) => !isZero(row)), zeros];
}

/** Ranks rows by their mean distance to their nearest rows, farthest first. */
export async function anomalies(embedding: Embedding, options: AnomalyOptions = {}): Promise<Scored[]> {
  const [run, given] = splitOptions(options);
  const { top, ...settings } = resolveOptions(anomalyOptions, given, "anomalies");
  const { size, idTable } = embedding;
  if (size < 2) throw new NodevecError("Finding anomalies needs 2 vectors or more.");
  const [rows, zeros] = splitOffZeros(embedding);
  if (zeros.length > 0)
    run.onNote?.(`Left out ${counted(zeros.length, "zero vector")}, which come last with the score 0.`);
  const vectors = vectorsOf(embedding, zeros.length > 0 ? rows : undefined);
  const input = { ...settings, vectors, neighbours: Math.min(settings.neighbours, rows.length - 1) };
  const { scores, order } = await runJob(anomaliesJob, input, run, { work: rows.length * vectors.values.length });
  return Array.from({ length: Math.min(size, top ?? size) }, (_, rank) =>
    rank < rows.length
      ? { id: idTable.at(rows[order[rank]]), score: scores[order[rank]] }
      : { id: idTable.at(zeros[rank - rows.length]), score: 0 },
  );
}

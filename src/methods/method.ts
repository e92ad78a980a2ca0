import { integer, type OptionSet, type Settings, seedOption } from "../base/options.ts";
import type { Model } from "../embedding/embedding.ts";
import type { Csr } from "../graph/csr.ts";
import type { Matrix } from "../linalg/matrix.ts";
import type { Job } from "../runtime/job.ts";

/** The options that every method takes. */
export const commonOptions = {
  dimensions: integer(1, 1024, 128, "numbers in each vector"),
  seed: seedOption,
};

/** What a method returns. Matrices stay in kernel memory. */
export interface Fit {
  /** One row for each node, with `dimensions` columns. */
  vectors: Matrix;
  /** What a saved model keeps beside the vectors, by tensor name. */
  state?: Record<string, Matrix>;
  details?: Model["details"];
  /** The two factors whose dot product scores an arc u → v, if the method has a score of its own. */
  scores?: { source: Matrix; target: Matrix };
}

export interface Method<Options extends OptionSet = OptionSet> {
  /** One line for the help text and the reference. */
  summary: string;
  options: Options;
  /** What the method makes of direction and weights. What it ignores, the user is told. */
  takes: { direction: boolean; weights: boolean; needsTypes?: boolean };
  /** Roughly how many multiply-adds a run takes. */
  work(graph: Csr, settings: Settings<Options>): number;
  run(job: Job, graph: Csr, settings: Settings<Options>): Promise<Fit>;
}

export function defineMethod<Options extends typeof commonOptions & OptionSet>(
  method: Method<Options>,
): Method<Options> {
  return method;
}

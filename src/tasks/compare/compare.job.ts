// The second step of a comparison: do one run. Splits depend on the problem alone, so all runs share them.

import { pickRows } from "../../compute/linalg/row-source.ts";
import { defineJob, type Job, partOf } from "../../compute/worker/job.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Csr } from "../../core/graph/csr.ts";
import type { Settings } from "../../core/options.ts";
import type { Features } from "../../embed/features/encode.ts";
import { fitWithFeatures } from "../../embed/features/fit.ts";
import type { MethodConfig } from "../../embed/methods/config.ts";
import type { Fit } from "../../embed/methods/method.ts";
import type { Labelled } from "../../learn/classification/match-labels.ts";
import { type nodeScoreOptions, scoreNodes } from "../../learn/classification/scores.ts";
import type { Summary } from "../../learn/metrics.ts";
import { type LinkScoreSettings, scoreLinks } from "../evaluate-links/scores.ts";

/** What every run of a comparison is given: plain data. */
export type Problem = { features?: Features } & (
  | { task: "nodes"; graph: Csr; labelled: Omit<Labelled, "names">; settings: Settings<typeof nodeScoreOptions> }
  | { task: "links"; graph: Csr; settings: LinkScoreSettings }
);

/** Micro-F1 and Macro-F1 at one training ratio, or AUC and average precision. */
export interface Score {
  /** Null for link prediction. */
  ratio: number | null;
  main: Summary;
  second: Summary;
}

/** `seconds` is the time of one embedding. A method that cannot take the graph gives its reason. */
export type Outcome = { scores: Score[]; seconds: number } | { failure: string };

async function scoreConfig(job: Job, problem: Problem, config: MethodConfig): Promise<Outcome> {
  const times: number[] = [];
  const embed = async (part: Job, graph: Csr): Promise<Fit> => {
    const began = performance.now();
    const fit = await fitWithFeatures(part, graph, config, problem.features);
    times.push((performance.now() - began) / 1000);
    return fit;
  };
  const timed = (scores: Score[]): Outcome => ({ scores, seconds: times.reduce((a, b) => a + b) / times.length });
  if (problem.task === "links") {
    const { scores } = await scoreLinks(job, problem.graph, embed, problem.settings);
    return timed(scores.map(({ auc, averagePrecision }) => ({ ratio: null, main: auc, second: averagePrecision })));
  }
  const { graph, labelled, settings } = problem;
  const { vectors } = await embed({ ...partOf(job, "run", 0, 0.7), note: job.note }, graph);
  const scores = scoreNodes(
    partOf(job, "run", 0.7, 1),
    pickRows(vectors, labelled.rows),
    labelled.membership,
    settings,
  );
  return timed(scores.map(({ ratio, microF1, macroF1 }) => ({ ratio, main: microF1, second: macroF1 })));
}

function tryConfig(job: Job, { problem, config }: { problem: Problem; config: MethodConfig }): Promise<Outcome> {
  return scoreConfig(job, problem, config).catch((error) => {
    if (error instanceof NodevecError) return { failure: error.message };
    throw error;
  });
}

export default defineJob("compare", tryConfig);

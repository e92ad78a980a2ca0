import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Embedded } from "../methods/method.ts";
import type { Range } from "./division.ts";
import { mergeShares } from "./merge.ts";
import type { RowServices } from "./rows.ts";
import { exportRun, type SharedRun, trainShare, type WarmUp, warmUpRun } from "./steps.ts";

export type Step =
  | { kind: "open"; run: SharedRun }
  | { kind: "share"; run: SharedRun; warmUp: WarmUp; round: number; share: number }
  | { kind: "merge"; rows: Range; shares: number; dimensions: number }
  | { kind: "conclude"; run: SharedRun; warmUp: WarmUp; loss: number | null };

export interface StepOutputs {
  open: WarmUp;
  share: number | null;
  merge: unknown;
  conclude: Embedded;
}

/** One step of training in rounds. */
function shareStepJob(job: Job<RowServices>, step: Step): Promise<StepOutputs[Step["kind"]]> {
  switch (step.kind) {
    case "open":
      return warmUpRun(job, step.run);
    case "share":
      return trainShare(job, step.run, step.warmUp, step.round, step.share);
    case "merge":
      return mergeShares(job, step.rows, step.shares, step.dimensions);
    case "conclude":
      return exportRun(job, step.run, step.warmUp, step.loss);
  }
}

export default defineJob("share-step", shareStepJob);

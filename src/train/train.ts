import { NodevecError } from "../base/errors.ts";
import type { Job } from "../runtime/job.ts";
import { blocksOf, WalkBlock, type WalkSource } from "../walks/block.ts";
import { countVisits, noiseOf } from "./noise.ts";
import { type DescentSettings, windowWeights } from "./options.ts";
import type { Parameters } from "./parameters.ts";
import { chooseSchedule, rateAt, type Schedule, USUAL_RATE } from "./schedule.ts";
import { Trainer, type TrainerPlan } from "./trainer.ts";

/** Sound runs keep their rows well below this. Past it, scores overflow. */
const DIVERGED_LENGTH = 20;

export interface TrainingPlan extends TrainerPlan, DescentSettings {
  /** How often each node occurs as a context, in any unit. Default: counted on the first walks. */
  visits?: Float32Array;
  /** Called after every block, with the share of the run that is done. */
  afterBlock?(fraction: number): void | Promise<void>;
}

export interface Training {
  /** The mean loss of an observed pair with its negatives, or null if there was no pair. */
  loss: number | null;
  visits: Float32Array;
  /** The first step size. */
  rate: number;
}

/** Trains `parameters` in place on the walks of `source`. */
export function train(job: Job, source: WalkSource, parameters: Parameters, plan: TrainingPlan): Promise<Training> {
  const { runtime } = job;
  const total = source.count * plan.epochs;
  return runtime.scoped(async () => {
    job.progress("training", 0);
    const visits = plan.visits ?? (await countVisits(runtime, source, parameters.matrix.rows));
    const noise = noiseOf(runtime, visits, plan.negativePower, plan.types);
    const trainer = new Trainer(parameters, source, visits, plan);
    const block = new WalkBlock(runtime, source.longest);
    let schedule: Schedule = { rate: plan.learningRate ?? USUAL_RATE, hold: 1 };
    for await (const first of blocksOf(source, block, 0, total)) {
      if (first === 0 && plan.learningRate === undefined && !source.pairs) {
        schedule = chooseSchedule(block, total / visits.length, windowWeights(plan), plan.family);
      }
      trainer.train(block, first, noise, (walk) => rateAt(schedule, walk / total));
      const fraction = (first + block.count) / total;
      job.progress("training", fraction);
      await plan.afterBlock?.(fraction);
    }
    if (parameters.longestRow() >= DIVERGED_LENGTH) {
      throw new NodevecError(`Training diverged at a step size of ${schedule.rate}. Use a smaller --learning-rate.`);
    }
    const [lossSum, weight] = trainer.totals;
    return { loss: weight > 0 ? lossSum / weight : null, visits, rate: schedule.rate };
  });
}

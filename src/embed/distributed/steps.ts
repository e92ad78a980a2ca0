// Training in rounds, as steps that different machines can take: warm up, train and merge shares in turn, export.
// A step depends on nothing but its input and the models that it loads, so one that is lost can be taken again.

import { Matrix } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { prepareGraph, zeroEdgeless } from "../fit.ts";
import { type MethodConfig, walkConfig } from "../methods/config.ts";
import { type Embedded, type FitOptions, tensorsOf } from "../methods/method.ts";
import { fitFromParameters, freshParameters, planOf, type WalkMethodSettings } from "../methods/walk-method.ts";
import { tabulate } from "../trainer/family.ts";
import { Parameters } from "../trainer/parameters.ts";
import type { Schedule } from "../trainer/schedule.ts";
import { type TrainingPlan, train, verifyParts } from "../trainer/train.ts";
import { type Division, shareWalks, warmUpWalks } from "./division.ts";
import { paceOf } from "./merge.ts";
import { loadModel, type RowServices, saveModel } from "./rows.ts";

/** What is to be trained. */
export interface SharedRun {
  graph: Csr;
  config: MethodConfig;
  fitOptions: FitOptions;
  division: Division;
}

/** What the warm-up fixes for all shares. */
export interface WarmUp {
  seed: number;
  visits: Float32Array;
  schedule: Schedule;
  loss: number | null;
}

/** Every step prepares the graph alike, so only the last is given `note`. */
function prepare(
  run: SharedRun,
  note: Job["note"] = () => {},
): ReturnType<typeof walkConfig> & { graph: Csr; plan: TrainingPlan } {
  const { config } = run;
  const graph = prepareGraph({ note }, run.graph, config);
  const { parts, settings } = walkConfig(config, "Training in rounds");
  return { graph, parts, settings, plan: planOf(settings, config.family ?? tabulate(parts.family(settings))) };
}

async function committed(
  job: Job<RowServices>,
  { nodeCount }: Csr,
  { dimensions }: WalkMethodSettings,
): Promise<Parameters> {
  return new Parameters(await loadModel(job, new Matrix(job.runtime, nodeCount, dimensions), 0));
}

/** Trains fresh parameters on the first walks, and saves them as the first model. */
export async function warmUpRun(job: Job<RowServices>, run: SharedRun): Promise<WarmUp> {
  const { graph, parts, settings, plan } = prepare(run);
  const { seed, epochs } = plan;
  const source = await parts.walks(job, graph, settings, seed);
  const parameters = freshParameters(job, graph.nodeCount, settings, plan);
  const walks = warmUpWalks(run.division, source.count * epochs);
  const { visits, schedule, loss } = await train(job, source, parameters, { ...plan, walks });
  await saveModel(job, parameters.matrix);
  return { seed, visits, schedule, loss };
}

/** Trains the committed model on one share of a round's walks, and saves it. Returns the mean loss. */
export async function trainShare(
  job: Job<RowServices>,
  run: SharedRun,
  { seed, visits, schedule }: WarmUp,
  round: number,
  share: number,
): Promise<number | null> {
  const { graph, parts, settings, plan } = prepare(run);
  const source = await parts.walks(job, graph, settings, seed);
  const parameters = await committed(job, graph, settings);
  const walks = shareWalks(run.division, source.count * plan.epochs, round, share);
  const pace = paceOf(run.division.shares);
  const { loss } = await train(job, source, parameters, { ...plan, seed, visits, schedule, walks, pace });
  await saveModel(job, parameters.matrix);
  return loss;
}

/** Turns the last model into what the embed job would return. `loss` is the mean over the shares. */
export async function exportRun(
  job: Job<RowServices>,
  run: SharedRun,
  warmUp: WarmUp,
  loss: number | null,
): Promise<Embedded> {
  const { fitOptions, division } = run;
  const { graph, parts, settings, plan } = prepare(run, job.note);
  const training = { ...warmUp, loss: loss ?? warmUp.loss, rate: warmUp.schedule.rate };
  const parameters = await committed(job, graph, settings);
  const { seed } = warmUp;
  await job.runtime.scoped(async () =>
    verifyParts(job, await parts.walks(job, graph, settings, seed), parameters, { ...plan, seed }, training),
  );
  const fit = fitFromParameters(job, parameters.matrix, training, graph, settings, plan.family, fitOptions);
  return {
    vectors: zeroEdgeless(fit, graph).vectors.toArray(),
    tensors: tensorsOf(fit, fitOptions),
    details: { ...fit.details, ...division },
  };
}

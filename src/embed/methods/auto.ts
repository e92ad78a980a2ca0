// The default method: approximate eigenvectors, refined by a short run of Poisson EFGE and then propagated. Every graph
// takes the same steps, each in a measure that the graph sets. Direction is dropped, so that a dead end learns from the
// nodes that point to it.

import { type PageableMatrix, pageableMatrix, SLICE_BYTES } from "../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { resolveOptions } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { type KernelMemory, rowBytes, type Workload, walkMemory, workloadOf } from "../memory/workload.ts";
import { Core } from "../propagation/core.ts";
import { weighByDegree } from "../propagation/degree.ts";
import { propagate, propagationBytes, propagationWork } from "../propagation/propagate.ts";
import { type FamilyProfile, poisson, tabulate } from "../trainer/family.ts";
import { Parameters } from "../trainer/parameters.ts";
import { randomWalks } from "../walks/random-walks.ts";
import { FILTER_COLUMNS, iterateSubspace } from "./auto/subspace.ts";
import { whiten, whiteningBytes } from "./auto/whiten.ts";
import { efgePoisson } from "./efge.ts";
import { commonOptions, defineMethod, type Fit, type FitOptions } from "./method.ts";
import { fitWalks, planOf, type WalkMethodSettings } from "./walk-method.ts";

// These were set by trial on the graphs of docs/results.md.
/**
 * The steps walked from each node: `most` on a graph of up to `arcs`, and fewer by this power beyond. Walks gain up to
 * 0.01 of Micro-F1 on a small graph, and little on a large one.
 */
const STEPS = { most: 800, arcs: 5500, power: 1.5 };
/** A walk's length × the mean degree. Ten steps see very little of a graph that is nearly a tree. */
const WALK_REACH = 60;
const WALK_LENGTHS = { least: 10, most: 24 };
/**
 * Walks that cross each arc only a few times bring more noise than news. Up to `none` crossings no walk is taken, and from
 * there the step size rises to the usual one at `full`.
 */
const CROSSINGS = { none: 2.2, full: 3.6 };
/**
 * At a rank of 9, a dense graph of 42 groups loses 0.03 of Micro-F1; at 18, CiteSeer loses 0.005. From 11 rounds to 16,
 * link AUC rises by 0.005 on com-dblp and falls by 0.007 on HepTh.
 */
const STOP = { rank: 11, rounds: 14 };
/**
 * Propagation leaves a few directions dominant, and whitening to this power gives some weight back to the others. That
 * helps links, and many labels. Walks do the same, so the power is halved where they take `halvedAt` steps a node.
 */
const LAST_WHITENING = { power: 0.35, halvedAt: 150 };
const MEAN_SAMPLE_ROWS = 4096;

type AutoSettings = Pick<WalkMethodSettings, keyof typeof commonOptions>;

/** The walks that suit a graph, and the share of the usual step size at which they train. */
function chooseWalks(
  { nodes, arcs }: Pick<Workload, "nodes" | "arcs">,
  settings: AutoSettings,
): { chosen: WalkMethodSettings; pace: number } {
  const steps = STEPS.most * Math.min(1, STEPS.arcs / arcs) ** STEPS.power;
  const suited = Math.min(WALK_LENGTHS.most, steps, (WALK_REACH * nodes) / arcs);
  const walkLength = Math.round(Math.max(WALK_LENGTHS.least, suited));
  const numWalks = Math.max(1, Math.floor(steps / walkLength));
  const shape = { numWalks, walkLength, windowSize: walkLength, vectors: "combined" };
  const chosen = resolveOptions(efgePoisson.options, { ...settings, ...shape }, "auto");
  const crossings = (numWalks * walkLength * nodes) / arcs;
  const pace = Math.max(0, Math.min(1, (crossings - CROSSINGS.none) / (CROSSINGS.full - CROSSINGS.none)));
  return { chosen: pace > 0 ? chosen : { ...chosen, numWalks: 0 }, pace };
}

/** Rows of length 1 about the core's mean. A trace of the mean stays, so that rows which are all alike do not cancel. */
function centre(vectors: PageableMatrix, core: Core): PageableMatrix {
  vectors.changeSlices((slice) => slice.normaliseRows());
  const mean = vectors.runtime.scoped(() => core.sampleRows(vectors, MEAN_SAMPLE_ROWS).meanRow());
  const most = mean.map((value) => 0.99 * value);
  core.changeRows(vectors, (rows) => rows.subtractRow(most).normaliseRows());
  return vectors;
}

async function run(job: Job, graph: Csr, settings: AutoSettings, fitOptions: FitOptions): Promise<Fit<PageableMatrix>> {
  const { runtime } = job;
  const { dimensions } = settings;
  const core = new Core(graph);
  const { chosen, pace } = chooseWalks({ nodes: core.linked, arcs: graph.targets.length }, settings);
  const { numWalks, walkLength } = chosen;
  const plan = { ...planOf(chosen, tabulate(poisson)), pace, isWarmUp: true };

  const start = (profile: FamilyProfile): PageableMatrix => {
    const earlier = fitOptions.start?.(profile).changeSlices((slice) => new Parameters(slice).intoVectors(1, 1));
    const vectors =
      earlier ??
      pageableMatrix(runtime, [graph.nodeCount, dimensions], fitOptions.paged, (first, count) =>
        new Matrix(runtime, count, dimensions).randomise(1, (plan.seed + first) >>> 0),
      );
    iterateSubspace(job, graph, core, vectors);
    return centre(vectors, core).changeSlices((slice) => Parameters.from(slice, 1).matrix);
  };
  const walks = (): ReturnType<typeof randomWalks> => randomWalks(runtime, graph, chosen, plan.seed);
  const fit = await fitWalks(job, walks, graph, chosen, plan, { ...fitOptions, start });

  const vectors = fit.vectors.changeSlices((slice) => slice.normaliseRows());
  const rounds = propagate(job, graph, core, vectors, STOP);
  whiten(vectors, core, LAST_WHITENING.power / (1 + (pace * numWalks * walkLength) / LAST_WHITENING.halvedAt));
  weighByDegree(vectors, graph, core);
  const walked = numWalks > 0 ? `${counted(numWalks, "walk")} from each node` : "no walks";
  job.note(`auto took ${walked}, and ${counted(rounds, "round")} of propagation.`);
  return { ...fit, details: { ...fit.details, numWalks, rounds, ran: { method: "efge-pois", options: chosen } } };
}

function memory(workload: Workload, settings: AutoSettings, limit: number): KernelMemory {
  const { nodes } = workload;
  const { dimensions } = settings;
  const arcs = (workload.directed ? 2 : 1) * workload.arcs;
  const { chosen } = chooseWalks({ nodes, arcs }, settings);
  const walks = walkMemory({ ...workload, arcs, directed: false }, chosen, limit);
  const matrix = nodes * rowBytes(dimensions);
  // Subspace iteration holds the weighted arcs, and two strips or, if paged, three of 8 columns.
  const beside = (strips: number, columns: number, slice: number): number => {
    const filtering = strips * nodes * rowBytes(columns) + whiteningBytes(nodes, columns);
    const iterating = 8 * (nodes + arcs) + Math.max(filtering, slice + whiteningBytes(nodes, dimensions));
    return Math.max(iterating, propagationBytes(workload));
  };
  return {
    resident: Math.max(walks.resident, matrix + beside(2, Math.min(dimensions, FILTER_COLUMNS), 0)),
    paged: Math.max(walks.paged, beside(3, 8, SLICE_BYTES)),
    threads: walks.threads,
  };
}

export const auto = defineMethod({
  summary: "eigenvectors, a few walks and propagation, each in the measure that suits the graph",
  options: commonOptions,
  takes: { direction: false, weights: true },
  isGeneralPurpose: true,
  checkpoints: true,
  // Subspace iteration and whitening take about as long as the most rounds of propagation.
  work: (graph: Csr, settings: AutoSettings): number =>
    efgePoisson.work(graph, { ...chooseWalks(workloadOf(graph), settings).chosen, p: 1, q: 1 }) +
    2 * propagationWork(graph, settings.dimensions, STOP),
  memory,
  refresh: (settings: AutoSettings): AutoSettings => settings,
  run,
});

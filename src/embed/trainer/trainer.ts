import type { Runtime } from "../../compute/runtime/runtime.ts";
import type { Scratch } from "../../compute/runtime/scratch.ts";
import type { WalkBlock, WalkSource } from "../walks/block.ts";
import { type FamilyTables, profileOf } from "./family.ts";
import type { NegativeSampler } from "./negatives.ts";
import { pairsOnWalk, type WindowSettings, windowWeights } from "./options.ts";
import type { Parameters } from "./parameters.ts";

/** Centres in a tile. With the mean centre they fill whole blocks of four. */
const TILE_CENTERS = 11;
// The bounds and sizes below were set by trial, against accuracy and speed on the public graphs, unless they say more.
/** The negatives that a tile shares, before padding. More cost time, and are closer to independent draws. */
const SHARED_NEGATIVES = 10;
/**
 * The noise of sharing grows with rate × the weight of a tile's negatives. Below this, sparse graphs scored the same
 * with few shared negatives and no control variate, in far less time.
 */
const SMALL_STEP = 5;
const FEW_SHARED_NEGATIVES = 3;
/** The bound on rate × gradient of one entry of a tile. Merged weights are large, and would overshoot without it. */
const ENTRY_BOUND = 0.08;
/** The bound on the length of one update of a row, which hubs and tiny graphs need. */
const ROW_BOUND = 1;
/** A smaller round is not worth sharing among threads. */
const FEWEST_SHARED_TILES = 4;
/** With this many chunks each, threads that wait for the last one lose a few percent. */
const CHUNKS_PER_THREAD = 16;
/** A longer round makes threads meet less often, but its updates take more memory and cache. */
const MAX_ROUND_TILES = 128;
/** The running means average about this many tiles. It matches MEAN_TILES of the kernels. */
const MEAN_TILES = 12;
/** The bound on how much of its own lag a running mean feeds back. Training oscillates from about 1. */
const FEEDBACK_BOUND = 0.3;
/** A tile touches a few tens of rows, so one tile for every so many effective nodes seldom sees another's rows. */
const NODES_PER_CONCURRENT_TILE = 40;
/** The rate and the mean direction are renewed after this many tiles, or fewer on a small graph. */
const MAX_STEP_TILES = 1024;
/** One pair is sampled for the loss for every so many tiles, which keeps its cost negligible. */
const TILES_PER_SAMPLE = 16;

/** A sampled pair is its weight, its score, and the scores of its centre with a negative and with a random context. */
export const PAIR_FLOATS = 4;

export interface TrainerPlan extends WindowSettings {
  family: FamilyTables;
  negatives: number;
  seed: number;
  /** Whether to train in rounds, whose result does not depend on the number of threads. */
  reproducible: boolean;
  /** Whether the centre vectors serve as contexts too, as in first-order LINE. */
  tied?: boolean;
  /** Node types, if a negative must have the type of the context that it stands against. */
  types?: Uint16Array | null;
}

/**
 * Far contexts of little weight cost as much as near ones. So where walks are long, a tile reaches each further block
 * of four only by chance, with weights raised to match. Returns the weights, the chances and the raised weights.
 */
function reachTables(weights: Float32Array, byChance: boolean): Float32Array {
  const middle = weights.length >> 1;
  const chances = weights.map((_, index) => {
    const nearestOfBlock = 1 + (Math.max(0, Math.abs(index - middle) - 1) & ~3);
    return byChance ? weights[middle + nearestOfBlock] : 1;
  });
  return Float32Array.of(...weights, ...chances, ...weights.map((weight, index) => weight / chances[index]));
}

/** 1 ÷ the chance that two visits are to the same node: about the node count, and far less where there are hubs. */
export function effectiveNodes(visits: Float32Array): number {
  let [sum, squares] = [0, 0];
  for (let node = 0; node < visits.length; node++) {
    sum += visits[node];
    squares += visits[node] ** 2;
  }
  return squares > 0 ? sum ** 2 / squares : 1;
}

/** Stochastic gradient ascent on blocks of walks, a tile at a time. */
export class Trainer {
  /** With the parameters, all that training remembers: the running means, and the sums behind the loss. */
  readonly means: Float32Array;
  readonly totals: Float64Array;
  private readonly runtime: Runtime;
  private readonly handle: Uint8Array;
  private readonly span: number;
  private readonly meanChance: number;
  private readonly negativeWeight: number;
  private readonly feedback: number;
  private readonly roundTiles: number;
  private readonly stepWalks: number;
  private readonly stretches: number;
  private readonly tile: Scratch;
  /** Trains on the walks `first` to `end` of a block, at the rate that was last set. */
  private readonly trainOn: (block: WalkBlock, first: number, end: number) => void;

  constructor(
    parameters: Parameters,
    { longest, pairs = false }: Pick<WalkSource, "longest" | "pairs">,
    visits: Float32Array,
    private readonly plan: TrainerPlan,
  ) {
    const { runtime, stride, rows: nodeCount } = parameters.matrix;
    const handle = runtime.alloc(Uint8Array, runtime.call("trainerBytes"));
    this.runtime = runtime;
    this.handle = handle;
    this.means = runtime.alloc(Float32Array, 3 * stride + 1);
    this.totals = runtime.alloc(Float64Array, 3);
    const tables = runtime.copy(plan.family);
    const { center, context } = parameters;
    runtime.call("setModel", handle, center, plan.tied ? center : context, stride, tables, this.means);

    this.span = pairs ? 2 * TILE_CENTERS : Math.ceil(longest / Math.ceil(longest / TILE_CENTERS));
    this.stretches = Math.ceil(longest / this.span);
    const contexts = pairs ? TILE_CENTERS : Math.min(longest, this.span + 2 * plan.windowSize);
    const weights = runtime.copy(reachTables(windowWeights(plan), this.stretches > 1));
    const shape = [pairs, plan.windowSize, weights, this.span, contexts, SHARED_NEGATIVES, plan.negatives] as const;
    const tileRows = runtime.call("setTileShape", handle, ...shape);

    // Rounds and steps follow the graph, never the thread count.
    const nodes = effectiveNodes(visits);
    const concurrentTiles = Math.ceil(nodes / NODES_PER_CONCURRENT_TILE);
    this.roundTiles = Math.min(MAX_ROUND_TILES, concurrentTiles);
    this.meanChance = plan.types ? 0 : Math.min(1, MEAN_TILES / concurrentTiles);
    this.negativeWeight =
      plan.negatives * (pairs ? TILE_CENTERS : pairsOnWalk(windowWeights(plan), longest) / this.stretches);
    const lag = MEAN_TILES / this.meanChance + this.roundTiles;
    this.feedback = (this.negativeWeight * lag) / nodes;
    const stepTiles = Math.min(MAX_STEP_TILES, Math.max(32, nodeCount / 4));
    this.stepWalks = this.roundTiles * Math.ceil(stepTiles / this.stretches / this.roundTiles);

    this.tile = runtime.scratch(
      runtime.scoped(() => runtime.call("tileBytes", handle, runtime.alloc(Uint8Array, 256))),
    );
    this.trainOn = plan.reproducible ? this.inRounds(tileRows) : this.withoutLocks();
  }

  /** Trains on a block whose first walk has the number `firstWalk` in the run. `rateAt` takes such a number. */
  train(block: WalkBlock, firstWalk: number, sampler: NegativeSampler, rateAt: (walk: number) => number): void {
    const { runtime, handle, plan } = this;
    this.setBlock(block, firstWalk, sampler);
    const { slowness, rateScale } = profileOf(plan);
    const isSmallStep = !plan.types && (rateAt(0) / rateScale) * slowness * this.negativeWeight < SMALL_STEP;
    const [pool, meanChance] = isSmallStep ? [FEW_SHARED_NEGATIVES, 0] : [SHARED_NEGATIVES, this.meanChance];
    for (let first = 0; first < block.count; first += this.stepWalks) {
      const end = Math.min(block.count, first + this.stepWalks);
      const tiles = Math.ceil((block.ends[end - 1] - block.starts[first]) / this.span);
      const rate = rateAt(firstWalk + first);
      runtime.scoped(() => {
        const pairs = this.samplePairs(first, end, Math.ceil(tiles / TILES_PER_SAMPLE));
        runtime.call("addToTotals", handle, pairs, pairs.length / PAIR_FLOATS, this.totals);
      });
      const limit = meanChance === 0 ? 0 : FEEDBACK_BOUND / (rate * this.feedback);
      const meanDirection = Math.max(-limit, Math.min(limit, this.totals[2]));
      runtime.call("setStep", handle, rate, ENTRY_BOUND, ROW_BOUND, pool, meanDirection, meanChance);
      this.trainOn(block, first, end);
    }
  }

  /** Scores up to `draws` observed pairs of a block. */
  scorePairs(block: WalkBlock, sampler: NegativeSampler, draws: number): Float32Array {
    this.setBlock(block, 0, sampler);
    return this.runtime.scoped(() => this.samplePairs(0, block.count, draws).slice());
  }

  private setBlock({ nodes, starts, ends }: WalkBlock, firstWalk: number, sampler: NegativeSampler): void {
    const { runtime, handle } = this;
    runtime.call("setNegativeSampler", handle, sampler.offsets, sampler.aliases, sampler.nodes, sampler.types);
    runtime.call("setBlock", handle, nodes, starts, ends, firstWalk, this.plan.seed);
  }

  private samplePairs(first: number, end: number, draws: number): Float32Array {
    const pairs = this.runtime.alloc(Float32Array, PAIR_FLOATS * draws);
    return pairs.subarray(0, PAIR_FLOATS * this.runtime.call("samplePairs", this.handle, first, end, draws, pairs));
  }

  private withoutLocks(): Trainer["trainOn"] {
    const { runtime, handle, tile } = this;
    const record = runtime.scratch(runtime.call("recordBytes", handle));
    const grain = Math.ceil(this.stepWalks / (CHUNKS_PER_THREAD * runtime.threads));
    return (_, first, end) => runtime.parallel("trainWalks", end - first, grain, handle, first, tile, record);
  }

  private inRounds(tileRows: number): Trainer["trainOn"] {
    const { runtime, handle, tile, roundTiles, span } = this;
    const { threads } = runtime;
    // Any thread may come to compute a whole round, but pages that it never uses cost nothing.
    runtime.call(
      "setRecords",
      handle,
      runtime.alloc(Uint8Array, threads * roundTiles * runtime.call("recordBytes", handle)),
    );
    const states = runtime.alloc(Uint8Array, threads * runtime.call("threadStateBytes"));
    const shared = [runtime.alloc(Uint32Array, roundTiles), roundTiles, states] as const;
    // The hash table of a round's rows is at most two thirds full.
    const slots = 2 ** (32 - Math.clz32(1.5 * roundTiles * tileRows));
    const table = runtime.scratch(runtime.call("applyRoundBytes", handle, slots));
    let round = 0;
    return ({ starts, ends }, from, to) => {
      for (let first = from; first < to; first += roundTiles) {
        const tiles = Math.min(roundTiles, to - first);
        const grain =
          tiles < FEWEST_SHARED_TILES ? tiles : Math.min(2, Math.ceil(tiles / (CHUNKS_PER_THREAD * threads)));
        let longest = 0;
        for (let walk = first; walk < first + tiles; walk++) longest = Math.max(longest, ends[walk] - starts[walk]);
        for (let stretch = 0; stretch * span < longest; stretch++) {
          runtime.parallel("computeRound", tiles, grain, handle, first, stretch, ...shared, tile);
          runtime.parallel("applyRound", threads, 1, handle, ++round, threads, tiles, ...shared, table, slots);
        }
      }
    };
  }
}

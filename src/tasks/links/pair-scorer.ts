// Scores given pairs: one on the caller's thread, or millions in a worker.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Runtime } from "../../compute/runtime/runtime.ts";
import { range } from "../../core/arrays.ts";
import { findArc } from "../../core/graph/csr.ts";
import { sigmoid } from "../../learn/classification/logistic.ts";
import { mlpOutputs } from "../../learn/classification/mlp.ts";
import type { Pairs } from "../../learn/pair-features.ts";
import type { FittedLinks } from "./fitted.ts";
import { Neighbourhoods } from "./neighbourhoods.ts";
import { PairFeatures } from "./pair-features.ts";
import { Pairing } from "./sides.ts";

const PAIRS_AT_ONCE = 2 ** 16;

export class PairScorer {
  private readonly runtime: Runtime;
  private readonly features: PairFeatures;
  private readonly pairing: Pairing;

  constructor(
    private readonly fitted: FittedLinks,
    unit: Matrix,
  ) {
    this.runtime = unit.runtime;
    this.features = new PairFeatures(new Neighbourhoods(fitted.graph, unit));
    this.pairing = new Pairing(fitted.graph);
  }

  /** An edge scores 1, and a pair that no link may join scores 0. */
  score(given: Pairs, onProgress?: (fraction: number) => void): Float32Array {
    const { runtime, features, pairing } = this;
    const { graph, pairModel } = this.fitted;
    const first = given.sources.map((u, i) => (features.comesFirst(u, given.targets[i]) ? u : given.targets[i]));
    const second = given.targets.map((v, i) => (first[i] === v ? given.sources[i] : v));
    const scores = new Float32Array(first.length).map((_, i) => Number(findArc(graph, first[i], second[i]) >= 0));
    const open = range(scores.length).filter((i) => scores[i] === 0 && pairing.allows(first[i], second[i]));
    open.sort((a, b) => first[a] - first[b]);
    for (let start = 0; start < open.length; start += PAIRS_AT_ONCE) {
      const rows = open.subarray(start, start + PAIRS_AT_ONCE);
      const pairs = { sources: rows.map((row) => first[row]), targets: rows.map((row) => second[row]) };
      const logOdds = runtime.scoped(() => mlpOutputs(pairModel, features.of(pairs)));
      for (let i = 0; i < rows.length; i++) scores[rows[i]] = sigmoid(logOdds[i]);
      onProgress?.((start + rows.length) / open.length);
    }
    return scores;
  }
}

// A small ensemble of perceptrons for telling two classes apart. Each member is trained without one fold of the rows,
// so the same run gives a model, their mean, and a cross-validated score.

import type { Matrix } from "../../compute/linalg/matrix.ts";
import type { Random } from "../../core/random.ts";
import { sampleMoments } from "../moments.ts";

export const MEMBERS = 4;
/** Fixed by the kernel, which holds them in four registers. */
const UNITS = 16;
/** A few passes do for many rows, and a small set takes more, up to about `rows` shown in all. Chosen on Cora's top lists. */
const EPOCHS = { least: 6, most: 30, rows: 600_000 };
// On top lists for Cora and email-Eu-core, a fifth of the rate, or no decay, moves recall by under 0.01.
const RATE = 0.01;
const DECAY = 0.05;
/** With this many positive examples, what is learnt counts as much as the prior. */
const PRIOR_STRENGTH = 50;
/** Rows for each call of the kernel: a millisecond or so. */
const ROWS_AT_ONCE = 8192;

/** Where the parts of one perceptron begin among its floats. The input weights come first. */
export class MlpLayout {
  readonly hiddenBiases: number;
  readonly outputs: number;
  readonly linear: number;
  readonly bias: number;
  readonly size: number;

  constructor(readonly width: number) {
    this.hiddenBiases = width * UNITS;
    this.outputs = this.hiddenBiases + UNITS;
    this.linear = this.outputs + UNITS;
    this.bias = this.linear + width;
    this.size = this.bias + 4;
  }
}

export interface Linear {
  weights: ArrayLike<number>;
  bias: number;
}

export interface MlpExamples {
  /** Its columns are a multiple of 8. Training standardises it in place. */
  rows: Matrix;
  /** The weight of a positive example, or 0 for a negative one, which weighs 1. */
  targets: Float32Array;
  /** For each row, the member that must not see it. */
  folds: Uint8Array;
  /** The share of all negative examples that the rows hold. The outputs are corrected for it. */
  negativeShare: number;
}

/** An ensemble whose members all compute the same linear function. */
export function linearMlps({ weights, bias }: Linear): Float32Array {
  const layout = new MlpLayout(weights.length);
  const mlps = new Float32Array(MEMBERS * layout.size);
  for (let start = 0; start < mlps.length; start += layout.size) {
    mlps.set(weights, start + layout.linear);
    mlps[start + layout.bias] = bias;
  }
  return mlps;
}

/** Makes a perceptron of standardised inputs into one of raw inputs. */
function unstandardise(mlp: Float32Array, layout: MlpLayout, means: Float64Array, scales: Float64Array): void {
  const convert = (weight: number, bias: number, input: number): void => {
    mlp[weight] *= scales[input];
    mlp[bias] -= mlp[weight] * means[input];
  };
  for (let input = 0; input < layout.width; input++) {
    for (let unit = 0; unit < UNITS; unit++) convert(input * UNITS + unit, layout.hiddenBiases + unit, input);
    convert(layout.linear + input, layout.bias, input);
  }
}

function train(mlps: Float32Array, { rows, targets, folds }: MlpExamples, random: Random): void {
  const { runtime, data, stride } = rows;
  const states = runtime.alloc(Float32Array, 3 * mlps.length);
  const order = runtime.copy(random.permutation(rows.rows));
  const examples = [data, stride, runtime.copy(targets), runtime.copy(folds)] as const;
  const hidden = runtime.scratch(4 * UNITS);
  const calls = Math.ceil(order.length / ROWS_AT_ONCE);
  const epochs = Math.max(EPOCHS.least, Math.min(EPOCHS.most, Math.floor(EPOCHS.rows / order.length)));
  for (let call = 0; call < epochs * calls; call++) {
    const some = order.subarray((call % calls) * ROWS_AT_ONCE, ((call % calls) + 1) * ROWS_AT_ONCE);
    const rate = RATE * (1 - call / (epochs * calls));
    runtime.parallel("trainMlps", MEMBERS, 1, mlps, states, ...examples, some, some.length, rate, DECAY, hidden);
  }
}

/** The members' parameters, one after another. With few positive examples they stay near `prior`. */
export function fitMlps(examples: MlpExamples, prior: Linear, random: Random): Float32Array {
  const { rows, targets, negativeShare } = examples;
  const { runtime } = rows;
  const positives = targets.reduce((count, target) => count + Number(target > 0), 0);
  const fixed = linearMlps(prior);
  if (positives === 0 || positives === targets.length) return fixed;
  const layout = new MlpLayout(rows.stride);
  const { means, variances } = sampleMoments(rows);
  // The floor keeps a column that is nearly constant in the sample from being blown up.
  const scales = variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance + 0.01) : 0));
  rows.subtractRow(Float32Array.from(means)).scaleColumns(scales);
  return runtime.scoped(() => {
    const mlps = runtime.alloc(Float32Array, fixed.length);
    const members = Array.from({ length: MEMBERS }, (_, i) => memberOf(mlps, i));
    for (const mlp of members) {
      for (let at = 0; at < layout.linear; at++) mlp[at] = (random.uniform() - 0.5) * (at < layout.outputs ? 0.5 : 0.1);
      mlp[layout.bias] = Math.log(targets.reduce((sum, target) => sum + target) / (targets.length - positives));
    }
    train(mlps, examples, random);
    const trust = positives / (positives + PRIOR_STRENGTH);
    for (const mlp of members) {
      unstandardise(mlp, layout, means, scales);
      mlp[layout.bias] += Math.log(negativeShare);
      for (let at = layout.outputs; at < layout.size; at++) mlp[at] = trust * mlp[at] + (1 - trust) * fixed[at];
    }
    return mlps.slice();
  });
}

export function memberOf(mlps: Float32Array, member: number): Float32Array {
  const size = mlps.length / MEMBERS;
  return mlps.subarray(member * size, (member + 1) * size);
}

/** The mean log-odds that an ensemble, or one of its members, gives each row. */
export function mlpOutputs(mlps: Float32Array, { runtime, rows, data, stride }: Matrix): Float32Array {
  return runtime.scoped(() => {
    const out = runtime.alloc(Float32Array, rows);
    runtime.parallel(
      "mlpRows",
      rows,
      4096,
      runtime.copy(mlps),
      mlps.length / new MlpLayout(stride).size,
      data,
      stride,
      out,
    );
    return out.slice();
  });
}

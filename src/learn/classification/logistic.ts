// One-vs-rest logistic regression. Each class minimises Σ log(1 + exp(∓(x·w + b))) + λ|w|² ÷ 2, which is
// scikit-learn's objective with C = 1 ÷ λ.

import { type Evaluation, minimise, type Search } from "../../compute/linalg/lbfgs.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { forEachBlock, type RowSource } from "../../compute/linalg/row-source.ts";
import { real } from "../../core/options.ts";
import { type Moments, sampleMoments } from "../moments.ts";
import { binaryMembership, classSizes, type Membership } from "./classes.ts";
import { type LinearModel, type Losses, logisticLosses, scorerOf } from "./logistic-loss.ts";

export const regularizationOption = real(1e-9, 1e9, 1, "strength of the classifier's L2 penalty, 1 ÷ C");

/** Classes that share a pass over the rows. One that has converged gives its place to the next. */
const CLASSES_AT_ONCE = 64;
/** In log-likelihood: the weights end within a few hundredths of their standard error. */
const TOLERANCE = 1e-3;

/**
 * The L-BFGS optimisation of one class. It runs over centred features, scaled to unit curvature at the start: the minimum is the
 * same, but is reached in few steps whatever the offset and size of each feature. The last coordinate is the bias.
 */
class ClassFit {
  private readonly scales: Float64Array;
  private readonly search: Search;
  private point: Float64Array;

  constructor(
    readonly index: number,
    members: number,
    rows: number,
    private readonly moments: Moments,
    private readonly penalty: number,
  ) {
    const curvature = members * (1 - members / rows);
    const last = moments.means.length;
    this.scales = new Float64Array(last + 1).fill(1 / Math.sqrt(curvature));
    for (let j = 0; j < last; j++) this.scales[j] = 1 / Math.sqrt(curvature * moments.variances[j] + penalty);
    this.point = new Float64Array(last + 1);
    this.point[last] = Math.log(members / (rows - members)) / this.scales[last];
    this.search = minimise(this.point, TOLERANCE);
    this.search.next();
  }

  /** Writes the current weights and bias into a row of `model`. */
  write(model: LinearModel, row: number): void {
    const { point, scales } = this;
    const weights = model.weights.row(row);
    let bias = point[weights.length] * scales[weights.length];
    for (let j = 0; j < weights.length; j++) {
      weights[j] = point[j] * scales[j];
      bias -= weights[j] * this.moments.means[j];
    }
    model.biases[row] = bias;
  }

  /** Takes the losses at the current point, moves on, and says whether the search has ended. */
  advance(losses: Losses, row: number): boolean {
    const { done, value } = this.search.next(this.penalised(losses, row));
    this.point = value;
    return done === true;
  }

  private penalised({ values, byWeights, byBias }: Losses, row: number): Evaluation {
    const { point, scales, penalty } = this;
    const { means } = this.moments;
    const gradient = new Float64Array(point.length);
    let value = values[row];
    for (let j = 0; j < means.length; j++) {
      const weight = point[j] * scales[j];
      value += (penalty * weight * weight) / 2;
      gradient[j] = scales[j] * (byWeights[row][j] - means[j] * byBias[row] + penalty * weight);
    }
    gradient[means.length] = scales[means.length] * byBias[row];
    return { value, gradient };
  }
}

function emptyModel({ runtime, columns }: RowSource, classCount: number): LinearModel {
  return { weights: new Matrix(runtime, classCount, columns), biases: new Float32Array(classCount) };
}

/** Fits a classifier for each class. One that holds no row, or every row, gets an infinite bias. */
export function fitLogistic(features: RowSource, membership: Membership, regularization: number): LinearModel {
  const { runtime, rows } = features;
  const model = emptyModel(features, membership.classCount);
  const sizes = classSizes(membership);
  model.biases.set(Array.from(sizes, (size) => (size === 0 ? -Infinity : Infinity)));
  const waiting = [...sizes.keys()].filter((index) => sizes[index] > 0 && sizes[index] < rows);
  const moments = sampleMoments(features);
  runtime.scoped(() => {
    const loaded = {
      ...membership,
      offsets: runtime.copy(membership.offsets),
      classes: runtime.copy(membership.classes),
    };
    let fits: ClassFit[] = [];
    while (fits.length + waiting.length > 0) {
      for (const index of waiting.splice(0, CLASSES_AT_ONCE - fits.length)) {
        fits.push(new ClassFit(index, sizes[index], rows, moments, regularization));
      }
      const losses = runtime.scoped(() => {
        const trial = emptyModel(features, fits.length);
        for (const [row, fit] of fits.entries()) fit.write(trial, row);
        const active = fits.map(({ index }) => index);
        return logisticLosses(features, loaded, active, trial);
      });
      fits = fits.filter((fit, row) => {
        const ended = fit.advance(losses, row);
        if (ended) fit.write(model, fit.index);
        return !ended;
      });
    }
  });
  return model;
}

/** Calls `visit` with the log-odds of every class, for each row in turn. The array is valid only during the call. */
export function forEachPrediction(
  { weights, biases }: LinearModel,
  features: RowSource,
  visit: (logOdds: Float32Array, row: number) => void,
): void {
  features.runtime.scoped(() => {
    const score = scorerOf(weights);
    const logOdds = new Float32Array(biases.length);
    forEachBlock(features, biases.length, (block, start) => {
      const { data, stride } = score(block);
      for (let row = 0; row < block.rows; row++) {
        for (let c = 0; c < logOdds.length; c++) logOdds[c] = data[row * stride + c] + biases[c];
        visit(logOdds, start + row);
      }
    });
  });
}

/** Fits one classifier to tell the rows where `truth` is 1 from the rest. */
export function fitBinary(features: RowSource, truth: Uint8Array, regularization: number): LinearModel {
  return fitLogistic(features, binaryMembership(truth), regularization);
}

/** The log-odds of each row under a model from `fitBinary`. */
export function binaryLogOdds(model: LinearModel, features: RowSource): Float32Array {
  const scores = new Float32Array(features.rows);
  forEachPrediction(model, features, (logOdds, row) => {
    scores[row] = logOdds[0];
  });
  return scores;
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Roughly how many multiply-adds a fit takes, on features that hold `numbers` in all. */
export function logisticWork(numbers: number, classCount: number): number {
  return 50 * numbers * Math.max(classCount, 4);
}

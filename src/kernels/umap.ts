// UMAP (McInnes, Healy and Melville 2018), with the similarity 1 ÷ (1 + A d²) between points of the picture.
import { f32At, rowAt, setF32, u32At } from "./lib/memory";
import { below, mix, STEP, stream } from "./lib/random";
import { sumLanes } from "./lib/vector";

/** With the exponent b = 1, which needs no power function, this is UMAP's curve for a min_dist of about 0.23. */
const A: f32 = 1.2;
const MAX_GRADIENT: f32 = 4;
const BISECTIONS = 16;

/** Weights exp((score − best score) × sharpness), with the sharpness at which a row's weights sum to log₂(k + 1). */
export function fuzzyWeights(start: u32, end: u32, _thread: u32, scores: usize, k: u32, weights: usize): void {
  const wanted = Mathf.log2(<f32>(k + 1));
  for (let row = start; row < end; row++) {
    const own = rowAt(scores, row, k);
    // The sharpness is sought by its logarithm.
    let exponent: f32 = 6;
    let step: f32 = 4;
    for (let round = 0; round < BISECTIONS; round++, step /= 2) {
      const sharpness = Mathf.exp(exponent);
      let sum: f32 = 0;
      for (let i: u32 = 0; i < k; i++) {
        const weight = Mathf.exp(max<f32>(-20, (f32At(own, i) - f32At(own, 0)) * sharpness));
        setF32(rowAt(weights, row, k), i, weight);
        sum += weight;
      }
      if (abs<f32>(sum - wanted) < 0.01) break;
      exponent += sum > wanted ? step : -step;
    }
  }
}

/** The fuzzy union a + b − ab of each entry's weight with that of the opposite entry. */
export function fuzzyUnion(start: u32, end: u32, _thread: u32, lists: usize, weights: usize, k: u32, out: usize): void {
  for (let row = start; row < end; row++) {
    for (let entry = row * k; entry < (row + 1) * k; entry++) {
      const first = u32At(lists, entry) * k;
      let back: f32 = 0;
      for (let at = first; at < first + k; at++) if (u32At(lists, at) === row) back = f32At(weights, at);
      setF32(out, entry, back + f32At(weights, entry) * (1 - back));
    }
  }
}

/** Copies random points into `pool`, all x and then all y, so that four of them take two loads from the cache. */
export function drawRepellers(points: usize, count: u32, pool: usize, size: u32, epoch: u32, seed: u32): void {
  let state = stream(seed, ~(<u64>epoch));
  for (let i: u32 = 0; i < size; i++) {
    state += STEP;
    const point = rowAt(points, below(mix(state), count), 2);
    setF32(pool, i, load<f32>(point));
    setF32(pool, size + i, load<f32>(point, 4));
  }
}

function clipped(gradient: v128): v128 {
  return f32x4.pmin(f32x4.pmax(gradient, f32x4.splat(-MAX_GRADIENT)), f32x4.splat(MAX_GRADIENT));
}

/**
 * One epoch. Each point moves against the others' places of the epoch before, so threads cannot affect the result.
 * An edge of weight w pulls in a share w of the epochs, and each pull comes with a push from four random points.
 */
export function movePoints(
  start: u32,
  end: u32,
  _thread: u32,
  offsets: usize,
  targets: usize,
  weights: usize,
  points: usize,
  moved: usize,
  pool: usize,
  poolSize: u32,
  rate: f32,
  repulsion: f32,
  epoch: u32,
  seed: u32,
): void {
  for (let row = start; row < end; row++) {
    let x = f32At(points, 2 * row);
    let y = f32At(points, 2 * row + 1);
    let state = stream(seed, ((<u64>epoch) << 32) | row);
    for (let arc = u32At(offsets, row), last = u32At(offsets, row + 1); arc < last; arc++) {
      const weight = f32At(weights, arc);
      if (floor<f32>(<f32>(epoch + 1) * weight) <= <f32>epoch * weight) continue;
      const other = rowAt(points, u32At(targets, arc), 2);
      const towardX = load<f32>(other) - x;
      const towardY = load<f32>(other, 4) - y;
      const pull: f32 = (2 * A) / (1 + A * (towardX * towardX + towardY * towardY));

      state += STEP;
      const repellers = rowAt(pool, below(mix(state), poolSize - 3), 1);
      const awayX = f32x4.sub(f32x4.splat(x), v128.load(repellers));
      const awayY = f32x4.sub(f32x4.splat(y), v128.load(repellers + (poolSize << 2)));
      const squares = f32x4.add(f32x4.mul(awayX, awayX), f32x4.mul(awayY, awayY));
      const far = f32x4.add(f32x4.splat(1), f32x4.mul(f32x4.splat(A), squares));
      const push = f32x4.div(f32x4.splat(2), f32x4.mul(f32x4.add(f32x4.splat(0.001), squares), far));

      x += rate * (pull * towardX + repulsion * sumLanes(clipped(f32x4.mul(push, awayX))));
      y += rate * (pull * towardY + repulsion * sumLanes(clipped(f32x4.mul(push, awayY))));
    }
    setF32(moved, 2 * row, x);
    setF32(moved, 2 * row + 1, y);
  }
}

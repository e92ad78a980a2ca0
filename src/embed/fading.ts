// Fades old edges: an edge's weight halves for each half-life by which it is older than the latest edge.
import * as v from "valibot";
import { DAY, HOUR, MINUTE, SECOND } from "../core/dates.ts";
import type { Embedding } from "../core/embedding.ts";
import { NodevecError } from "../core/errors.ts";
import type { Csr } from "../core/graph/csr.ts";
import type { Graph } from "../core/graph/graph.ts";
import { timeSpan } from "../core/graph/info.ts";
import { named } from "../core/option-names.ts";
import { type Option, resolveOptions } from "../core/options.ts";
import { type MethodConfig, methodOf, unsuitable } from "./methods/config.ts";

export type HalfLife = string | number | false;

const UNITS: [name: RegExp, milliseconds: number][] = [
  [/^(s|sec|seconds?)$/, SECOND],
  [/^(min|minutes?)$/, MINUTE],
  [/^(h|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, (365.25 / 12) * DAY],
  [/^(y|years?)$/, 365.25 * DAY],
];

/** NaN if it is no length of time. */
function parseHalfLife(given: string | number): { length: number; hasUnit: boolean } {
  if (!Number.isNaN(Number(given))) return { length: Number(given), hasUnit: false };
  const [, amount, unit] = /^([\d.]+) ?([a-z]+)$/.exec(String(given)) ?? [];
  return { length: Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? NaN), hasUnit: true };
}

const isPositive = v.check((given: string | number) => parseHalfLife(given).length > 0);
const halfLifeOption: Option<HalfLife | undefined> = {
  kind: "text",
  about: "fade old edges: their weight halves in this time, such as 30d (s, min, h, d, w, mo, y), or in so many steps",
  expects: "a time such as 30d, in s, min, h, d, w, mo or y, or a number above 0",
  fallback: undefined,
  accepts: (value) => value === false || v.is(v.pipe(v.union([v.string(), v.number()]), isPositive), value),
};
export const fadingOptions = { halfLife: halfLifeOption };

/** The half-life that was asked for, or else that of the model which is refreshed or extended. */
export function halfLifeOf(given: unknown, init?: Embedding): HalfLife | undefined {
  return resolveOptions(fadingOptions, { halfLife: given ?? init?.model?.options.halfLife }, "embed").halfLife;
}

/** As `halfLifeIn`, for a method that must take weights. */
export function fadingOf(graph: Graph, given: string | number, { method }: MethodConfig): number {
  if (!methodOf(method).takes.weights) throw unsuitable(method, "A half-life", ({ takes }) => takes.weights);
  return halfLifeIn(graph, given);
}

/** The half-life in the unit of the graph's times. Beside dates, a number is milliseconds, and text needs a unit. */
export function halfLifeIn(graph: Graph, given: string | number): number {
  if (!graph.times) {
    const reason = `A half-life needs edge times, and the graph has none. If a column holds them, name it with ${named("time")}.`;
    throw new NodevecError(reason, {
      cures: [{ options: { halfLife: false }, effect: "count old and new edges alike" }],
    });
  }
  const { length, hasUnit } = parseHalfLife(given);
  const { areSteps } = graph.timing;
  if (areSteps && hasUnit) {
    const { firstTime, lastTime } = timeSpan(graph.csr, graph.timing);
    const found = `The graph's times are not dates, but plain numbers from ${firstTime} to ${lastTime}`;
    throw new NodevecError(`${found}. Give ${named("halfLife")} as a plain number of the same unit.`);
  }
  if (!areSteps && !hasUnit && typeof given === "string") {
    throw new NodevecError("The graph's times are dates, so the half-life needs a unit.", {
      cures: [{ options: { halfLife: `${given}d` }, effect: "count in days" }],
    });
  }
  return length;
}

/** By default a node's latest edge keeps at least this share of its weight, which stays well within float32 when squared. */
const LEAST_SHARE = 2 ** -20;
/** In half-lives after that. Such an edge is never walked, but it still is an edge. */
const MAX_AGE = 30;

/**
 * A node that has long been idle would lose all its edges, and its vector with them. So it stops ageing once its latest
 * edge has faded to `leastShare`, and its edges keep their ratios. An edge goes by the end that has been idle longer.
 */
export function fade(graph: Csr, halfLife: number, leastShare: number = LEAST_SHARE): Csr {
  const { nodeCount, offsets, targets, weights, times, ...rest } = graph;
  if (!times) throw new Error("The graph has lost its times.");
  const lastSeen = new Float64Array(nodeCount).fill(-Infinity);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      lastSeen[node] = Math.max(lastSeen[node], times[arc]);
      lastSeen[targets[arc]] = Math.max(lastSeen[targets[arc]], times[arc]);
    }
  }
  const latest = lastSeen.reduce((a, b) => Math.max(a, b));
  const maxIdle = -Math.log2(leastShare) * halfLife;
  // Weights count from their largest, so that the product of two small numbers cannot reach 0.
  const scale = Math.min(weights?.reduce((a, b) => Math.max(a, b), 0) ?? 1, 1);
  const faded = new Float32Array(targets.length);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      const now = Math.min(latest, Math.min(lastSeen[node], lastSeen[targets[arc]]) + maxIdle);
      const age = Math.min(now - times[arc], maxIdle + MAX_AGE * halfLife);
      faded[arc] = ((weights?.[arc] ?? 1) / scale) * 2 ** (-age / halfLife);
    }
  }
  return { ...rest, nodeCount, offsets, targets, weights: faded };
}

// What a checkpoint records of its run, and whether that is the run in hand.

import { createHash, type Hash } from "node:crypto";
import manifest from "../../package.json" with { type: "json" };
import { kernelBytes } from "../compute/runtime/platform.ts";
import type { RunOptions } from "../compute/worker/run.ts";
import { piecesOf } from "../core/arrays.ts";
import { NodevecError } from "../core/errors.ts";
import { IdTable } from "../core/graph/ids.ts";
import { named, type OptionValue } from "../core/option-names.ts";
import { freshSeed } from "../core/random.ts";
import type { Subject } from "../embed/embed.ts";
import { type MethodConfig, type MethodOptions, methodOf, methodsThat } from "../embed/methods/config.ts";
import { startAgain } from "./checkpoint-file.ts";

/** The code that made a checkpoint. Another build may have other defaults, and may compute other bytes. */
export interface Build {
  kernels: string;
  /** Version 0.1.0 did not record it. */
  version?: string;
}

/** All that decides the bytes of a run. */
export interface Run extends Build {
  data: string;
  options: Record<string, OptionValue | undefined>;
  /** The seed in use, whether given or drawn. */
  seed: number;
  /** The engine's major version. Another rounds a few functions differently, but can go on. */
  node: number;
}

function hashOfIds(ids: IdTable): number {
  let hash = 0;
  for (let node = 0; node < ids.size; node++) {
    const bytes = ids.bytesAt(node);
    for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    hash ^= hash >>> 15;
  }
  return hash;
}

function absorb(hash: Hash, value: unknown): Hash {
  if (ArrayBuffer.isView(value)) for (const piece of piecesOf(value)) hash.update(piece);
  else if (value instanceof IdTable) absorb(hash, hashOfIds(value));
  else if (typeof value !== "object" || value === null) hash.update(`${value},`);
  else
    for (const name of Object.keys(value).sort()) absorb(hash.update(name), (value as Record<string, unknown>)[name]);
  return hash;
}

function digestOf(value: unknown): string {
  return absorb(createHash("sha256"), value).digest("hex").slice(0, 32);
}

/** The fields of the input that identify it. They are listed, so that a field added later changes no saved digest. */
function identityOf(data: Subject["data"]): object {
  const { ids } = data;
  if ("corpus" in data) {
    const { count, longest, places, visits, digest } = data.corpus;
    return { ids, corpus: { count, longest, places, visits, digest } };
  }
  const { nodeCount, directed, offsets, targets, weights, types } = data.graph;
  return {
    ids,
    graph: { nodeCount, directed, offsets, targets, weights, types: types && { names: types.names, of: types.of } },
  };
}

export async function thisBuild(): Promise<Build> {
  return { kernels: digestOf(await kernelBytes()), version: manifest.version };
}

export function isSameBuild(a: Build, b: Build): boolean {
  return a.kernels === b.kernels && a.version === b.version;
}

export function describeRun(build: Build, { data, config, prior }: Subject, { kernelMemory }: RunOptions): Run {
  const { method, settings, family, halfLife } = config;
  const init = prior && digestOf({ vectors: prior.vectors, raw: prior.raw });
  return {
    ...build,
    data: digestOf(halfLife && "graph" in data ? [identityOf(data), data.graph.times] : identityOf(data)),
    options: { method, ...settings, family: family && digestOf(family), halfLife, init, kernelMemory },
    seed: (settings.seed as number | undefined) ?? freshSeed(),
    node: Number.parseInt(process.versions.node, 10),
  };
}

/**
 * `config` with the recorded method and settings wherever `given` names none, since a default may have changed. If the
 * given options do not suit the recorded method it is returned as it is, for `checkSameRun` to refuse.
 */
export function withRecordedSettings(
  { options: saved }: Run,
  config: MethodConfig,
  given: MethodOptions,
): MethodConfig {
  const [method] = methodsThat((_, name) => name === saved.method);
  if (!method || (given.method ?? method) !== method) return config;
  const { options } = methodOf(method);
  const chosen = Object.entries(given).flatMap(([name, value]) =>
    value !== undefined && name in config.settings ? [name] : [],
  );
  if (chosen.some((name) => !(name in options))) return config;
  const settings = Object.entries(options).map(([name, { fallback }]) => [
    name,
    chosen.includes(name) ? config.settings[name] : (saved[name] ?? fallback),
  ]);
  return { ...config, method, settings: Object.fromEntries(settings) };
}

/** Refuses a checkpoint of other input or other options. */
export function checkSameRun(path: string, saved: Run, run: Run): void {
  const refusal = (cause: string): NodevecError => new NodevecError(`The checkpoint ${path} ${cause}. ${startAgain()}`);
  if (saved.data !== run.data) throw refusal("was made from another graph or other walks");
  const isUpgrade = !isSameBuild(saved, run);
  const differs = (name: string): boolean => {
    const [before, now] = [saved.options[name], run.options[name]];
    if (before === now) return false;
    if (!isUpgrade) return true;
    // The digest of an earlier model covers the places given to new nodes, which another build may compute differently.
    if (name === "init") return before === undefined || now === undefined;
    // An option may have been removed since, or added with a default.
    const option = methodOf(run.options.method as string).options[name];
    return name in run.options && !(before === undefined && option && now === option.fallback);
  };
  const other = Object.keys({ ...saved.options, ...run.options }).find(differs);
  if (!other) return;
  const shown = ({ options }: Run): string => String(options[other] ?? "unset");
  throw refusal(`was made with other options: ${named(other)} was ${shown(saved)}, and is now ${shown(run)}`);
}

// The `embed` command that repeats a run of a comparison.

import { Command, type OptionValues } from "commander";
import { flagWords, type OptionValue, shellWord } from "../core/option-names.ts";
import type { Comparison } from "../tasks/compare/summary.ts";
import { addFeatureFlags } from "./feature-flags.ts";
import { addGraphFlags } from "./graph-flags.ts";

/** This format holds any ids, and keeps the model. */
const OUTPUT = "embedding.safetensors";

/** The flags that were given for reading the graph and its features. */
function inputWords(flags: OptionValues): string[] {
  const { options } = addFeatureFlags(addGraphFlags(new Command()));
  const names = new Set(options.map((option) => option.attributeName()));
  return [...names].flatMap((name) => (flags[name] === undefined ? [] : flagWords(name, flags[name])));
}

export function embedCommandLine(path: string, flags: OptionValues, { best, labelColumns = [] }: Comparison): string {
  const { method, options } = best;
  const ignored = [...(flags.ignoreColumns ?? []), ...labelColumns];
  const inputs = inputWords({ ...flags, ignoreColumns: ignored.length > 0 ? ignored : undefined });
  const graph = /^-./.test(path) ? `./${path}` : path;
  // A method's switches are off by default, and have no flag that says so.
  const own = Object.entries<unknown>({ method, ...options }).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : flagWords(name, value as OptionValue),
  );
  return ["nodevec", "embed", graph, ...inputs, ...own, "-o", OUTPUT].map(shellWord).join(" ");
}

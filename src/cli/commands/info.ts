import type { Command, OptionValues } from "commander";
import { kernelMemoryOptions } from "../../compute/worker/memory-limits.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { byteSize, counted, printable } from "../../core/words.ts";
import { type Estimate, estimate } from "../../embed/estimate.ts";
import { resolveConfig } from "../../embed/methods/config.ts";
import { addFlags } from "../flags.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";
import { describe } from "../help.ts";
import { addMethodFlags, pickMethodFlags } from "../method-flags.ts";

function typeCounts({ csr: { types } }: Graph): Record<string, number> | undefined {
  if (!types) return undefined;
  const counts = types.names.map(() => 0);
  for (const type of types.of) counts[type]++;
  return Object.fromEntries(types.names.map((name, type) => [name, counts[type]]));
}

function shown(value: number | string | boolean | Record<string, number>): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, count]) => `${count} ${printable(name)}`)
    .join(", ");
}

function duration(seconds: number): string {
  const [amount, unit] =
    seconds < 120 ? [seconds, "s"] : seconds < 7200 ? [seconds / 60, "min"] : [seconds / 3600, "h"];
  return `${Number(amount.toPrecision(2))} ${unit}`;
}

function estimateLines({ method, dimensions, memoryBytes, seconds, threads, paged, refusal }: Estimate): string[] {
  return [
    `\nEstimate for embedding by ${method} at ${counted(dimensions, "dimension")}:`,
    `${"memory".padEnd(14)}about ${byteSize(memoryBytes)}${paged ? ", paged" : ""}`,
    `${"time".padEnd(14)}about ${duration(seconds)} on ${counted(threads, "thread")}`,
    ...(refusal ? [refusal] : []),
  ];
}

async function run(path: string, flags: OptionValues): Promise<void> {
  const { workers, ...chosen } = pickMethodFlags(flags);
  // A mistyped option should not wait for a large file to be read.
  resolveConfig(chosen);
  const graph = await loadGraph(path, flags);
  const types = typeCounts(graph);
  const facts = { ...graph.info(), ...(types && { types }) };
  const lines = Object.entries(facts).map(([name, value]) => {
    const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return words.padEnd(14) + shown(value);
  });
  const cost = await estimate(graph, { ...chosen, workers, kernelMemory: flags.kernelMemory });
  const text = flags.json
    ? JSON.stringify({ ...facts, estimate: cost })
    : [...lines, ...estimateLines(cost)].join("\n");
  process.stdout.write(`${text}\n`);
}

export default function info(command: Command): void {
  describe(command, {
    job: "graph",
    about: "count a graph's nodes, edges and components, and estimate the memory and time to embed it",
    example: "edges.txt",
  })
    .argument("<graph>", 'a graph file, or "-" for stdin')
    .option("--json", "print one JSON object");
  addFlags(addMethodFlags(addGraphFlags(command)), kernelMemoryOptions, "Method:").action(run);
}

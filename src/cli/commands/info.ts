import type { Command, OptionValues } from "commander";
import type { Graph } from "../../graph/graph.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";

function typeCounts({ csr: { types } }: Graph): Record<string, number> | undefined {
  if (!types) return undefined;
  const counts = types.names.map(() => 0);
  for (const type of types.of) counts[type]++;
  return Object.fromEntries(types.names.map((name, type) => [name, counts[type]]));
}

function shown(value: number | boolean | Record<string, number>): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(value);
  return Object.entries(value)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");
}

async function run(path: string, flags: OptionValues): Promise<void> {
  const graph = await loadGraph(path, flags);
  const types = typeCounts(graph);
  const facts = { ...graph.info(), ...(types && { types }) };
  const lines = Object.entries(facts).map(([name, value]) => {
    const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return words.padEnd(14) + shown(value);
  });
  process.stdout.write(`${flags.json ? JSON.stringify(facts) : lines.join("\n")}\n`);
}

export default function info(command: Command): void {
  command
    .description("count a graph's nodes, edges and components")
    .argument("<graph>", 'a graph file, or "-" for stdin')
    .option("--json", "print one JSON object");
  addGraphFlags(command).action(run);
}

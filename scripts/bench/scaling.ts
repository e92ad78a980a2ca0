// Every command and method on generated graphs of one size and of ten times that: processor time and peak memory.
// Usage: tsx scripts/bench/scaling.ts [NODES] [SHAPE...] [COMMAND or METHOD...]
import { methods } from "../../src/embed/methods/registry.ts";
import { type Files, filesOf, out, type Row, shapes } from "../lib/generated.ts";
import { CLI, run } from "../lib/run.ts";

type Cost = Record<"seconds" | "megabytes", number>;

const FACTOR = 10;
/** Room for n log n and for the cache. */
const MOST_GROWTH = 2.5 * FACTOR;
/** Costs below these are mostly start-up, and show no trend. */
const NOISE: Cost = { seconds: 0.1, megabytes: 20 };
const REPORT_USAGE = `data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))`;
const ONE_THREAD = ["--workers", 1];
const BRIEF = ["--dimensions", 16, "--seed", 1, ...ONE_THREAD];

const table = [...out("tsv"), ...ONE_THREAD];

function embedding([name, { options, takes }]: [string, (typeof methods)[keyof typeof methods]]): [string, Command] {
  const flags = [...("numWalks" in options ? ["--num-walks", 1] : []), ...(name === "line" ? ["--samples", 40] : [])];
  const types = (files: Files): Row => (takes.needsTypes ? ["--types", files.types] : []);
  return [name, (f) => ["embed", f.graph, "--method", name, ...flags, ...types(f), ...out("emb"), ...BRIEF]];
}

type Command = (files: Files) => Row;
const commands: Record<string, Command> = {
  ...Object.fromEntries(Object.entries(methods).map(embedding)),
  info: (f) => ["info", f.graph],
  walk: (f) => ["walk", f.graph, "--num-walks", 1, ...out("txt"), ...ONE_THREAD],
  links: (f) => ["links", f.graph, ...out("tsv"), ...BRIEF],
  "links-pairs": (f) => ["links", f.graph, "--pairs", f.pairs, ...out("tsv"), ...BRIEF],
  communities: (f) => ["communities", f.graph, ...table],
  "embed-graphs": (f) => ["embed-graphs", f.graph, "--subgraphs", f.parts, ...out("emb"), ...BRIEF],
  extend: (f) => ["extend", f.old, f.graph, ...out("emb")],
  compare: (f) => ["compare", f.graph, "--labels", f.labels, "--methods", "auto,hope", "--repeats", 1, ...BRIEF],
  explore: (f) => ["explore", f.vectors, "--graph", f.graph, "--labels", f.labels, ...out("html"), ...ONE_THREAD],
  "evaluate-links": (f) => ["evaluate", "links", f.graph, "--repeats", 1, ...BRIEF],
  "evaluate-clusters": (f) => ["evaluate", "clusters", f.clusters, "--graph", f.graph, "--labels", f.labels],
  convert: (f) => ["convert", f.vectors, ...out("parquet")],
  similar: (f) => ["similar", f.vectors, 0, ...table],
  "similar-all": (f) => ["similar", f.vectors, "--all", ...table],
  classify: (f) => ["classify", f.vectors, "--labels", f.labels, ...table],
  cluster: (f) => ["cluster", f.vectors, ...table],
  anomalies: (f) => ["anomalies", f.vectors, ...table],
  "edge-features": (f) => ["edge-features", f.vectors, f.pairs, ...table],
  "evaluate-nodes": (f) => ["evaluate", "nodes", f.vectors, "--labels", f.labels, "--repeats", 2, ...ONE_THREAD],
  "evaluate-graphs": (f) => ["evaluate", "graphs", f.vectors, "--labels", f.labels, "--repeats", 1, ...ONE_THREAD],
};
/** An exact search compares all pairs. Above 20,000 rows, that of anomalies takes n√n. */
const QUADRATIC = ["similar-all", "anomalies"];

function costOf(args: Row): Cost {
  const { stderr } = run(process.execPath, ["--import", REPORT_USAGE, CLI, ...args]);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.slice(stderr.lastIndexOf("{")));
  return { seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: usage.maxRSS / 1024 };
}

function report(name: string, shape: string, [small, large]: Cost[], idle: Cost): void {
  const growth = (kind: keyof Cost): number =>
    (large[kind] - idle[kind]) / Math.max(small[kind] - idle[kind], NOISE[kind]);
  const most = MOST_GROWTH * (QUADRATIC.includes(name) ? FACTOR : 1);
  const isSteep = growth("seconds") > most || growth("megabytes") > MOST_GROWTH;
  const time = `${small.seconds.toFixed(2)} → ${large.seconds.toFixed(2)} s (${growth("seconds").toFixed(1)}×)`;
  const memory = `${small.megabytes.toFixed(0)} → ${large.megabytes.toFixed(0)} MB`;
  console.log(`${isSteep ? "MISS" : "ok  "} ${name.padEnd(18)} ${shape.padEnd(17)} ${time.padEnd(28)} ${memory}`);
  if (isSteep) process.exitCode = 1;
}

/** Those of `all` that the command line names, or all if it names none of them. */
function chosen(all: object): string[] {
  const named = Object.keys(all).filter((name) => words.includes(name));
  return named.length > 0 ? named : Object.keys(all);
}

const words = process.argv.slice(2);
const size = /^\d+$/.test(words[0]) ? 100 * Math.ceil(Number(words.shift()) / 100) : 3000;
const unknown = words.find((word) => !(word in shapes || word in commands));
if (unknown) throw new Error(`${unknown} is none of ${Object.keys({ ...shapes, ...commands }).join(", ")}.`);

const idle = costOf(["--version"]);
console.log(`${size} → ${FACTOR * size} nodes, on one thread. Growth leaves out the time to start.`);
for (const [index, shape] of chosen(shapes).entries()) {
  const inputs = [size, FACTOR * size].map((nodes) => filesOf(shape, nodes));
  for (const name of chosen(commands)) {
    const readsGraph = commands[name](inputs[0]).includes(inputs[0].graph);
    if (!readsGraph && index > 0) continue;
    const direction = readsGraph && shape.endsWith("directed") ? ["--directed"] : [];
    const costs = inputs.map((files) => costOf([...commands[name](files), ...direction]));
    report(name, readsGraph ? shape : "", costs, idle);
  }
}

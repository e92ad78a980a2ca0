// npm run bench -- DATA_FOLDER [gensim[:GRAPH] | schedules | memory]...
// The whole `nodevec embed` process against gensim's training alone, in turn, with the quality of both.
// $PYTHON needs gensim. $OTHER_NODE names a second Node to time beside this one.
import { join } from "node:path";
import { evaluateNodes, readEmbedding, readGraph, readLabels } from "../../src/node.ts";
import { dataFolder, edgesOf, labelsOf } from "../lib/data.ts";
import { expectFigure, median } from "../lib/figures.ts";
import { CLI, nodevec, nodevecWithMemory, python, run, scratchFolder } from "../lib/run.ts";

const data = dataFolder();
const scratch = scratchFolder();
const [ours, theirs, corpus] = ["ours.emb", "gensim.emb", "walks.txt"].map((name) => join(scratch, name));
const THREADS = 2;
const WORKLOADS = {
  cora: { walks: 80, length: 10, repeats: 5 },
  blogcatalog: { walks: 10, length: 80, repeats: 3 },
};
type Workload = keyof typeof WORKLOADS;
type Arguments = (string | number)[];

function walksOf(graph: Workload): Arguments {
  return ["--num-walks", WORKLOADS[graph].walks, "--walk-length", WORKLOADS[graph].length];
}

function embedding(edges: string, ...options: Arguments): Arguments {
  return ["embed", edges, "-o", ours, "--workers", THREADS, ...options];
}

/** The median seconds of each command. They take turns, so that the machine's moods fall on all alike. */
function timeInTurn(repeats: number, ...commands: Arguments[]): number[] {
  const rounds = Array.from({ length: repeats }, () => commands.map((command) => nodevec(...command).seconds));
  return commands.map((_, index) => median(rounds.map((round) => round[index])));
}

function gensimSeconds(edges: string, walks: Arguments): number {
  nodevec("walk", edges, "-o", corpus, ...walks);
  return Number(python(import.meta.url, "gensim_train.py", corpus, theirs, THREADS, 1).stdout);
}

async function microF1(vectors: string, graph: string): Promise<string> {
  const labels = await readLabels(labelsOf(data, graph));
  const { scores } = await evaluateNodes(await readEmbedding(vectors), labels, { ratios: [0.1, 0.5] });
  return `Micro-F1 at 10 / 50% ${scores.map((score) => score.microF1.mean.toFixed(3)).join(" / ")}`;
}

/** What one pair at a time would do: a score and two updates, for each observed pair and its 5 negatives. */
function nominalFlops(nodes: number, graph: Workload): number {
  const { walks, length } = WORKLOADS[graph];
  let pairs = 0;
  for (let distance = 1; distance <= Math.min(10, length); distance++)
    pairs += 2 * (length - distance) * (1.1 - distance / 10);
  return nodes * walks * pairs * 6 * 3 * 2 * 128;
}

/** Times both tools on `edges`, and leaves their vectors in `ours` and `theirs`. */
function race(graph: Workload, edges: string, nodes: number): void {
  const command = embedding(edges, "--method", "deepwalk", ...walksOf(graph));
  const peer = gensimSeconds(edges, walksOf(graph));
  const other = process.env.OTHER_NODE;
  if (other) {
    const seconds = median(
      Array.from({ length: WORKLOADS[graph].repeats }, () => run(other, [CLI, ...command]).seconds),
    );
    console.log(
      `${graph}: on Node ${run(other, ["-v"]).stdout.trim()} ${seconds.toFixed(2)} s, ${(peer / seconds).toFixed(1)}× gensim`,
    );
  }
  const [seconds] = timeInTurn(WORKLOADS[graph].repeats, command);
  const rate = nominalFlops(nodes, graph) / seconds / THREADS / 1e9;
  console.log(
    `${graph}: gensim ${peer.toFixed(1)} s, nodevec ${seconds.toFixed(2)} s, ${rate.toFixed(0)} nominal GFLOP/s a core`,
  );
  expectFigure(`${graph}, times gensim's speed`, peer / seconds, "≥", 10);
}

async function againstGensim(name: Workload): Promise<void> {
  race(name, edgesOf(data, name), (await readGraph(edgesOf(data, name))).nodeCount);
  console.log(`${name}: nodevec ${await microF1(ours, name)}; gensim ${await microF1(theirs, name)}`);
}

function schedules(): void {
  const variants = [
    [],
    ["--p", 0.25, "--q", 0.25],
    ["--p", 4, "--q", 0.25],
    ["--seed", 1],
    ["--workers", 1],
    ["--workers", 8],
  ];
  const commands = variants.map((options) =>
    embedding(edgesOf(data, "blogcatalog"), "--method", "node2vec", ...options),
  );
  const [plain, local, far, seeded, one, eight] = timeInTurn(3, ...commands);
  expectFigure("p = q = 0.25 against p = q = 1", local / plain, "≤", 1.3);
  expectFigure("p = 4, q = 0.25 against p = q = 1", far / plain, "≤", 1.3);
  expectFigure("seeded against unseeded", seeded / plain, "≤", 1.4);
  expectFigure("speed of 2 threads against 1", one / plain, "≥", 1.7);
  expectFigure("8 threads against 2", eight / plain, "≤", 1.3);
}

async function memory(): Promise<void> {
  const edges = edgesOf(data, "com-dblp");
  const { nodeCount, csr } = await readGraph(edges);
  for (const smooth of [0, 2]) {
    const { peakBytes } = nodevecWithMemory(
      ...embedding(edges, "--method", "deepwalk", "--num-walks", 1, "--walk-length", 10, "--smooth", smooth),
    );
    const allowed =
      1.2 * ((smooth ? 4 : 3) * nodeCount * 512 + csr.offsets.byteLength + csr.targets.byteLength) + 120e6;
    expectFigure(`com-dblp, --smooth ${smooth}, peak MB`, peakBytes / 1e6, "≤", allowed / 1e6);
  }
  const ratios = Array.from(
    { length: 15 },
    () => nodevec(...embedding(edgesOf(data, "karate"))).seconds / run(process.execPath, ["-e", "0"]).seconds,
  );
  expectFigure("karate against a bare Node", median(ratios), "≤", 6);
}

const parts: Record<string, () => unknown> = {
  ...Object.fromEntries(
    Object.keys(WORKLOADS).map((graph) => [`gensim:${graph}`, () => againstGensim(graph as Workload)]),
  ),
  schedules,
  memory,
};
const wanted = process.argv.slice(3);
for (const [name, part] of Object.entries(parts)) {
  if (wanted.length === 0 || wanted.some((prefix) => name.startsWith(prefix))) await part();
}

// Embeds a graph and saves it, through the built library, and prints what each part took.
// Usage: node large-step.mjs GRAPH OUT OPTIONS_AS_JSON
import { embed, readGraph, writeEmbedding } from "../../dist/node/index.js";

const [input, output, json] = process.argv.slice(2);
const options = JSON.parse(json);
const parts = {};
let part = { name: "reading", began: performance.now(), cpu: process.cpuUsage() };

function begin(name) {
  const { user, system } = process.cpuUsage(part.cpu);
  parts[part.name] = { seconds: (performance.now() - part.began) / 1000, coreSeconds: (user + system) / 1e6 };
  part = { name, began: performance.now(), cpu: process.cpuUsage() };
}

const graph = await readGraph(input);
begin("preparing");
const onProgress = ({ stage, fraction }) => {
  if (stage === "training" && fraction > 0 && part.name === "preparing") begin("training");
  if (stage === "training" && fraction === 1) begin("finishing");
};
const embedding = await embed(graph, { ...options, onProgress });
begin("writing");
await writeEmbedding(embedding, output);
begin("done");
const { offsets, targets } = graph.csr;
console.log(
  JSON.stringify({
    nodes: graph.nodeCount,
    edges: graph.edgeCount,
    graphBytes: offsets.byteLength + targets.byteLength,
    steps: graph.nodeCount * options.numWalks * options.walkLength,
    peakBytes: process.resourceUsage().maxRSS * 1024,
    parts,
  }),
);

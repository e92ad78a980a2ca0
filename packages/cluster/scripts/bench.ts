// Quality on a cluster beside one machine, and the compute and transfer of a round.
// Usage: npm run bench -- DATA [GRAPH [SHARES [FLAGS OF EMBED...]]]
import { join } from "node:path";
import { dataFolder, edgesOf, judgeNodes } from "../../../scripts/lib/data.ts";
import { expectFigure } from "../../../scripts/lib/figures.ts";
import { nodevec } from "../../../scripts/lib/run.ts";
import { scratch, start, startServer, startWorker } from "./rig.ts";

const RATIOS = [0.1, 0.5];
const data = dataFolder();
const [graph = "dblp", shares = "4", ...flags] = process.argv.slice(3);
const args = ["embed", edgesOf(data, graph), "--seed", 1, ...(flags.length > 0 ? flags : ["--method", "efge-pois"])];
const [alone, together] = [join(scratch, "alone.emb"), join(scratch, "together.emb")];

// One worker takes the shares in turn, so that each has a core to itself, as it would on a machine of its own.
const place = ["--cluster", (await startServer()).address, "--store", "store"];
await startWorker(place);
const { stderr } = await start([...args, ...place, "--shares", shares, "-o", together]).exits(0);
console.log(stderr.match(/^(Training|A round) .*/gm)?.join("\n"));
console.log(`One machine took ${nodevec(...args, "--workers", 1, "-o", alone).seconds.toFixed(1)} s on one thread.`);

const [expected, found] = [alone, together].map((file) => judgeNodes(data, file, graph, RATIOS));
for (const [index, ratio] of RATIOS.entries()) {
  const name = `${graph}, Micro-F1 at ${ratio} (one machine: ${expected[index]})`;
  expectFigure(name, found[index], "≥", expected[index] - 0.01);
}
process.exit();

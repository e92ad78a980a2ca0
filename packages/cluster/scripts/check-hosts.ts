// The manual's recipe on two hosts, which are network namespaces joined by a cable, through a restart of the server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, run } from "../../../scripts/lib/run.ts";
import { Running, scratch } from "./rig.ts";

const NODES = 600;
const hosts = [1, 2].map((number) => ({ name: `nodevec-${process.pid}-${number}`, address: `10.0.0.${number}` }));
const [first, second] = hosts;

const page = readFileSync(new URL("../../../docs/guides/several-machines.md", import.meta.url), "utf8");
const wordsAfter = (start: string): string[] =>
  (new RegExp(`^${start} (.*?)( &)?$`, "m").exec(page) as string[])[1]
    .replace("/mnt/shared/nodevec", "store")
    .split(" ");

function on(host: { name: string }, program: string, ...args: (string | number)[]): Running {
  return new Running("ip", ["netns", "exec", host.name, program, ...args]);
}

function joinHosts(): void {
  const ip = (words: string): unknown => run("ip", words.split(" "));
  for (const { name } of hosts) {
    ip(`netns add ${name}`);
    process.on("exit", () => ip(`netns delete ${name}`));
  }
  ip(`link add eth0 netns ${first.name} type veth peer name eth0 netns ${second.name}`);
  for (const { name, address } of hosts) {
    for (const words of [`address add ${address}/24 dev eth0`, "link set eth0 up", "link set lo up"]) {
      ip(`-n ${name} ${words}`);
    }
  }
}

async function startServer(): Promise<Running> {
  const server = on(first, process.env.TEMPORAL_BIN ?? "temporal", ...wordsAfter("temporal"));
  await Promise.race([new Promise((started) => server.child.stdout?.once("data", started)), server.exits(0)]);
  return server;
}

function embed(output: string): Running {
  return on(second, process.execPath, CLI, "embed", ...wordsAfter("nodevec embed"), "--rounds", 5, "-o", output);
}

const edges = Array.from({ length: NODES }, (_, node) => [1, 7].map((step) => `${node} ${(node + step) % NODES}\n`));
writeFileSync(join(scratch, "edges.txt"), edges.flat().join(""));
joinHosts();
const server = await startServer();
const workers = hosts.map((host) => on(host, process.execPath, CLI, "worker", ...wordsAfter("nodevec worker")));
await Promise.all(workers.map((worker) => worker.says(/^Working for/m)));

await embed("unbroken.emb").exits(0);
for (const worker of workers) assert.match(worker.stderr, /round \d, share \d/);
console.log("ok   workers on two hosts share a job");

for (const worker of workers) worker.stderr = "";
const client = embed("broken.emb");
await Promise.any(workers.map((worker) => worker.says(/round 3, share \d/)));
server.child.kill("SIGKILL");
await server.exits(null);
await startServer();
await client.exits(0);
assert.equal(readFileSync(join(scratch, "broken.emb"), "utf8"), readFileSync(join(scratch, "unbroken.emb"), "utf8"));
console.log("ok   a job and its client outlive a restart of the server, with the same bytes");
process.exit(0);

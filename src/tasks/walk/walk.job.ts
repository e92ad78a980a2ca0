import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { freshSeed } from "../../core/random.ts";
import { conformGraph } from "../../embed/fit.ts";
import { type MethodConfig, walkConfig } from "../../embed/methods/config.ts";
import { blocksOf, type WalkBatch, WalkBlock } from "../../embed/walks/block.ts";

/** Hands a method's walks, on the graph as given, to the caller, a block at a time. */
async function walkJob(
  job: Job<{ batch(batch: WalkBatch): Promise<void> }>,
  { graph, config }: { graph: Csr; config: MethodConfig },
): Promise<void> {
  const { parts, settings } = walkConfig(config, "walk");
  const source = await parts.walks(job, conformGraph(job, graph, config), settings, settings.seed ?? freshSeed());
  const block = new WalkBlock(job.runtime, source.longest);
  let taken: Promise<void> | undefined;
  for await (const first of blocksOf(source, block, 0, source.count)) {
    const batch = block.toBatch();
    await taken;
    taken = job.caller.batch(batch, [batch.nodes.buffer as ArrayBuffer]);
    job.progress("walking", (first + block.count) / source.count);
  }
  await taken;
}

export default defineJob("walk", walkJob);

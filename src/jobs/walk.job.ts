import { freshSeed } from "../base/random.ts";
import type { Csr } from "../graph/csr.ts";
import { admit, type Recipe, walkRecipe } from "../methods/recipe.ts";
import type { Job } from "../runtime/job.ts";
import { blocksOf, WalkBlock } from "../walks/block.ts";

/** Hands the walks that a recipe would train on to the caller's "batch" service, a block at a time. */
export default async function walkJob(job: Job, { graph, recipe }: { graph: Csr; recipe: Recipe }): Promise<void> {
  const { parts, settings } = walkRecipe(recipe, "walk");
  const source = await parts.walks(job, admit(job, graph, recipe), settings, settings.seed ?? freshSeed());
  const block = new WalkBlock(job.runtime, source.longest);
  let taken: Promise<void> | undefined;
  for await (const first of blocksOf(source, block, 0, source.count)) {
    const batch = block.toBatch();
    await taken;
    taken = job.ask("batch", batch, [batch.nodes.buffer as ArrayBuffer]);
    job.progress("walking", (first + block.count) / source.count);
  }
  await taken;
}

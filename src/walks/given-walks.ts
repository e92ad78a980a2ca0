import type { Job } from "../runtime/job.ts";
import type { WalkBatch, WalkSource } from "./block.ts";

/** The walks that the caller's "walks" service streams. Its question says whether to start again from the top. */
export function givenWalks(job: Job, count: number, longest: number): WalkSource {
  let batch: WalkBatch = { nodes: new Uint32Array(0), ends: new Uint32Array(0) };
  let taken = 0;
  let coming: Promise<WalkBatch>;
  return {
    count,
    longest,
    async fill(block, first, end) {
      if (first === 0) coming = job.ask("walks", true);
      for (block.count = 0; first + block.count < end; taken++) {
        while (taken === batch.ends.length) {
          batch = await coming;
          taken = 0;
          // The caller reads the next batch while this one is trained on.
          if (first + block.count + batch.ends.length < count) coming = job.ask("walks", false);
        }
        if (!block.push(batch.nodes.subarray(taken === 0 ? 0 : batch.ends[taken - 1], batch.ends[taken]))) return;
      }
    },
  };
}

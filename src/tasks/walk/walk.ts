import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { type Graph, type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { type MethodOptions, resolveConfig, walkConfig } from "../../embed/methods/config.ts";
import type { WalkBatch } from "../../embed/walks/block.ts";
import walkJob from "./walk.job.ts";

export type WalkOptions = MethodOptions & RunOptions;

/** Roughly the multiply-adds that a step of a walk is worth. */
const STEP_WORK = 300;

/** The walks as node numbers, in batches. The job waits for the consumer, and ends when the consumer stops. */
export async function* walkBatches(graph: Graph, options: WalkOptions = {}): AsyncGenerator<WalkBatch> {
  const [run, given] = splitOptions(options);
  const config = resolveConfig(given, "walk", "walks");
  const { numWalks, walkLength } = walkConfig(config, "walk").settings;
  const { readable, writable } = new TransformStream<WalkBatch, WalkBatch>();
  const writer = writable.getWriter();
  const reader = readable.getReader();
  const plan = {
    work: graph.nodeCount * numWalks * walkLength * STEP_WORK,
    services: { batch: (batch: WalkBatch): Promise<void> => writer.write(batch) },
  };
  const job = runJob(walkJob, { graph: graph.csr, config }, run, plan);
  job
    .then(
      () => writer.close(),
      (error) => writer.abort(error),
    )
    .catch(() => {});
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // Cancelling fails the job's next write, which ends it.
    await reader.cancel().catch(() => {});
    await job.catch(() => {});
  }
}

/** A method's walks, each as a list of ids. Unlike those of `embed`, they take self loops and every weight as given. */
export async function* walk(input: GraphInput, options: WalkOptions = {}): AsyncGenerator<string[]> {
  const graph = await toGraph(input);
  const { ids } = graph;
  for await (const { nodes, ends } of walkBatches(graph, options)) {
    for (let index = 0, place = 0; index < ends.length; index++) {
      const walked: string[] = [];
      while (place < ends[index]) walked.push(ids[nodes[place++]]);
      yield walked;
    }
  }
}

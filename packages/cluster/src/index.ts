import type { WorkerOptions } from "./worker.ts";

export { type ClusterConnection, type ConnectOptions, connect } from "./client.ts";
export type { ServerOptions } from "./server.ts";
export type { WorkerOptions };

/** Takes tasks from a cluster until `signal` aborts. The task in hand then goes to another worker. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  // Loaded here, since a client needs none of Temporal's native code.
  const { serve } = await import("./worker.ts");
  await serve(options);
}

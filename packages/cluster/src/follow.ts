// Waiting for a job, and telling the user how it goes.
import { setTimeout as sleep } from "node:timers/promises";
import { isGrpcDeadlineError, type WorkflowHandle } from "@temporalio/client";
import type { RunOptions } from "nodevec/shares";
import type { Receipt } from "./workflows.ts";

const WATCH_MS = 1000;
/** Each look has a signal of its own, since Temporal never takes its listeners off the caller's. */
const LOOK_MS = 5000;

/** Reports progress and retries until `ended`. It asks only the server, so it works while every worker is down. */
async function watch(handle: WorkflowHandle, stage: string, options: RunOptions, ended: AbortSignal): Promise<void> {
  const told = new Set<string>();
  while (!ended.aborted) {
    // A lost server is for the wait on the result to report.
    const state = await handle.client
      .withAbortSignal(AbortSignal.timeout(LOOK_MS), () => handle.describe())
      .catch(() => undefined);
    if (ended.aborted) return;
    if (state) options.onProgress?.({ stage, fraction: Number(state.memo?.fraction ?? 0) });
    for (const { activityId, lastFailure } of state?.raw.pendingActivities ?? []) {
      const cause = lastFailure?.timeoutFailureInfo ? "Its worker fell silent." : lastFailure?.message;
      const key = `${state?.runId} ${activityId} ${cause}`;
      if (cause && !told.has(key)) options.onNote?.(`Trying a task again. ${cause}`);
      told.add(key);
    }
    await sleep(WATCH_MS, null, { signal: ended }).catch(() => {});
  }
}

/** A wait that times out, as when a machine was suspended, is begun again. */
async function resultOf(handle: WorkflowHandle): Promise<Receipt> {
  while (true) {
    try {
      return await handle.result();
    } catch (error) {
      if (!isGrpcDeadlineError(error)) throw error;
    }
  }
}

export async function follow(handle: WorkflowHandle, stage: string, options: RunOptions): Promise<Receipt> {
  const ended = new AbortController();
  const result = resultOf(handle).finally(() => ended.abort());
  const [receipt] = await Promise.all([result, watch(handle, stage, options, ended.signal)]);
  options.onProgress?.({ stage, fraction: 1 });
  return receipt;
}

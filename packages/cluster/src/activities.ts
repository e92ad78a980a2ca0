// The core's tasks as Temporal activities.
import { ApplicationFailure, Context } from "@temporalio/activity";
import { NodevecError, type RunOptions, type Store, Tasks } from "nodevec/shares";

export type Activities = Pick<Tasks, "open" | "trainShare" | "merge" | "conclude" | "clearBefore" | "runWhole">;

export const HEARTBEAT_MS = 2000;

/** Runs a task with a heartbeat. The work is on other threads, so the timer keeps time however long a step takes. */
async function attend<Value>(task: () => Promise<Value>, note: RunOptions["onNote"]): Promise<Value> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  try {
    return await task();
  } catch (error) {
    // A worker that is stopping fails its task, for another to take it at once.
    const message = context.cancellationSignal.aborted ? "The worker gave the task up." : (error as Error).message;
    note?.(message);
    throw ApplicationFailure.create({ message, nonRetryable: error instanceof NodevecError });
  } finally {
    clearInterval(timer);
  }
}

export function activitiesOn(store: Store, { workers, onNote }: RunOptions): Activities {
  const tasks = new Tasks(store, () => ({ workers, signal: Context.current().cancellationSignal }));
  const take = <Value>(job: string, what: string, task: () => Promise<Value>): Promise<Value> => {
    const { attempt } = Context.current().info;
    onNote?.(`${job}: ${what}${attempt > 1 ? `, attempt ${attempt}` : ""}`);
    return attend(task, (text) => onNote?.(`${job}: ${text}`));
  };
  return {
    open: (job) => take(job, "opening", () => tasks.open(job)),
    trainShare: (at, share) =>
      take(at.job, `round ${at.round + 1}, share ${share + 1}`, () => tasks.trainShare(at, share)),
    merge: (at, files, part) =>
      take(at.job, `round ${at.round + 1}, merge ${part + 1}`, () => tasks.merge(at, files, part)),
    conclude: (at, loss) => take(at.job, "concluding", () => tasks.conclude(at, loss)),
    runWhole: (job, index) => take(job, `run ${index + 1}`, () => tasks.runWhole(job, index)),
    clearBefore: (job, round) => attend(() => tasks.clearBefore(job, round), onNote),
  };
}

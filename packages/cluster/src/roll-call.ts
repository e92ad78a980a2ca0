// Which workers may take a job. Each store and build has a task queue of its own, so no task ever reaches a worker that
// could not find its files or would compute other bytes. All workers also listen on one idle queue, where the server
// lists them: that is how a client can say why a worker is left out.
import { hostname } from "node:os";
import type { Client } from "@temporalio/client";
import { NodevecError } from "nodevec/shares";

export interface Team {
  store: string;
  build: string;
}

export const ROLL_QUEUE = "nodevec-workers";
const ACTIVITY_QUEUE = 2;
/** A live worker polls anew every minute. The server lists a dead one for five. */
const ABSENT_SECONDS = 90;

export function queueOf({ store, build }: Team): string {
  return `nodevec ${store} ${build}`;
}

export function identityOf({ store, build }: Team): string {
  return `${process.pid}@${hostname()} ${store} ${build}`;
}

async function listWorkers(client: Client): Promise<(Team & { name: string })[]> {
  const { pollers } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: ROLL_QUEUE },
    taskQueueType: ACTIVITY_QUEUE,
  });
  return pollers
    .filter(({ lastAccessTime }) => Date.now() / 1000 - Number(lastAccessTime?.seconds) < ABSENT_SECONDS)
    .map(({ identity }) => {
      const [name, store, build] = String(identity).split(" ");
      return { name, store, build };
    });
}

/** Lines for the user on who will work. With `mayRefuse`, fails if the store has only workers of another build. */
export async function callRoll(client: Client, team: Team, mayRefuse: boolean): Promise<string[]> {
  const workers = await listWorkers(client);
  const here = workers.filter(({ store }) => store === team.store);
  const refusals = here
    .filter(({ build }) => build !== team.build)
    .map(({ name, build }) => `The worker ${name} is refused: its build is ${build}, and this one is ${team.build}.`);
  if (here.length > refusals.length) return refusals;
  if (mayRefuse && refusals.length > 0) {
    throw new NodevecError(`${refusals[0]} Run the same nodevec and major version of Node on every machine.`);
  }
  const stranger = workers.find(({ store }) => store !== team.store);
  const hint = stranger ? ` The worker ${stranger.name} has another folder as its store.` : "";
  return [...refusals, `Waiting for a worker: start \`nodevec worker\` with this --cluster and --store.${hint}`];
}

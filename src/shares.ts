// The entry point for nodevec-cluster: all of a cluster but its scheduler. It changes with every version.
export type { Cluster } from "./api/remote.ts";
export { NodevecError } from "./base/errors.ts";
export type { RunOptions } from "./jobs/run.ts";
export { buildName } from "./node/shares/build.ts";
export { clusterOf, type Plan, type Scheduler } from "./node/shares/requests.ts";
export { Store } from "./node/shares/store.ts";
export { type Cost, type Position, Tasks } from "./node/shares/tasks.ts";
export type { Division } from "./shares/division.ts";

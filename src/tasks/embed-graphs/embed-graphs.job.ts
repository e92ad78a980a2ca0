import { defineJob, type Job } from "../../compute/worker/job.ts";
import type { GraphSet } from "../../core/graph/collection.ts";
import { fitRoleSpace, type Placed, placeGraphs, type RoleSettings, type RoleSpace } from "./role-space.ts";

interface Input {
  graphs: GraphSet;
  settings: RoleSettings;
  /** From a saved model. Without it, one is learned. */
  space?: RoleSpace;
}

function embedGraphsJob(job: Job, { graphs, settings, space }: Input): Placed & { space: RoleSpace } {
  const used = space ?? fitRoleSpace(job, graphs, settings);
  return { ...placeGraphs(job, graphs, used, settings), space: used };
}

export default defineJob("embed-graphs", embedGraphsJob);

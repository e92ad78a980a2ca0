import { type RunOptions, runJob, splitOptions } from "../../compute/worker/run.ts";
import { NodevecError } from "../../core/errors.ts";
import { type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { named } from "../../core/option-names.ts";
import { integer, resolveOptions, type Settings, taskSeedOption } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import type { Community } from "../../embed/communities/community.ts";
import { communityWork } from "../../embed/communities/search.ts";
import communitiesJob from "./communities.job.ts";

export const communityOptions = {
  k: integer(1, 1_000_000, undefined, "how many communities (default: as many as shorten the graph's description)"),
  seed: taskSeedOption,
};

export type CommunityOptions = Partial<Settings<typeof communityOptions>> & RunOptions;

export interface Communities {
  /** The members of each community, the strongest first. Larger communities come first. */
  communities: string[][];
  /** The strength of each of those members. Two members are joined with chance 1 − exp(−product of strengths). */
  strengths: Float32Array[];
}

function summary(found: Community[], nodeCount: number, k: number | undefined): string {
  const memberships = new Uint32Array(nodeCount);
  for (const { nodes } of found) for (const node of nodes) memberships[node]++;
  const several = memberships.filter((count) => count > 1).length;
  const none = memberships.filter((count) => count === 0).length;
  const count = counted(found.length, "community", "communities");
  const short = k !== undefined && found.length < k ? ` (of ${k}; the others came out empty)` : "";
  return `${k ? "Found" : "Chose"} ${count}${short}: ${counted(several, "node")} in several, ${counted(none, "node")} in none.`;
}

/** Finds communities, which may overlap, and chooses their number when `k` is not given. */
export async function communities(input: GraphInput, options: CommunityOptions = {}): Promise<Communities> {
  const [run, given] = splitOptions(options);
  const { k, seed } = resolveOptions(communityOptions, given, "communities");
  const { csr: graph, ids } = await toGraph(input);
  if (graph.nodeCount < (k ?? 0)) {
    throw new NodevecError(
      `${counted(graph.nodeCount, "node")} cannot make ${k} communities. Pass a smaller ${named("k")}.`,
    );
  }
  if (graph.directed) run.onNote?.("communities does not use direction: arcs count as undirected edges.");
  if (graph.weights) run.onNote?.("communities does not use weights: every edge above weight 0 counts alike.");
  const found = await runJob(communitiesJob, { graph, k, seed }, run, { work: communityWork(graph) });
  run.onNote?.(summary(found, graph.nodeCount, k));
  return {
    communities: found.map(({ nodes }) => Array.from(nodes, (node) => ids[node])),
    strengths: found.map(({ strengths }) => strengths),
  };
}

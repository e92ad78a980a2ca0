import { type Csr, undirected } from "../graph/csr.ts";
import type { Community } from "../methods/bigclam/affiliations.ts";
import { fitCommunities, membersOf } from "../methods/bigclam/fit.ts";
import type { Job } from "../runtime/job.ts";

export default function communitiesJob(
  job: Job,
  { graph, k, seed }: { graph: Csr; k?: number; seed: number },
): Community[] {
  return membersOf(fitCommunities(job, undirected(graph), k, seed), graph.nodeCount)
    .filter(({ nodes }) => nodes.length > 0)
    .sort((a, b) => b.nodes.length - a.nodes.length);
}

// BigCLAM: Yang and Leskovec 2013, "Overlapping Community Detection at Scale". Each node has a strength F[u][c] ≥ 0 in
// each community, and u and v are joined with chance 1 − exp(−F[u] · F[v] − background). F maximises
//   Σ over edges of log(1 − exp(−rate)) − Σ over other pairs of rate,
// which is also the objective of Lemma 2 in the EFGE paper. A node's vector is its row of F.

import { Matrix } from "../../compute/linalg/matrix.ts";
import type { Job } from "../../compute/worker/job.ts";
import type { Csr } from "../../core/graph/csr.ts";
import type { Settings } from "../../core/options.ts";
import { freshSeed, Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { explainedEdges, total } from "../communities/community.ts";
import { CommunitySearch, communityWork } from "../communities/search.ts";
import { SearchedGraph } from "../communities/searched-graph.ts";
import { type KernelMemory, rowBytes, type Workload } from "../memory/workload.ts";
import { affiliateUncovered } from "./bigclam/uncovered.ts";
import { commonOptions, defineMethod, type Fit } from "./method.ts";

async function run(
  job: Job,
  graph: Csr,
  { dimensions, seed = freshSeed() }: Settings<typeof commonOptions>,
): Promise<Fit> {
  const searched = new SearchedGraph(graph);
  const communities = new CommunitySearch(job, searched.kept, dimensions, seed)
    .affiliations()
    .map((community) => ({ ...searched.renumbered(community), edges: total(explainedEdges(community)) }))
    .sort((a, b) => b.edges - a.edges);
  const vectors = new Matrix(job.runtime, graph.nodeCount, dimensions);
  communities.forEach(({ nodes, strengths }, column) => {
    for (let i = 0; i < nodes.length; i++) vectors.data[nodes[i] * vectors.stride + column] = strengths[i];
  });
  const uncovered = affiliateUncovered(searched, vectors, communities.length, new Random(seed, 1));
  const found = Math.min(dimensions, communities.length + uncovered);
  const sharing = communities.length + uncovered - found;
  if (found < dimensions) {
    job.note(`bigclam found only ${counted(found, "community", "communities")}: the other columns are zero.`);
  }
  if (sharing > 0) {
    job.note(
      `No column was left for ${counted(sharing, "small component")}: each is spread thinly over random columns.`,
    );
  }
  return { vectors, details: { communities: found } };
}

export const bigclam = defineMethod({
  summary: "each dimension is a node's strength in one of the overlapping communities",
  options: commonOptions,
  takes: { direction: false, weights: false },
  pace: 20,
  memory: ({ nodes, arcs }: Workload, { dimensions }: Settings<typeof commonOptions>): KernelMemory => ({
    resident: nodes * Math.max(rowBytes(dimensions), 270) + 4 * arcs,
  }),
  work: communityWork,
  run,
});

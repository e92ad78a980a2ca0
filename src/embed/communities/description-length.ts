// The description length of a graph under BigCLAM, in nats: minus the log-likelihood, plus the lists of members.
import { type Rows, rowSums } from "../../core/graph/csr.ts";
import { type Community, explainedEdges, mainCommunities, total } from "./community.ts";

/**
 * How many times a membership counts in the length of a list when it is not the node's main one. Such memberships
 * mostly fit stray edges, so they are charged more. At 5, heavy planted overlaps began to merge.
 */
const FURTHER_WEIGHT = 3;

/**
 * The sum of a community's rates over all pairs, plus the nats that list its members.
 * It is the main community of the nodes whose entry in `main` is among `numbers`.
 */
export function communityCost(
  community: Community,
  main: Int32Array,
  numbers: number[],
  mainWeight: number = 1,
): number {
  const edges = explainedEdges(community);
  let members = 0;
  let weighted = 0;
  for (let i = 0; i < edges.length; i++) {
    members += Math.min(1, edges[i]);
    weighted += Math.min(1, edges[i]) * (numbers.includes(main[community.nodes[i]]) ? mainWeight : FURTHER_WEIGHT);
  }
  if (members === 0) return 0;
  return total(edges) / 2 + weighted * Math.log((Math.E * main.length) / members) + Math.log(main.length);
}

/** EM steps for the number of edges that no community makes. */
const BACKGROUND_STEPS = 3;

/**
 * `rates` holds F[u] · F[v] for each arc. The background here grows with both ends' degrees, so that a community earns
 * nothing for collecting the hubs. A node in no community is listed alone, so that leaving it out saves nothing.
 */
export function descriptionLength(graph: Rows, communities: Community[], rates: Float32Array): number {
  const { offsets, targets } = graph;
  const degrees = rowSums(graph);
  const main = mainCommunities(communities, degrees.length);
  let length = main.filter((index) => index < 0).length * Math.log(degrees.length);
  for (const [index, community] of communities.entries()) length += communityCost(community, main, [index]);
  /** The sum of a term over the edges, if the background makes `stray` edges. */
  const sumOverEdges = (stray: number, term: (rate: number, background: number) => number): number => {
    let sum = 0;
    for (let node = 0; node < degrees.length; node++) {
      for (let arc = offsets[node]; arc < offsets[node + 1] && targets[arc] < node; arc++) {
        const background = (2 * stray * degrees[node] * degrees[targets[arc]]) / targets.length ** 2;
        sum += term(rates[arc] + background, background);
      }
    }
    return sum;
  };
  let stray = targets.length / 20;
  for (let step = 0; step < BACKGROUND_STEPS; step++) {
    const expected = sumOverEdges(stray, (rate, background) => -background / Math.expm1(-rate));
    stray = Math.max(1, expected);
  }
  return length + stray - sumOverEdges(stray, (rate) => rate + Math.log(-Math.expm1(-rate)));
}

// EM steps cannot join two halves of a community or remove a useless one. These moves can. The cost of each is the
// log-likelihood that it loses, less the nats that it saves in listing the members.
import { loadRows } from "../../compute/linalg/products.ts";
import { type Rows, transpose } from "../../core/graph/csr.ts";
import type { Affiliations } from "./affiliations.ts";
import { type Community, communityExplaining, explainedEdges, mainCommunities, total } from "./community.ts";
import { communityCost } from "./description-length.ts";

/** Replaces the communities numbered `parts` by `merged`, which is empty in a removal. */
export interface Move {
  parts: number[];
  merged: Community;
}

const EMPTY: Community = { nodes: new Uint32Array(0), strengths: new Float32Array(0) };
/** What a main member counts for in the length of a list. It is above 1 because its strength is fitted too. */
const MAIN_WEIGHT = 1.5;
/** A large community is everyone's closest. Evaluating all those mergers would take quadratic time, to use only one. */
const MOST_MERGERS = 3;
/** Communities or moves in a chunk. Few, since one community can hold much of the graph. */
const GRAIN = 4;

/** One community in which each node explains as many edges as it did in the two. */
function union(a: Community, b: Community, scratch: Float32Array): Community {
  const members: number[] = [];
  for (const part of [a, b]) {
    explainedEdges(part).forEach((edges, i) => {
      if (scratch[part.nodes[i]] === 0) members.push(part.nodes[i]);
      scratch[part.nodes[i]] += Math.max(edges, 1e-6);
    });
  }
  const nodes = Uint32Array.from(members);
  const edges = new Float32Array(nodes.length).map((_, i) => scratch[nodes[i]]);
  for (const node of members) scratch[node] = 0;
  return communityExplaining(nodes, edges);
}

/** A row for each community, of its nodes and their `values`. */
function toRows(communities: Community[], values: Float32Array[]): Rows {
  const offsets = new Uint32Array(communities.length + 1);
  for (const [index, { nodes }] of communities.entries()) offsets[index + 1] = offsets[index] + nodes.length;
  const targets = new Uint32Array(offsets[communities.length]);
  const weights = new Float32Array(targets.length);
  for (const [index, { nodes }] of communities.entries()) {
    targets.set(nodes, offsets[index]);
    weights.set(values[index], offsets[index]);
  }
  return { offsets, targets, weights };
}

/** Each community with the closest other, as pairs of numbers. */
function closestPairs({ runtime, graph }: Affiliations, communities: Community[], main: Int32Array): number[][] {
  const count = communities.length;
  const explained = communities.map(explainedEdges);
  const rows = toRows(communities, explained);
  return runtime.scoped(() => {
    const [byCommunity, byNode] = [loadRows(runtime, rows), loadRows(runtime, transpose(rows, main.length))];
    const [partners, closeness] = [runtime.alloc(Int32Array, count), runtime.alloc(Float64Array, count)];
    runtime.parallel(
      "closestCommunities",
      count,
      GRAIN,
      graph.offsets,
      graph.targets,
      byCommunity.offsets,
      byCommunity.targets,
      byCommunity.weights,
      byNode.offsets,
      byNode.targets,
      byNode.weights,
      runtime.copy(main),
      runtime.copy(Float64Array.from(explained, total)),
      runtime.scratch(4 * count, { zeroed: true }),
      runtime.scratch(4 * count),
      partners,
      closeness,
    );
    const mergers = new Uint32Array(count);
    const pairs = [];
    for (const index of [...partners.keys()].sort((a, b) => closeness[b] - closeness[a])) {
      const partner = partners[index];
      if (partner < 0 || (partner < index && partners[partner] === index)) continue;
      if (mergers[partner]++ < MOST_MERGERS) pairs.push([index, partner]);
    }
    return pairs;
  });
}

/** How much Σ log(exp(rate) − 1) over the edges falls with each move. `communities` are those of the model. */
export function edgeLosses(model: Affiliations, communities: Community[], moves: Move[]): number[] {
  const { runtime, graph, background } = model;
  const all = [...communities, EMPTY, ...moves.map(({ merged }) => merged)];
  const strengths = all.map((community) => community.strengths);
  const empty = communities.length;
  const triples = moves.flatMap(({ parts }, index) => [parts[0], parts[1] ?? empty, empty + 1 + index]);
  return runtime.scoped(() => {
    const rows = loadRows(runtime, toRows(all, strengths));
    const losses = runtime.alloc(Float64Array, moves.length);
    runtime.parallel(
      "moveLosses",
      moves.length,
      GRAIN,
      graph.offsets,
      graph.targets,
      model.rates(),
      background,
      rows.offsets,
      rows.targets,
      rows.weights,
      runtime.copy(Uint32Array.from(triples)),
      runtime.scratch(3 * 4 * model.size, { zeroed: true }),
      losses,
    );
    return [...losses];
  });
}

/** Each community's removal, and its merger with the closest other; the cheapest first. */
export function findMoves(model: Affiliations, communities: Community[]): (Move & { cost: number })[] {
  const main = mainCommunities(communities, model.size);
  const scratch = new Float32Array(model.size);
  const moves = [
    ...communities.map((_, index) => ({ parts: [index], merged: EMPTY })),
    ...closestPairs(model, communities, main).map(([a, b]) => ({
      parts: [a, b],
      merged: union(communities[a], communities[b], scratch),
    })),
  ];
  const losses = edgeLosses(model, communities, moves);
  const costs = communities.map((community, index) => communityCost(community, main, [index], MAIN_WEIGHT));
  return moves
    .map(({ parts, merged }, index) => {
      const saved = parts.reduce((sum, part) => sum + costs[part], 0);
      return { parts, merged, cost: losses[index] + communityCost(merged, main, parts, MAIN_WEIGHT) - saved };
    })
    .sort((a, b) => a.cost - b.cost);
}

/** The communities after up to `most` of `moves`, taken in order, no two of which share a part. */
export function applyMoves(communities: Community[], moves: Move[], most: number): Community[] {
  const gone = new Set<number>();
  const made: Community[] = [];
  for (const { parts, merged } of moves) {
    if (made.length >= most) break;
    if (parts.some((part) => gone.has(part))) continue;
    for (const part of parts) gone.add(part);
    made.push(merged);
  }
  return [...communities.filter((_, index) => !gone.has(index)), ...made.filter(({ nodes }) => nodes.length > 0)];
}

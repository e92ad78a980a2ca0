// Moves single nodes between groups, by Gibbs sampling and then greedily.
import type { Random } from "../../core/random.ts";
import { contract, EdgesByGroup, type Level, type Objective, type Partition, toPartition } from "./partition.ts";

/** After sampling, the second greedy sweep already moves few nodes. */
const GREEDY_SWEEPS = 2;

/** Quantiles of the Gumbel distribution. Computing a draw takes two logarithms, which would be half of a sweep's time. */
const GUMBEL_BITS = 12;
let gumbel: Float64Array | undefined;

function gumbelQuantiles(): Float64Array {
  gumbel ??= new Float64Array(1 << GUMBEL_BITS).map((_, at, all) => -Math.log(-Math.log((at + 0.5) / all.length)));
  return gumbel;
}

export interface MoveOptions {
  /** The sweeps in which a node's group is drawn in proportion to exp(score), before those that take the best. */
  sampled?: number;
  /** Whether the last two nodes of a group stay. */
  keepGroups?: boolean;
}

/** Moves the nodes of an unweighted graph to their neighbours' groups, to raise the sum of the groups' scores. */
export function moveNodes(
  graph: Level,
  partition: Partition,
  objective: Objective,
  random: Random,
  { sampled = 0, keepGroups = false }: MoveOptions = {},
): Partition {
  const of = partition.of.slice();
  const { sizes, volumes, inner } = contract(graph, partition);
  const scores = sizes.map((size, group) => objective.score(size, volumes[group], inner[group]));
  const edgesTo = new EdgesByGroup(sizes.length);
  const noise = gumbelQuantiles();
  const change = (group: number, node: number, sign: number): void => {
    sizes[group] += sign;
    volumes[group] += sign * graph.volumes[node];
    inner[group] += sign * edgesTo.weights[group];
    scores[group] = objective.score(sizes[group], volumes[group], inner[group]);
  };
  for (let sweep = 0; sweep < sampled + GREEDY_SWEEPS; sweep++) {
    for (let node = 0; node < of.length; node++) {
      if (keepGroups && sizes[of[node]] === 2) continue;
      edgesTo.add(graph, node, of);
      if (edgesTo.count > 1 || (edgesTo.count === 1 && edgesTo.groups[0] !== of[node])) {
        change(of[node], node, -1);
        let most = -Infinity;
        for (let i = 0; i < edgesTo.count; i++) {
          const group = edgesTo.groups[i];
          const joined = objective.score(
            sizes[group] + 1,
            volumes[group] + graph.volumes[node],
            inner[group] + edgesTo.weights[group],
          );
          // The largest of the gains plus Gumbel noise is a draw in proportion to exp(gain).
          const gain = joined - scores[group] + (sweep < sampled ? noise[random.uint32() >>> (32 - GUMBEL_BITS)] : 0);
          if (gain <= most) continue;
          most = gain;
          of[node] = group;
        }
        change(of[node], node, 1);
      }
      edgesTo.clear();
    }
  }
  return toPartition(of);
}

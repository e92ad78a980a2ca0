// What `extend` and `embed --init` share: how a graph differs from a model, and where its new nodes go.

import { range } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { type Csr, degreesOf, undirected } from "../../core/graph/csr.ts";
import { heaviestWeights } from "../../core/graph/edgeless.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { flag, resolveOptions, type Settings } from "../../core/options.ts";
import { quote } from "../../core/words.ts";
import { fade, type HalfLife, halfLifeIn, halfLifeOf } from "../fading.ts";
import { methodsThat } from "../methods/config.ts";
import { type Match, matchNodes } from "./match-nodes.ts";
import { type NeighbourWeights, neighboursOf, weightsByProximity, weightsByRole } from "./neighbour-weights.ts";
import { checkNumberedSides } from "./numbered-sides.ts";
import { type Placement, planPlacement } from "./placement.ts";

export const growthOptions = {
  onlyNew: flag(undefined, "the graph holds only the new edges (default: if it lacks most of the model's)"),
};

export type GrowthOptions = Partial<Settings<typeof growthOptions>> & {
  /** Fades old edges, by half in a time such as "30d", or in a number of milliseconds or steps. Default: the earlier model's. */
  halfLife?: HalfLife;
};

/** Nodes are numbered as in the graph. The rows of the model that the graph lacks follow, in their order. */
export interface Growth extends Match {
  newNodes: number[];
  absentRows: Uint32Array;
  /** Whether the graph holds only new edges. If not, the absent nodes have departed. */
  onlyNew: boolean;
  /** The degree of each of the graph's nodes, in the graph alone. */
  degrees: Uint32Array;
  /** The graph without direction, and with its old edges faded. */
  edges: Csr;
  /** Whether the model has a half-life that the graph has no times for. */
  lacksTimes: boolean;
  placement: Placement;
}

/**
 * A grown graph has nearly all of the model's nodes and edges, and a day's new rows have few of them, so any share in
 * between would do. A half means that most of a model is never dropped unasked.
 */
const WHOLE_SHARE = 1 / 2;

/** Without stored degrees, only nodes are counted. Rows with a degree of 0 departed earlier, and do not count. */
function lacksMost({ model, size }: Embedding, oldRows: Int32Array, degrees: Uint32Array): boolean {
  const stored = model?.tensors.degrees?.data ?? new Uint32Array(size).fill(1);
  const now = new Uint32Array(size);
  oldRows.forEach((row, node) => {
    if (row >= 0) now[row] = degrees[node];
  });
  let [nodes, nodesKept, arcs, arcsKept] = [0, 0, 0, 0];
  stored.forEach((degree: number, row: number) => {
    nodes += Math.min(degree, 1);
    nodesKept += Math.min(degree, now[row], 1);
    arcs += degree;
    arcsKept += Math.min(degree, now[row]);
  });
  return nodesKept < WHOLE_SHARE * nodes || arcsKept < WHOLE_SHARE * arcs;
}

/** A quiet day may bring only a new user with a new item. Any other graph of new nodes alone was likely misread. */
function checkRelated(model: Embedding, graph: Graph, { oldRows, oldTypes }: Match, onlyNew?: boolean): void {
  if (onlyNew || oldRows.some((row) => row >= 0)) return;
  const hasSameTypes = graph.csr.types?.names.every((name) => oldTypes?.names.includes(name));
  if (onlyNew === undefined && hasSameTypes && graph.nodeCount < WHOLE_SHARE * model.size) return;
  const examples = `The graph has ${quote(graph.idTable.at(0))}, and the model ${quote(model.idTable.at(0))}`;
  throw new NodevecError(`The graph shares no node with the model. ${examples}. Read both in the same way.`, {
    cures: [{ options: { onlyNew: true }, effect: "add all its nodes" }],
  });
}

function neighbourWeights(
  { model }: Embedding,
  { oldRows, absentRows, onlyNew, degrees, edges }: Omit<Growth, "placement">,
): (node: number) => NeighbourWeights {
  const isOld = (node: number): boolean => node >= oldRows.length || oldRows[node] >= 0;
  if (methodsThat(({ embedsRoles }, name) => embedsRoles && name === model?.method).length === 0) {
    // New rows do not show an item's earlier users, so a new user takes after its items.
    return (node) => (onlyNew ? neighboursOf(edges, node) : weightsByProximity(edges, node, isOld));
  }
  const stored = onlyNew ? model?.tensors.degrees?.data : undefined;
  const totals = stored && [
    ...degrees.map((degree, node) => degree + (isOld(node) ? stored[oldRows[node]] : 0)),
    ...absentRows.map((row) => stored[row]),
  ];
  return weightsByRole(edges, range((totals ?? oldRows).length).filter(isOld), totals);
}

/** New rows may come without the times that the model's graph had. They then count alike, unless a half-life is `given`. */
function fadedEdges(model: Embedding, graph: Graph, given?: HalfLife): Pick<Growth, "edges" | "lacksTimes"> {
  const [halfLife, edges] = [halfLifeOf(given, model), undirected(graph.csr)];
  if (!halfLife || edges.targets.length === 0) return { edges, lacksTimes: false };
  if (!given && !graph.times) return { edges, lacksTimes: true };
  return { edges: fade(edges, halfLifeIn(graph, halfLife)), lacksTimes: false };
}

export function growthOf(
  model: Embedding,
  graph: Graph,
  { halfLife, ...options }: GrowthOptions,
  note?: (text: string) => void,
): Growth {
  const settings = resolveOptions(growthOptions, options, "Growing a model");
  const match = matchNodes(model, graph, note);
  checkRelated(model, graph, match, settings.onlyNew);
  const { oldRows } = match;
  const isPresent = new Uint8Array(model.size);
  for (const row of oldRows) if (row >= 0) isPresent[row] = 1;
  const degrees = degreesOf(graph.csr);
  const growth = {
    ...match,
    newNodes: [...range(oldRows.length).filter((node) => oldRows[node] < 0)],
    absentRows: range(isPresent.length).filter((row) => !isPresent[row]),
    onlyNew: settings.onlyNew ?? lacksMost(model, oldRows, degrees),
    degrees,
    ...fadedEdges(model, graph, halfLife),
  };
  if (growth.onlyNew && !match.oldTypes) checkNumberedSides(model, graph, oldRows);
  // A new node with no edge stays at zero, and an old one that is at zero has nothing to pass on.
  const heaviest = heaviestWeights(graph.csr);
  const linked = growth.newNodes.filter((node) => heaviest[node] > 0);
  const isZero = (node: number): boolean =>
    oldRows[node] >= 0 && model.row(oldRows[node]).every((value) => value === 0);
  const weightsFor = neighbourWeights(model, growth);
  const placement = planPlacement(linked, (node) => new Map([...weightsFor(node)].filter(([other]) => !isZero(other))));
  return { ...growth, placement };
}

// A walk along a metapath is a plain random walk on states (place on the metapath, node of that place's type).

import type { Runtime } from "../../compute/runtime/runtime.ts";
import { range } from "../../core/arrays.ts";
import { type Csr, type NodeTypes, transpose } from "../../core/graph/csr.ts";
import type { WalkSource } from "./block.ts";
import type { Metapath } from "./metapaths.ts";
import { randomWalks, type WalkSettings } from "./random-walks.ts";

export interface MetapathSource extends WalkSource {
  /** 1 for each node that the walks made so far have led to or from. */
  walked: Uint8Array;
}

interface States {
  graph: Csr;
  nodes: Uint32Array;
  /** The states at the first place of each metapath. */
  origins: Uint32Array;
}

function statesOf({ nodeCount, offsets, targets, weights }: Csr, { names, of }: NodeTypes, paths: Metapath[]): States {
  const eachNode = range(nodeCount + 1);
  const byType = transpose({ offsets: eachNode, targets: Uint32Array.from(of), weights: null }, names.length);
  const membersOf = (type: number): Uint32Array =>
    byType.targets.subarray(byType.offsets[type], byType.offsets[type + 1]);
  const rankInType = new Uint32Array(nodeCount);
  for (const [index, node] of byType.targets.entries()) rankInType[node] = index - byType.offsets[of[node]];

  const places = paths.flat().map(membersOf);
  const nodes = new Uint32Array(places.reduce((sum, members) => sum + members.length, 0));
  const firstStates = [0];
  for (const [place, members] of places.entries()) {
    nodes.set(members, firstStates[place]);
    firstStates.push(firstStates[place] + members.length);
  }
  const nextPlaces: number[] = [];
  const origins: number[] = [];
  for (const path of paths) {
    const first = nextPlaces.length;
    for (let step = 1; step <= path.length; step++) nextPlaces.push(first + (step % path.length));
    for (let state = firstStates[first]; state < firstStates[first + 1]; state++) origins.push(state);
  }

  const eachStep = (visit: (state: number, arc: number, next: number) => void): void => {
    for (const [place, next] of nextPlaces.entries()) {
      const type = of[places[next][0]];
      for (let state = firstStates[place]; state < firstStates[place + 1]; state++) {
        for (let arc = offsets[nodes[state]]; arc < offsets[nodes[state] + 1]; arc++) {
          if (of[targets[arc]] === type) visit(state, arc, firstStates[next] + rankInType[targets[arc]]);
        }
      }
    }
  };
  const ends = new Uint32Array(nodes.length + 1);
  eachStep((state) => ends[state + 1]++);
  for (let state = 0; state < nodes.length; state++) ends[state + 1] += ends[state];
  const stepCount = ends[nodes.length];
  const rows = { offsets: ends, targets: new Uint32Array(stepCount), weights: weights && new Float32Array(stepCount) };
  let step = 0;
  eachStep((_, arc, next) => {
    if (weights && rows.weights) rows.weights[step] = weights[arc];
    rows.targets[step++] = next;
  });
  const graph = { ...rows, nodeCount: nodes.length, directed: true, types: null };
  return { graph, nodes, origins: Uint32Array.from(origins) };
}

/**
 * Walks from each node of a metapath's first type. A step goes to a neighbour of the next type, drawn by weight,
 * and a walk stops where there is none.
 */
export function metapathWalks(
  runtime: Runtime,
  graph: Csr,
  types: NodeTypes,
  paths: Metapath[],
  settings: WalkSettings,
  seed: number,
): MetapathSource {
  const { graph: states, nodes: nodeOf, origins } = statesOf(graph, types, paths);
  const source = randomWalks(runtime, states, settings, seed, origins);
  const walked = new Uint8Array(graph.nodeCount);
  return {
    ...source,
    walked,
    async fill(block, first, end) {
      await source.fill(block, first, end);
      const { nodes, starts, ends, count } = block;
      for (let walk = 0; walk < count; walk++) {
        const moved = Number(ends[walk] - starts[walk] > 1);
        for (let place = starts[walk]; place < ends[walk]; place++) {
          nodes[place] = nodeOf[nodes[place]];
          walked[nodes[place]] |= moved;
        }
      }
    },
  };
}

// What `extend` and `embed --init` do with a model that has features.

import { type RunOptions, runJob } from "../../compute/worker/run.ts";
import { numberIn, range } from "../../core/arrays.ts";
import { Embedding, type Model } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { properArcs } from "../../core/graph/arcs.ts";
import type { Rows } from "../../core/graph/csr.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { rowsMeant } from "../../core/graph/typed-ids.ts";
import { counted } from "../../core/words.ts";
import { addNodes } from "../growth/add-nodes.ts";
import type { Growth } from "../growth/growth.ts";
import { placeNodes } from "../growth/placement.ts";
import type { FeatureSpace } from "./blocks.ts";
import { type DescribedGraph, describeAgain, type FeatureRequest } from "./describe.ts";
import { encodeFeatures } from "./encode.ts";
import { fingerprint } from "./leak.ts";
import { featureModelOf, hasFeatures } from "./model.ts";
import placeJob from "./place.job.ts";

/** A grown graph with its features, in the space of an earlier model. */
export type Redescribed = DescribedGraph & { space: FeatureSpace };

export function describeFor(
  old: Embedding,
  graph: Graph,
  request: FeatureRequest,
  note?: RunOptions["onNote"],
): Redescribed {
  const { space, ...encoding } = featureModelOf(old);
  return { ...describeAgain(graph, request, encoding, (id) => rowsMeant(old, id).length > 0, note), space };
}

/** The graph's part of a model with features, as far as its block keeps it: a refresh is turned to match this. */
export function graphPartOf(old: Embedding, described: Redescribed | undefined): Embedding {
  if (!hasFeatures(old)) return old;
  if (!described) {
    throw new NodevecError("The model was made with node features, and refreshing it needs them too.", {
      cures: [{ options: { init: undefined }, effect: "embed the graph alone, in a new space" }],
    });
  }
  const { size, dimensions, idTable, types, model } = old;
  const { widths, graphBasis } = described.space;
  const vectors = new Float32Array(size * dimensions);
  for (let row = 0; row < size; row++) {
    const block = old.row(row).subarray(dimensions - widths.graph);
    for (let j = 0; j < dimensions; j++) {
      let sum = 0;
      for (let k = 0; k < block.length; k++) sum += block[k] * graphBasis[j * block.length + k];
      vectors[row * dimensions + j] = sum;
    }
  }
  return new Embedding({ ids: idTable, vectors, dimensions, types, model });
}

/** The new nodes and then their old neighbours, with the arcs of the new ones. */
function surroundings({ newNodes, edges }: Growth): { nodes: number[]; graph: Rows } {
  const { offsets, targets, weights } = properArcs(edges);
  const places = new Map(newNodes.map((node, place) => [node, place]));
  const arcs = newNodes.flatMap((node) =>
    Array.from({ length: offsets[node + 1] - offsets[node] }, (_, at) => offsets[node] + at),
  );
  const ends = Uint32Array.from(arcs, (arc) => numberIn(places, targets[arc]));
  const starts = new Uint32Array(places.size + 1).fill(arcs.length, 1);
  newNodes.forEach((node, place) => {
    starts[place + 1] = starts[place] + offsets[node + 1] - offsets[node];
  });
  const graph = { offsets: starts, targets: ends, weights: weights && Float32Array.from(arcs, (arc) => weights[arc]) };
  return { nodes: [...places.keys()], graph };
}

/** The graph's block of each row, with those of the new nodes placed as any embedding's are. Nodes out of reach stay zero. */
async function graphBlocks(
  grown: Embedding,
  oldSize: number,
  width: number,
  growth: Growth,
  rowOf: (node: number) => number,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const values = new Float32Array(grown.size * width);
  for (let row = 0; row < oldSize; row++) values.set(grown.row(row).subarray(grown.dimensions - width), row * width);
  await placeNodes({ values, columns: width, rowOf }, { ...growth.placement, unreachable: new Set() }, signal);
  return values;
}

/** `addNodes` for a model that may have features. Without `described`, new nodes take after their neighbours. */
export async function addDescribedNodes(
  old: Embedding,
  growth: Growth,
  described: Redescribed | undefined,
  run: RunOptions,
): Promise<Embedding> {
  const { newNodes, oldRows } = growth;
  if (!described || newNodes.length === 0) {
    if (hasFeatures(old) && newNodes.length > 0)
      run.onNote?.("The model has node features, and the new nodes were given none.");
    return addNodes(old, growth, run);
  }
  const { table, encoders, space } = described;
  const rows = Int32Array.from(newNodes, (node) => described.rows[node]);
  const features = encodeFeatures(encoders, table, rows);
  const grown = await addNodes(old, growth, run, (node) => described.features.known[node] === 1);
  run.onNote?.(`${counted(features.known.filter(Boolean).length, "new node")} had features.`);

  const { nodes, graph } = surroundings(growth);
  const newRows = new Map(newNodes.map((node, place) => [node, old.size + place]));
  const rowOf = (node: number): number =>
    newRows.get(node) ?? oldRows[node] ?? growth.absentRows[node - oldRows.length];
  const { dimensions } = grown;
  const { tensors, details } = grown.model as Model;
  const width = space.widths.graph;
  const blocks = await graphBlocks(grown, old.size, width, growth, rowOf, run.signal);
  const blockOf = (node: number): Float32Array => blocks.subarray(rowOf(node) * width, (rowOf(node) + 1) * width);
  const vectors = new Float32Array(nodes.length * dimensions);
  nodes.forEach((node, place) => {
    vectors.set(grown.row(rowOf(node)), place * dimensions);
    vectors.set(blockOf(node), (place + 1) * dimensions - width);
  });
  const degrees = Uint32Array.from(nodes, (node) =>
    Math.max(tensors.degrees?.data[rowOf(node)] ?? 0, growth.edges.offsets[node + 1] - growth.edges.offsets[node]),
  );
  const apart = range(newNodes.length).filter((place) => blockOf(newNodes[place]).every((value) => value === 0));
  const work = dimensions * (features.dense.length + features.sparse.targets.length + 10 * graph.targets.length);
  const placed = await runJob(placeJob, { graph, degrees, vectors, features, apart, space }, run, { work });
  newNodes.forEach((_, place) => {
    const vector = placed.subarray(place * dimensions, (place + 1) * dimensions);
    // A group of new nodes with no features and no old neighbour keeps the direction that it was given.
    if (vector.some(Boolean)) grown.row(old.size + place).set(vector);
  });
  const { fingerprinted } = details.features as { fingerprinted: string[] };
  tensors["features.fingerprints"]?.data.set(
    fingerprint({ table, rows }, fingerprinted),
    old.size * fingerprinted.length,
  );
  return grown;
}

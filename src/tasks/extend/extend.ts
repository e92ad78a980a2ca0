import { type RunOptions, splitOptions } from "../../compute/worker/run.ts";
import type { Embedding } from "../../core/embedding.ts";
import { csrFromArcs } from "../../core/graph/csr.ts";
import { Graph, type GraphInput, toGraph } from "../../core/graph/graph.ts";
import { IdTable } from "../../core/graph/ids.ts";
import { type FeatureOptions, splitFeatureOptions } from "../../embed/features/describe.ts";
import { addDescribedNodes, describeFor } from "../../embed/features/grow.ts";
import { type GrowthOptions, growthOf } from "../../embed/growth/growth.ts";

export type ExtendOptions = GrowthOptions & FeatureOptions & RunOptions;

/** A graph with no nodes, and the model's types. */
function emptyGraph({ types }: Embedding): Graph {
  const none = new Uint32Array(0);
  const csr = csrFromArcs(0, { sources: none, targets: none, weights: null }, false);
  return new Graph(new IdTable(), { ...csr, types: types && { names: types.names, of: new Uint16Array(0) } });
}

/**
 * Gives vectors to the new nodes of a grown graph, or of its new edges alone. Every row of `old` keeps its place, its
 * id and its bytes, and the new rows follow. The result can be extended again. With `nodeFeatures`, the graph may be `[]`.
 */
export async function extend(old: Embedding, input: GraphInput, options: ExtendOptions = {}): Promise<Embedding> {
  const [run, own] = splitOptions(options);
  const [request, settings] = splitFeatureOptions(own);
  run.signal?.throwIfAborted();
  const hasNoEdges = request !== undefined && Array.isArray(input) && input.length === 0;
  const graph = hasNoEdges ? emptyGraph(old) : await toGraph(input);
  const described = request && describeFor(old, graph, request, run.onNote);
  const onlyNew = hasNoEdges || settings.onlyNew;
  return addDescribedNodes(
    old,
    growthOf(old, described?.graph ?? graph, { onlyNew, halfLife: settings.halfLife }, run.onNote),
    described,
    run,
  );
}

import { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { CollectionBuilder } from "../../core/graph/collection.ts";
import { Graph } from "../../core/graph/graph.ts";
import { IdTable } from "../../core/graph/ids.ts";
import type { LabelsInput } from "../../core/labels-input.ts";
import { resolveOptions } from "../../core/options.ts";
import { embed } from "../../embed/embed.ts";
import type { MethodOptions } from "../../embed/methods/config.ts";
import { type CollectedGraph, subgraphMembers, withLabels } from "./collection-input.ts";
import { type EmbedGraphsOptions, embedGraphs } from "./embed-graphs.ts";
import { poolRows, withVirtualNodes } from "./pooling.ts";
import { poolOption } from "./role-space.ts";

export type EmbedSubgraphsOptions = EmbedGraphsOptions & MethodOptions;

async function byPosition(graph: Graph, groups: number[][], options: EmbedSubgraphsOptions): Promise<Float32Array> {
  const { pool: asked, model, ...rest } = options;
  if (model)
    throw new NodevecError("A model and a method cannot both place the subgraphs.", {
      cures: [
        { options: { method: undefined }, effect: "place them by shape" },
        { options: { model: undefined }, effect: "place them by position" },
      ],
    });
  const { pool } = resolveOptions({ pool: poolOption }, { pool: asked }, "embed-graphs");
  if (pool !== "virtual-node") {
    const { vectors: values, dimensions } = await embed(graph, rest);
    return poolRows({ values, dimensions }, groups, pool);
  }
  const grown = withVirtualNodes(graph.csr, groups);
  const numbers = new IdTable();
  for (let node = 0; node < grown.nodeCount; node++) numbers.addNumber(node);
  const { vectors, dimensions } = await embed(new Graph(numbers, grown), rest);
  return vectors.slice(graph.nodeCount * dimensions);
}

/**
 * Gives each named subgraph a vector. `memberships` gives the subgraphs of each node, as labels are given.
 * Subgraphs are alike by their shape or, with a `method`, by where they lie in the graph.
 */
export async function embedSubgraphs(
  input: CollectedGraph,
  memberships: LabelsInput,
  options: EmbedSubgraphsOptions = {},
): Promise<Embedding> {
  const whole = await withLabels(input);
  const members = subgraphMembers(whole.graph, memberships, options.onNote);
  if (options.method) {
    const vectors = await byPosition(whole.graph, [...members.values()], options);
    return new Embedding({ ids: members.keys(), vectors, dimensions: vectors.length / members.size });
  }
  const builder = new CollectionBuilder();
  for (const [name, nodes] of members) builder.add(name, whole, nodes);
  return embedGraphs(builder.build(), options);
}

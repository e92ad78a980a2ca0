import type { RunOptions } from "../../compute/worker/run.ts";
import { NodevecError } from "../../core/errors.ts";
import { type GraphInput, type NodeId, toGraph } from "../../core/graph/graph.ts";
import type { Labels } from "../../core/graph/labels.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { named } from "../../core/option-names.ts";
import { counted, quote } from "../../core/words.ts";
import { groupByName, labelledIds } from "../../learn/classification/match-labels.ts";
import { agreement, bestMatchF1, modularity } from "../../learn/clustering/scores.ts";
import type { Clusters } from "../cluster/cluster.ts";

/** The result of `cluster`; the members of each community; or each id's cluster(s), as a Map or an object. */
export type ClustersInput =
  | Pick<Clusters, "assignments">
  | { communities: readonly (readonly NodeId[])[] }
  | readonly (readonly NodeId[])[]
  | ReadonlyMap<NodeId, NodeId | readonly NodeId[]>;

export interface EvaluateClustersOptions extends Pick<RunOptions, "onNote"> {
  /** The known classes, for NMI, ARI and best-match F1. Only labelled nodes count. */
  labels?: LabelsInput;
  /** For modularity. */
  graph?: GraphInput;
}

/** A score is null if its input was not given. NMI and ARI are also null where clusters or classes overlap. */
export interface ClusterEvaluation {
  /** Nodes that have a cluster. */
  nodes: number;
  clusters: number;
  overlapping: boolean;
  nmi: number | null;
  ari: number | null;
  bestMatchF1: number | null;
  modularity: number | null;
}

function toClusters(input: ClustersInput): Labels {
  if ("assignments" in input) return toLabels(input.assignments);
  if ("communities" in input) return toClusters(input.communities);
  if ("get" in input) return toLabels(input);
  return toLabels(input.flatMap((members, index) => members.map((id) => [id, index] as const)));
}

function overlaps(groups: Labels): boolean {
  return [...groups.values()].some((list) => new Set(list).size > 1);
}

/** Those of `ids` that have a cluster. There must be some. */
function clustered(clusters: Labels, ids: readonly string[], kind: string, note: RunOptions["onNote"]): string[] {
  const found = ids.filter((id) => clusters.get(id)?.length);
  if (found.length === 0) {
    const examples =
      ids.length > 0
        ? ` They look like ${quote(ids[0])}, and the clusters' like ${quote([...clusters.keys()][0])}.`
        : "";
    throw new NodevecError(`No ${kind} is in a cluster.${examples} Check that both use the same ids.`);
  }
  if (found.length < ids.length) note?.(`In no cluster: ${counted(ids.length - found.length, kind)}.`);
  return found;
}

function againstLabels(clusters: Labels, labels: Labels, note: RunOptions["onNote"]): Partial<ClusterEvaluation> {
  const labelled = labelledIds(labels);
  const both = clustered(clusters, labelled, "labelled node", note);
  const [truth, found] = [labels, clusters].map((groups) => groupByName(groups, labelled));
  if (truth.names.length === 1) {
    throw new NodevecError(`Every labelled node has the class ${quote(truth.names[0])}. Label a second class.`);
  }
  const scores = { bestMatchF1: bestMatchF1(truth.membership, found.membership) };
  if (overlaps(labels) || overlaps(clusters)) {
    note?.(`NMI and ARI are left out: some nodes have several ${overlaps(labels) ? "labels" : "clusters"}.`);
    return scores;
  }
  return { ...scores, ...agreement(groupByName(labels, both).membership, groupByName(clusters, both).membership) };
}

/** Scores clusters or overlapping communities against known labels, on their graph, or both. */
export async function evaluateClusters(
  input: ClustersInput,
  { labels, graph, onNote }: EvaluateClustersOptions = {},
): Promise<ClusterEvaluation> {
  if (!labels && !graph)
    throw new NodevecError(`Nothing to score the clusters by. Pass ${named("labels")}, ${named("graph")} or both.`);
  const clusters = toClusters(input);
  const names = new Set([...clusters.values()].flat());
  if (names.size === 0) throw new NodevecError("No node has a cluster.");
  const result: ClusterEvaluation = {
    nodes: [...clusters.values()].filter((list) => list.length > 0).length,
    clusters: names.size,
    overlapping: overlaps(clusters),
    ...{ nmi: null, ari: null, bestMatchF1: null, modularity: null },
    ...(labels && againstLabels(clusters, toLabels(labels), onNote)),
  };
  if (!graph) return result;
  const { ids, csr } = await toGraph(graph);
  clustered(clusters, ids, "graph node", onNote);
  return { ...result, modularity: modularity(csr, groupByName(clusters, ids).membership) };
}

import { NodevecError } from "../../core/errors.ts";
import { findRow } from "../../core/find-rows.ts";
import { withoutSelfLoops } from "../../core/graph/arcs.ts";
import type { Csr } from "../../core/graph/csr.ts";
import { Graph, type GraphInput, type NodeId } from "../../core/graph/graph.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions, type Settings, withDefault } from "../../core/options.ts";
import { Random } from "../../core/random.ts";
import { counted, quote } from "../../core/words.ts";
import { type ListScores, ListTally } from "../../learn/metrics.ts";
import type { Pairs } from "../../learn/pair-features.ts";
import { edgesOf, splitEdges, splitLatest } from "../links/edge-split.ts";
import { type FitLinksOptions, type FitPlan, planFit, runFit } from "../links/fit-links.ts";
import { popularRanking } from "../links/fit-ranking.ts";
import type { FittedLinks } from "../links/fitted.ts";
import { linkOptions } from "../links/link-model.ts";
import { answer, needsOf } from "../links/links.ts";
import { askNodes } from "../links/questions.ts";
import { typeNamed } from "../links/sides.ts";
import { linkScoreOptions } from "./scores.ts";

/** A fifth is what benchmarks of recommenders usually hold out. */
export const topLinkOptions = { ...linkOptions, hide: withDefault(linkScoreOptions.hide, 0.2) };

export type EvaluateTopLinksOptions = Partial<Settings<typeof topLinkOptions>> &
  FitLinksOptions & {
    /** The links to find, each as its source and its target. Default: edges that are hidden from the graph. */
    test?: Iterable<readonly [NodeId, NodeId]>;
  };

export interface TopLinkEvaluation extends ListScores {
  top: number;
  /** Where the links to find came from: the caller, the graph's latest edges, or edges taken at random. */
  split: "test" | "latest" | "random";
  /** How many sources have links to find. The scores are means over them. */
  sources: number;
  /** How many links they have to find. */
  links: number;
  /** The same scores for lists of the most popular nodes. */
  popularity: ListScores;
}

interface Task extends Pick<TopLinkEvaluation, "split"> {
  graph: Graph;
  pairs: [string, string][];
}

/** The ids of `edges`. An undirected edge is a link of both ends or, unless `isEitherWay`, of the one whose type is first. */
function linksOf({ ids, types, directed }: Graph, { sources, targets }: Pairs, isEitherWay: boolean): Task["pairs"] {
  const arcs = Array.from(sources, (u, i) => [u, targets[i]]);
  const ways = directed ? arcs : arcs.flatMap((arc) => [arc, arc.toReversed()]);
  const kept = ways.filter(([u, v]) => directed || isEitherWay || !types || types.of[u] <= types.of[v]);
  return kept.map(([u, v]) => [ids[u], ids[v]]);
}

function ownSplit({ graph, seed }: FitPlan, hide: number, isEitherWay: boolean): Task {
  const edges = withoutSelfLoops(graph.csr);
  const task = (split: Task["split"], residual: Csr, hidden: Pairs): Task => ({
    split,
    graph: new Graph(graph.idTable, residual),
    pairs: linksOf(graph, hidden, isEitherWay),
  });
  if (!edges.times) {
    // The model draws its own held-out edges from the seed's first streams.
    const { residual, test } = splitEdges(edges, hide, new Random(seed, 2 ** 16));
    return task("random", residual, edgesOf(test));
  }
  const { residual, later } = splitLatest(edges, hide);
  if (later.sources.length > 0) return task("latest", residual, later);
  throw new NodevecError("None of the latest edges joins two nodes that had an edge before.", {
    cures: [{ options: { time: false }, effect: "hide edges at random" }],
  });
}

function givenTest(graph: Graph, test: NonNullable<EvaluateTopLinksOptions["test"]>): Task {
  const spelling = (id: NodeId): string => graph.ids[findRow(graph, String(id))] ?? String(id);
  return { split: "test", graph, pairs: Array.from(test, ([u, v]) => [spelling(u), spelling(v)]) };
}

/** The targets of each source. A source that the graph lacks may be of any type. */
function wantedOf({ graph, pairs }: Task, sourceType: string | undefined): Map<string, Set<string>> {
  if (sourceType !== undefined) typeNamed(graph.types, sourceType);
  const wanted = new Map<string, Set<string>>();
  for (const [source, target] of pairs) {
    if (sourceType !== undefined && graph.has(source) && graph.typeOf(source) !== sourceType) continue;
    wanted.set(source, (wanted.get(source) ?? new Set<string>()).add(target));
  }
  return wanted;
}

/** Fits a link model, and scores its top lists by recall and NDCG on links that it has not seen. */
export async function evaluateTopLinks(
  input: GraphInput,
  options: EvaluateTopLinksOptions = {},
): Promise<TopLinkEvaluation> {
  const { top: length, sourceType: type, hide: share, test, ...fitOptions } = options;
  const { top, sourceType, hide } = resolveOptions(
    topLinkOptions,
    { top: length, sourceType: type, hide: share },
    "evaluate links",
  );
  if (test && share !== undefined) {
    throw new NodevecError(`With ${named("test")} no edge is hidden.`, {
      cures: [{ options: { hide: undefined }, effect: "go on" }],
    });
  }
  const plan = await planFit(input, fitOptions, "evaluate links");
  const task = test ? givenTest(plan.graph, test) : ownSplit(plan, hide, sourceType !== undefined);
  const { graph, split } = task;
  const wanted = wantedOf(task, sourceType);
  const known = [...wanted.keys()].filter((source) => graph.has(source));
  const stranger = [...wanted.keys()].find((source) => !graph.has(source));
  if (known.length === 0) {
    const found =
      stranger === undefined
        ? "There are no links to find."
        : `No source of a link to find is in the graph, such as ${quote(stranger)}. Use the graph's ids.`;
    throw new NodevecError(found);
  }
  if (stranger !== undefined) {
    const count = counted(wanted.size - known.length, "source");
    plan.run.onNote?.(`Gave the score 0 to ${count} that the graph lacks, such as ${quote(stranger)}.`);
  }
  const request = askNodes(graph, known, top);
  // The model's notes would give a second set of scores, from edges that it holds out itself.
  const quiet = { ...plan, graph, run: { ...plan.run, onNote: undefined } };
  const { fitted } = await runFit(quiet, { only: needsOf(request.question, graph).only });
  const score = async (rankings: FittedLinks["rankings"]): Promise<ListScores> => {
    const lists = new Map(Array.from(wanted.keys(), (source) => [source, [] as string[]]));
    for (const { source, target } of await answer({ ...fitted, rankings }, request, plan.run))
      lists.get(source)?.push(target);
    const tally = new ListTally(top);
    for (const [source, targets] of wanted) tally.add(lists.get(source) as string[], targets);
    return tally.scores();
  };
  const links = [...wanted.values()].reduce((sum, { size }) => sum + size, 0);
  const own = await score(fitted.rankings);
  const popularity = await score(fitted.rankings.map(() => popularRanking(fitted.graph)));
  return { top, split, sources: wanted.size, links, ...own, popularity };
}

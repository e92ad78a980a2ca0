import { pause } from "../../compute/worker/local.ts";
import { openLocalJob, type RunOptions } from "../../compute/worker/run.ts";
import { NodevecError } from "../../core/errors.ts";
import { findRow } from "../../core/find-rows.ts";
import type { NodeId } from "../../core/graph/graph.ts";
import { findTyped, rowsMeant, type TypedIds } from "../../core/graph/typed-ids.ts";
import { type ListLimits, listOfIds, resolveListOptions, type Scored } from "../../core/list-options.ts";
import { integer, type Settings, text } from "../../core/options.ts";
import { quote } from "../../core/words.ts";
import { loadVectors } from "../../learn/vectors.ts";
import { bestLinks, type LinkAnswer, type LinkQuestion } from "./answers.ts";
import { popularRanking } from "./fit-ranking.ts";
import { type HeldOutScores, rankingGroup, type StoredLinks } from "./fitted.ts";
import { PairScorer } from "./pair-scorer.ts";
import { Ranker } from "./ranker.ts";
import { typeNamed } from "./sides.ts";
import { Timeline } from "./timeline.ts";

export const linkOptions = {
  top: integer(1, 10_000, 10, "links to give for each node"),
  sourceType: text(undefined, "list links only for the nodes of this type, such as the users"),
};

export type TopOptions = Partial<Settings<typeof linkOptions>> & ListLimits;

/** A node that the graph has not seen, such as a new user. */
export interface Basket {
  /** The nodes that it has linked to, oldest first. Unknown ids are ignored. */
  neighbours: Iterable<NodeId>;
}

/** A node of the graph, or a basket. */
type Source = { type: number } & ({ node: number } | { basket: Uint32Array });

/** Lists and scores links, synchronously. `fitLinks` makes one, and `readLinkModel` reads one. */
export class LinkModel {
  private readonly nodes: TypedIds;

  constructor(
    /** What a model file holds. It is not part of the interface, and may change. */
    readonly stored: StoredLinks,
    private readonly ranker: Ranker,
    private readonly scorer: PairScorer,
  ) {
    this.nodes = { idTable: stored.idTable, types: stored.fitted.graph.types };
  }

  /** Of `score`, on held-out edges against random non-edges. Null for a graph that has none to spare, such as a tree. */
  get auc(): number | null {
    return this.stored.fitted.auc;
  }

  /** Recall and NDCG of `top` on held-out edges, beside those of popularity, for each type of source. */
  get heldOut(): readonly HeldOutScores[] {
    return this.stored.fitted.heldOut;
  }

  /** Whether the graph has a node with this id and, if one is given, this type. */
  has(id: NodeId, type?: string): boolean {
    const { nodes } = this;
    if (type === undefined) return rowsMeant(nodes, String(id)).length > 0;
    return findTyped(nodes, typeNamed(nodes.types, type), String(id)) >= 0;
  }

  /**
   * The likeliest new links of a node or of a basket, best first. `sourceType` settles an id that two types share. For a
   * basket it defaults to the type that most often links to such neighbours.
   */
  top(query: NodeId | Basket, options: TopOptions = {}): Scored[] {
    const { top, sourceType, exclude, filter } = resolveListOptions(linkOptions, options, "top");
    const source = typeof query === "object" ? this.basketOf(query, sourceType) : this.sourceOf(query, sourceType);
    const refused = exclude.flatMap((id) => rowsMeant(this.nodes, String(id)));
    return filter ? this.rankFiltered(source, top, refused, filter) : this.rank(source, top, refused);
  }

  /** From 0 to 1, how a pair weighs against a random non-edge. An edge scores 1, and a pair with an unknown id 0. */
  score(source: NodeId, target: NodeId): number {
    const { pairing } = this.ranker;
    const [sources, targets] = [source, target].map((id) => rowsMeant(this.nodes, String(id)));
    if (sources.length === 0 || targets.length === 0) return 0;
    // Where two types share an id, the types that an edge joins settle it, and then the order of the columns.
    const pairs = sources.flatMap((u) => targets.map((v) => [u, v]));
    const [u, v] = pairs.find(([a, b]) => pairing.allows(a, b)) ?? pairs[0];
    return this.scorer.score({ sources: Uint32Array.of(u), targets: Uint32Array.of(v) })[0];
  }

  /** For `links`, which asks in node numbers. It is not part of the interface, and may change. */
  answer(question: LinkQuestion): LinkAnswer {
    if ("pairs" in question) return { scores: this.scorer.score(question.pairs) };
    return bestLinks(this.ranker, this.stored.fitted, question.nodes, question.top);
  }

  private sourceOf(id: NodeId, type: string | undefined): Source {
    const { nodes } = this;
    const node =
      type === undefined ? findRow(nodes, String(id)) : findTyped(nodes, typeNamed(nodes.types, type), String(id));
    if (node >= 0) return { node, type: this.ranker.pairing.typeOf[node] };
    throw new NodevecError(
      `No ${type ?? "node"} has the id ${quote(String(id))}. For a new node, pass its { neighbours }.`,
    );
  }

  private basketOf(query: Basket, given: string | undefined): Source {
    const { pairing } = this.ranker;
    const ids = listOfIds(query?.neighbours, "A query is an id, or { neighbours } with a list of ids");
    const meant = ids.map((id) => rowsMeant(this.nodes, String(id)));
    // An id that both sides have is taken for the second, as in a basket of items.
    const likeliest = meant.flatMap((rows) => rows.slice(-1));
    const type = given === undefined ? pairing.usualSource(likeliest) : typeNamed(this.nodes.types, given);
    const open = pairing.openTo(type);
    const rows = meant.flatMap((some) => some.find((row) => open[pairing.typeOf[row]]) ?? []);
    // Of a repeated id, the latest counts.
    return { type, basket: Uint32Array.from(new Set(rows.reverse())).reverse() };
  }

  private rank(source: Source, top: number, refused: number[], keep: number = top): Scored[] {
    const { ranker, nodes } = this;
    const { type } = source;
    const node = "node" in source ? source.node : ranker.timeline.setBasket(source.basket);
    const left = "node" in source ? refused : [...refused, ...source.basket];
    const { graph, rankings } = this.stored.fitted;
    // The perceptrons have not learnt from sources with no edge.
    const isEmpty = "basket" in source && source.basket.length === 0;
    const ranking = isEmpty ? popularRanking(graph) : rankings[rankingGroup(type)];
    const { indices, scores } = ranker.rank({ type, sources: Uint32Array.of(node), refused: left }, top, ranking, keep);
    const found: Scored[] = [];
    for (let at = 0; indices[at] >= 0; at++) found.push({ id: nodes.idTable.at(indices[at]), score: scores[at] });
    return found;
  }

  /** Kernels cannot call `filter`. It is asked about the usual candidates and, if too few pass, about every node. */
  private rankFiltered(source: Source, top: number, refused: number[], filter: (id: string) => boolean): Scored[] {
    const { idTable } = this.nodes;
    const { pairing } = this.ranker;
    const kept: Scored[] = [];
    for (const link of this.rank(source, top, refused, Infinity)) {
      if (filter(link.id) && kept.push(link) === top) return kept;
    }
    const open = pairing.openTo(source.type);
    for (let node = 0; node < idTable.size; node++) {
      if (open[pairing.typeOf[node]] && !filter(idTable.at(node))) refused.push(node);
    }
    return this.rank(source, top, refused);
  }
}

/** Loads a fitted model on the calling thread. */
export async function openLinkModel(stored: StoredLinks, run: RunOptions): Promise<LinkModel> {
  const { fitted } = stored;
  const { runtime } = await openLocalJob(run);
  const unit = loadVectors(runtime, fitted.vectors);
  await pause(run.signal);
  const timeline = new Timeline(fitted.graph, unit);
  await pause(run.signal);
  const ranker = new Ranker(timeline);
  await pause(run.signal);
  return new LinkModel(stored, ranker, new PairScorer(fitted, unit));
}

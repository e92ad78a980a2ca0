import { type RunOptions, splitOptions } from "../../compute/worker/run.ts";
import { NodevecError } from "../../core/errors.ts";
import type { NodeId } from "../../core/graph/graph.ts";
import { type ListLimits, listOfIds, resolveListOptions, type Scored } from "../../core/list-options.ts";
import { resolveOptions, type Settings, text } from "../../core/options.ts";
import { quote } from "../../core/words.ts";
import { effortFor } from "../../learn/neighbours/ivf.ts";
import type { Effort } from "../../learn/neighbours/neighbour-index.ts";
import { gatherRows } from "../../learn/vectors.ts";
import { RECALL_TOP } from "./cells.job.ts";
import type { IndexedNodes } from "./indexed-nodes.ts";
import { IndexedVectors } from "./indexed-vectors.ts";
import { checkedVector, searchOptions, typeInId } from "./query.ts";

/** An id, a list of ids, or a vector. */
export type IndexQuery = NodeId | Iterable<NodeId> | Float32Array | Float64Array;

export type SearchOptions = Partial<Settings<typeof searchOptions>> & ListLimits;

interface Hit {
  row: number;
  score: number;
}

const addOptions = { type: text(undefined, "the type of the node") };
/** A search is repeated over this many times more rows while a filter leaves too few, or if its query is far. */
const WIDENING = 4;
/**
 * Rows left out, such as what a user has seen, are often the nearest, so each widens the search like this many more
 * results. Without Gowalla's 100 nearest items, a user's recall was 0.89 at 0.
 */
const EXCLUDED_DEPTH = 4;
/** Past this share of the rows, asking the filter about every row is quicker than ranking them. */
const MOST_RANKED = 1 / 16;

/** The nodes of an embedding, ready to be searched. `createIndex` makes one. */
export class EmbeddingIndex {
  constructor(
    private vectors: IndexedVectors,
    private readonly nodes: IndexedNodes,
  ) {}

  get metric(): "cosine" | "dot" {
    return this.vectors.settings.metric;
  }

  /** The share of the 10 nearest neighbours that it found for a sample of its own rows. It is 1 if exact. */
  get recall(): number {
    return this.vectors.tuning.recall;
  }

  get size(): number {
    return this.nodes.size;
  }

  get dimensions(): number {
    return this.vectors.dimensions;
  }

  has(id: NodeId): boolean {
    return this.nodes.has(String(id)) || this.nodes.find(String(id)) >= 0;
  }

  /** The nodes most like a node, the mean of several (themselves left out) or a vector, best first. */
  search(query: IndexQuery, options: SearchOptions = {}): Scored[] {
    const { nodes } = this;
    const { top, type, exclude, filter } = resolveListOptions(searchOptions, options, "search");
    const [vector, own] = this.resolve(query);
    const wanted = type === undefined ? 0 : nodes.tagOf(type);
    const excluded = exclude.map((id) => nodes.find(String(id)));
    const refused = [...own, ...excluded.filter((row) => row >= 0)];
    const depth = EXCLUDED_DEPTH * Math.max(0, refused.length - 1);
    const rank = (k: number, isExact: boolean): Hit[] => {
      const within = (effort: Effort): Hit[] => this.rank(vector, k, effort, wanted, refused);
      if (isExact) return within({});
      const hits = within(this.effortFor(k + depth));
      const [isVeryFar, isFar] = this.farness(vector, hits);
      if (isVeryFar || (isFar && refused.length > 1)) return within({});
      // Recall was measured on plain searches by one id, the far ones included.
      return isFar && (own.length === 0 || wanted) ? within(this.effortFor(k, WIDENING)) : hits;
    };
    const hits = filter ? this.rankFiltered(rank, top, filter, refused) : rank(top, false);
    return hits.map(({ row, score }) => ({ id: nodes.idAt(row), score }));
  }

  /** Adds a node, which the next search can find. Its `type` defaults to what precedes a colon in its id. */
  add(id: NodeId, vector: ArrayLike<number>, options: { type?: string } = {}): void {
    const { nodes, dimensions } = this;
    const name = String(id);
    const { type = typeInId(name) } = resolveOptions(addOptions, options, "add");
    if (nodes.has(name)) throw new NodevecError(`The index already has the id ${quote(name)}.`);
    const values = checkedVector(dimensions, vector, "vector");
    nodes.reserve();
    this.vectors.add(values);
    nodes.add({ id: name, type });
  }

  /**
   * Makes an approximate index fast again after many additions, which every search scans in full until then. It finds
   * new cells and measures `recall` again. The index can be searched and added to meanwhile.
   */
  async rebuild(options: RunOptions = {}): Promise<void> {
    const [run, given] = splitOptions(options);
    resolveOptions({}, given, "rebuild");
    const old = this.vectors;
    // Every row was checked as it came in.
    const source = { rows: (wanted: Uint32Array) => gatherRows(old, wanted), check: () => {} };
    const fresh = await IndexedVectors.build(old, source, old.settings, run);
    while (fresh.size < this.size) fresh.add(this.vectors.row(fresh.size));
    this.nodes.moveTo(fresh.index.runtime);
    this.vectors = fresh;
  }

  /** The vector that a query stands for, and the rows that it names. */
  private resolve(query: IndexQuery): [Float32Array, number[]] {
    const { nodes, dimensions } = this;
    const isFloats = query instanceof Float32Array || query instanceof Float64Array;
    if (isFloats) return [checkedVector(dimensions, query), []];
    const items = listOfIds(query, "A query is an id, a list of ids or a vector");
    if (typeof query === "object" && !(query instanceof Set) && this.isVector(items)) {
      return [checkedVector(dimensions, items), []];
    }
    const rows = items.map((id) => nodes.rowOf(String(id)));
    const mean = new Float32Array(dimensions);
    for (const row of rows) {
      const vector = this.vectors.row(row);
      for (let j = 0; j < dimensions; j++) mean[j] += vector[j] / rows.length;
    }
    return [mean, rows];
  }

  /** Numbers are a vector if any is not whole, and ids if they are too few or too many. Else the ids must settle it. */
  private isVector(items: NodeId[]): items is number[] {
    if (!items.every((item) => typeof item === "number")) return false;
    if (!items.every(Number.isInteger)) return true;
    if (items.length !== this.dimensions) return false;
    if (!items.some((id) => this.has(id))) return true;
    throw new NodevecError(
      `These ${items.length} whole numbers could be ids or a vector. Pass ids as strings, or a vector as a Float32Array.`,
    );
  }

  /** Longer lists reach into more cells. The square root kept recall level from 10 to 1,000 rows on com-dblp. */
  private effortFor(top: number, widening: number = 1): Effort {
    const { budget } = this.vectors.tuning.effort;
    return budget === undefined ? {} : effortFor(widening * budget * Math.sqrt(Math.max(1, top / RECALL_TOP)));
  }

  /** For each of the tuning's low scores, whether a query lies still farther from its results. */
  private farness(vector: Float32Array, hits: Hit[]): boolean[] {
    const length = this.metric === "cosine" ? 1 : Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    const last = hits[Math.min(hits.length, RECALL_TOP) - 1]?.score ?? Infinity;
    return this.vectors.tuning.lowScores.map((score) => last < score * length);
  }

  /** The best `top` rows with the tag `wanted`, other than those `refused`. */
  private rank(vector: Float32Array, top: number, effort: Effort, wanted: number, refused: number[]): Hit[] {
    const { index } = this.vectors;
    const { tags } = this.nodes;
    const held = refused.map((row) => tags[row]);
    for (const row of refused) tags[row] = 0;
    try {
      // Tags cost a look-up for every row scanned, which the commonest search, by one id, can do without.
      const limits = wanted || refused.length > 1 ? { tags, wanted } : { own: Uint32Array.of(refused[0] ?? -1) };
      const { indices, scores } = index.runtime.scoped(() =>
        index.search(this.vectors.load(vector), Math.min(top, index.size), { ...effort, ...limits }),
      );
      const hits: Hit[] = [];
      for (let at = 0; indices[at] >= 0; at++) hits.push({ row: indices[at], score: scores[at] });
      return hits;
    } finally {
      for (const [at, row] of refused.entries()) tags[row] = held[at];
    }
  }

  /** Kernels cannot call `filter`, so it is asked about ever longer lists. The rows that it rejects join `refused`. */
  private rankFiltered(
    rank: (k: number, isExact: boolean) => Hit[],
    top: number,
    filter: (id: string) => boolean,
    refused: number[],
  ): Hit[] {
    const { nodes } = this;
    const verdicts = new Map<number, boolean>();
    const passes = (row: number): boolean => verdicts.get(row) ?? filter(nodes.idAt(row));
    for (let k = 2 * top; k <= Math.max(2 * top, MOST_RANKED * nodes.size); k *= WIDENING) {
      const hits = rank(k, false);
      const kept: Hit[] = [];
      for (const hit of hits) {
        verdicts.set(hit.row, passes(hit.row));
        if (verdicts.get(hit.row) && kept.push(hit) === top) return kept;
      }
      if (hits.length < k) return kept;
    }
    for (let row = 0; row < nodes.size; row++) if (!passes(row)) refused.push(row);
    return rank(top, true);
  }
}

import { pause, withLocalJob } from "../../compute/worker/local.ts";
import { type RunOptions, runJob, splitOptions, threadCount } from "../../compute/worker/run.ts";
import { range } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { rowsOfIds } from "../../core/find-rows.ts";
import type { NodeId } from "../../core/graph/graph.ts";
import { askedIds, type Scored } from "../../core/list-options.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import { counted } from "../../core/words.ts";
import { exactWork, noteLongSearch } from "../../learn/neighbours/exact-time.ts";
import { EXACT_ROWS } from "../../learn/neighbours/ivf.ts";
import type { TopK } from "../../learn/neighbours/top-k.ts";
import { checkedVector, type GivenTypes, indexOptions, searchOptions, typeFinder, unknownType } from "./query.ts";
import { blockRows, localServices, postedServices, rowsOf } from "./rows.ts";
import similarJob, { type Search, searchExactly } from "./similar.job.ts";

export const similarOptions = { ...searchOptions, ...indexOptions };

export type SimilarOptions = Partial<Settings<typeof similarOptions>> & RunOptions & GivenTypes;

export interface Neighbourhood {
  id: string;
  /** Best first. */
  neighbours: Scored[];
}

/** The most neighbours that one call may ask for, over all its nodes. */
const MOST_RESULTS = 2e8;
/** Up to this many queries cost less than loading the rows, so the calling thread answers them, between pauses. */
const FEW = 16;
/** Types are looked up for this many rows between pauses: a millisecond or two. */
const TYPE_ROWS = 4096;

async function candidatesOf(embedding: Embedding, { type, types, signal }: SimilarOptions): Promise<Uint32Array> {
  const rows = range(embedding.size);
  if (type === undefined) return rows;
  const typeOf = typeFinder(embedding, types);
  const others = new Set<string | undefined>();
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    if (row % TYPE_ROWS === 0) await pause(signal);
    const own = typeOf(row);
    if (own === type) rows[count++] = row;
    else if (count === 0) others.add(own);
  }
  if (count === 0) throw unknownType(type, others);
  return rows.slice(0, count);
}

async function findNeighbours(
  embedding: Embedding,
  queries: Search["queries"],
  options: SimilarOptions,
): Promise<TopK> {
  const [run, { types: _, ...given }] = splitOptions(options);
  const { top, metric, approximate, recall, seed } = resolveOptions(similarOptions, given, "similar");
  run.signal?.throwIfAborted();
  const { size, dimensions } = embedding;
  const among = await candidatesOf(embedding, options);
  const count = queries instanceof Uint32Array ? queries.length : 1;
  const k = Math.max(1, Math.min(top, among.length));
  if (count * k > MOST_RESULTS) {
    const asked = `${counted(k, "neighbour")} for each of ${counted(count, "node")}`;
    const limit = counted(MOST_RESULTS, "result");
    throw new NodevecError(`${asked} is past the limit of ${limit}. Pass a smaller ${named("top")}.`);
  }
  const search: Search = { queries, among, size, dimensions, k, cosine: metric === "cosine" };
  if (count <= FEW) {
    const caller = localServices(rowsOf(embedding), run.signal);
    return withLocalJob((job) => searchExactly({ ...job, caller }, search, blockRows(dimensions)));
  }
  const work = exactWork(count, among.length, dimensions);
  // Building and tuning the cells costs as much as a few thousand exact queries.
  const cellsHelp = Math.min(count, among.length) > EXACT_ROWS;
  const advice = cellsHelp ? `Pass ${named("approximate", true)} to find nearly all neighbours much sooner.` : "";
  if (approximate && cellsHelp) search.approximate = { recall, seed };
  else noteLongSearch(work, threadCount(run.workers, work), advice, run.onNote);
  return runJob(similarJob, search, run, { work, services: postedServices(rowsOf(embedding)) });
}

function listOf({ idTable }: Embedding, { k, indices, scores }: TopK, query: number): Scored[] {
  const list: Scored[] = [];
  for (let at = query * k; at < (query + 1) * k && indices[at] >= 0; at++) {
    list.push({ id: idTable.at(indices[at]), score: scores[at] });
  }
  return list;
}

/** The nodes most like a node (itself left out) or a vector, best first. For many calls, `createIndex` is faster. */
export async function similar(
  embedding: Embedding,
  query: NodeId | ArrayLike<number>,
  options: SimilarOptions = {},
): Promise<Scored[]> {
  const isVector = typeof query === "object";
  const queries = isVector ? checkedVector(embedding.dimensions, query) : rowsOfIds(embedding, [String(query)]);
  return listOf(embedding, await findNeighbours(embedding, queries, options), 0);
}

/** The neighbours of each of `nodes`, or of every node. Each list is made as it is read, once. */
export async function similarToEach(
  embedding: Embedding,
  nodes: Iterable<NodeId> | "all",
  options: SimilarOptions = {},
): Promise<IterableIterator<Neighbourhood>> {
  const own = nodes === "all" ? range(embedding.size) : rowsOfIds(embedding, askedIds(nodes));
  const found = await findNeighbours(embedding, own, options);
  return (function* (): Generator<Neighbourhood> {
    for (const [query, row] of own.entries()) {
      yield { id: embedding.idTable.at(row), neighbours: listOf(embedding, found, query) };
    }
  })();
}

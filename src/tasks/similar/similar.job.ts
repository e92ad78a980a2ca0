import { Matrix, strideOf } from "../../compute/linalg/matrix.ts";
import { defineJob, type Job } from "../../compute/worker/job.ts";
import { lowerBound, range } from "../../core/arrays.ts";
import { named } from "../../core/option-names.ts";
import { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { exactWork, noteLongSearch } from "../../learn/neighbours/exact-time.ts";
import { buildIvf, tuneEffort } from "../../learn/neighbours/ivf.ts";
import { NeighbourIndex } from "../../learn/neighbours/neighbour-index.ts";
import type { TopK } from "../../learn/neighbours/top-k.ts";
import { fetchRows, type RowServices } from "./rows.ts";

export interface Search {
  /** The rows to find neighbours of, or one vector. */
  queries: Uint32Array | Float32Array;
  /** The rows to find them among, in rising order. */
  among: Uint32Array;
  size: number;
  dimensions: number;
  k: number;
  cosine: boolean;
  /** For an approximate search of rows. */
  approximate?: { recall: number; seed: number };
}

/** The most bytes in a block of candidates, and in a batch of queries. */
const BLOCK_BYTES = 2 ** 26;

/** Merges `next`, whose row i is `names[i]`, into the lists of `found` from number `first` on. Ties go to `found`. */
function mergeLists({ k, indices, scores }: TopK, first: number, next: TopK, names: Uint32Array): void {
  for (let start = 0, list = first * k; start < next.indices.length; start += next.k, list += k) {
    // How many of each list survive; then they are merged from the back, in place.
    let fresh = 0;
    while (fresh < next.k && next.scores[start + fresh] > scores[list + k - 1 - fresh]) fresh++;
    for (let to = list + k - 1, old = to - fresh; fresh > 0; to--) {
      const isOld = old >= list && scores[old] < next.scores[start + fresh - 1];
      const from = isOld ? old-- : start + --fresh;
      scores[to] = isOld ? scores[from] : next.scores[from];
      indices[to] = isOld ? indices[from] : names[next.indices[from]];
    }
  }
}

/** The place of `row` among rows in rising order, or -1. */
function placeOf(rows: Uint32Array, row: number): number {
  const at = lowerBound(rows, row);
  return rows[at] === row ? at : -1;
}

/** Indexes `step` candidates at a time, so that the embedding may have any size. */
export async function searchExactly(job: Job<RowServices>, search: Search, step: number): Promise<TopK> {
  const { runtime } = job;
  const { queries, among, dimensions, k, cosine } = search;
  const own = queries instanceof Uint32Array ? queries : undefined;
  const count = own?.length ?? 1;
  const found = { k, indices: new Int32Array(count * k).fill(-1), scores: new Float32Array(count * k).fill(-Infinity) };
  const [batch, block] = [count, among.length].map((rows) => new Matrix(runtime, Math.min(rows, step), dimensions));
  if (!own) batch.set(queries as Float32Array);
  if (!own && cosine) batch.normaliseRows();
  for (let start = 0; start < count; start += step) {
    const rows = own?.subarray(start, start + step);
    const vectors = rows ? await fetchRows(job, rows, cosine, batch) : batch;
    for (let first = 0; first < among.length; first += step) {
      const names = among.subarray(first, first + step);
      const candidates = await fetchRows(job, names, cosine, block);
      const options = {
        own: rows?.map((row) => placeOf(names, row)),
        onProgress: (done: number) =>
          job.progress("searching", (start + (vectors.rows * (first + done * names.length)) / among.length) / count),
      };
      const most = Math.min(k, names.length);
      const next = runtime.scoped(() => NeighbourIndex.of(candidates, "dot").search(vectors, most, options));
      mergeLists(found, start, next, names);
    }
  }
  return found;
}

async function similarJob(job: Job<RowServices>, search: Search): Promise<TopK> {
  const { among, size, dimensions, k, cosine, approximate } = search;
  if (!approximate) {
    // A batch, a block and its index take 2.5 times a block, and the results of a search take more.
    const bytes = Math.min(BLOCK_BYTES, job.runtime.free / 8);
    return searchExactly(job, search, Math.ceil(bytes / (4 * strideOf(dimensions) + 8 * Math.min(k, 1000))));
  }
  job.progress("indexing", 0);
  const [own, random] = [search.queries as Uint32Array, new Random(approximate.seed)];
  const points = await fetchRows(job, range(size), cosine, new Matrix(job.runtime, size, dimensions));
  const { index, cellOf } = buildIvf(points, "dot", random, among);
  const { effort, recall } = tuneEffort(index, points, own, { k, target: approximate.recall, random });
  if (effort.budget) {
    job.note(`On a sample, the search finds ${(100 * recall).toFixed(1)}% of the nearest ${counted(k, "neighbour")}.`);
  } else {
    job.note(`On these vectors only an exact search meets a recall of ${approximate.recall} in good time.`);
    const advice = `A lower ${named("recall")} may be quicker.`;
    noteLongSearch(exactWork(own.length, among.length, dimensions), job.runtime.threads, advice, job.note);
  }
  const onProgress = (done: number): void => job.progress("searching", done);
  return index.search(points, k, { chosen: own, own, cellOf, ...effort, onProgress });
}

export default defineJob("similar", similarJob);

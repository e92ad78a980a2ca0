import fc from "fast-check";
import { expect, test } from "vitest";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { range } from "../../../src/core/arrays.ts";
import { Random } from "../../../src/core/random.ts";
import { buildIvf, tuneEffort } from "../../../src/learn/neighbours/ivf.ts";
import { NeighbourIndex } from "../../../src/learn/neighbours/neighbour-index.ts";
import { withJob } from "../../support/job.ts";

const size = (max) => fc.integer({ min: 1, max });

function scoreOf(metric, a, b) {
  if (metric === "euclidean") return -a.reduce((sum, x, j) => sum + (x - b[j]) ** 2, 0) / 2;
  return a.some(Boolean) && b.some(Boolean) ? a.reduce((sum, x, j) => sum + x * b[j], 0) : NaN;
}

test.each(["dot", "euclidean"])("an exact search by %s equals a full sort, with ties, zeros and tags", (metric) =>
  withJob(3, ({ runtime }) => {
    const property = fc.property(size(70), size(500), size(19), size(30), fc.nat(), (count, rows, columns, k, seed) => {
      // Small whole numbers: sums are exact, and ties are many.
      const random = new Random(seed);
      const numbers = (length) => Float32Array.from({ length }, () => random.below(5) - 2);
      const [queries, points] = [count, rows].map((length) => Matrix.from(runtime, numbers(length * columns), columns));
      const tags = runtime.copy(range(rows).map(() => random.below(3)));
      const own = range(count).map(() => random.below(rows));
      const wanted = random.below(3);
      const expected = [...own.keys()].flatMap((query) => {
        const scores = Array.from(tags, (_, row) => scoreOf(metric, queries.row(query), points.row(row)));
        const best = [...tags.keys()]
          .filter(
            (row) => row !== own[query] && !Number.isNaN(scores[row]) && (wanted ? tags[row] === wanted : tags[row]),
          )
          .sort((a, b) => scores[b] - scores[a]);
        return Array.from({ length: k }, (_, rank) => best[rank] ?? -1);
      });
      for (const index of [NeighbourIndex.of(points, metric), buildIvf(points, metric, random).index]) {
        expect([...index.search(queries, k, { own, tags, wanted }).indices]).toEqual(expected);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  }),
);

test("rows that differ by less than their codes can tell are still ranked exactly", () =>
  withJob(1, ({ runtime }) => {
    const random = new Random(1);
    const values = new Float32Array(400 * 40).map((_, at) => 1000 + (at % 40) + random.below(9) / 256);
    const points = Matrix.from(runtime, values, 40);
    const { scores } = NeighbourIndex.of(points, "euclidean").search(points, 5, { own: range(400) });
    for (let row = 0; row < 400; row += 20) {
      const all = Float64Array.from(range(400), (other) => scoreOf("euclidean", points.row(row), points.row(other)));
      expect([...scores.subarray(5 * row, 5 * row + 5)]).toEqual([...all.sort().reverse().subarray(1, 6)]);
    }
  }));

test("cells, their tuning and their answers are the same bytes on 1 and 3 threads", async () => {
  const build = (threads) =>
    withJob(threads, ({ runtime }) => {
      const points = new Matrix(runtime, 6000, 20).randomise(1, 7);
      const [own, random] = [range(6000), new Random(3)];
      const { index, cellOf } = buildIvf(points, "dot", random);
      const { effort, recall } = tuneEffort(index, points, own, { k: 10, target: 0.9, random });
      const { indices } = index.search(points, 10, { own, cellOf, ...effort });
      return { recall, bytes: Buffer.from(indices.buffer).toString("base64") };
    });
  const one = await build(1);
  expect(one.recall).toBeLessThan(1);
  expect(await build(3)).toEqual(one);
});

import { expect, test } from "vitest";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { cross, multiply, transposed } from "../../../src/compute/linalg/products.ts";
import { openLocalJob } from "../../../src/compute/worker/run.ts";
import { decorrelate } from "../../../src/learn/classification/decorrelate.ts";

test("the columns become uncorrelated, and every dot product of two rows stays", async () => {
  const { runtime } = await openLocalJob();
  const features = multiply(new Matrix(runtime, 61, 5).randomise(1, 1), new Matrix(runtime, 5, 5).randomise(1, 2));
  features.subtractRow(Float32Array.of(3, 0, 0, -1, 0));
  const dots = () => multiply(features, transposed(features)).toArray();
  const before = dots();
  decorrelate(features);
  expect(Math.max(...dots().map((dot, at) => Math.abs(dot - before[at])))).toBeLessThan(1e-4);
  features.subtractRow(features.meanRow());
  const between = cross(features, features)
    .toArray()
    .filter((_, at) => at % 6 > 0);
  expect(Math.max(...between.map(Math.abs))).toBeLessThan(1e-3);
});

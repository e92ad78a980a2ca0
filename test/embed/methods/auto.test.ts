import { join } from "node:path";
import { expect, test } from "vitest";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { embed, evaluateNodes, extend } from "../../../src/node.ts";
import { scratch } from "../../support/cli.ts";

const SIZE = 25;
const dense = plantedGraph({ communities: 40, size: SIZE, degree: 50, mixing: 0.6, seed: 1 });
const labels = dense.ids.map((id) => [id, Math.floor(id / SIZE)]);
const accuracyOf = async (vectors) =>
  (await evaluateNodes(vectors, labels, { ratios: [0.5], repeats: 1 })).scores[0].microF1.mean;

test("walks shrink to none as a graph gets denser", async () => {
  const sparse = plantedGraph({ communities: 40, size: SIZE, degree: 10, mixing: 0.1, seed: 1 });
  expect((await embed(sparse, { dimensions: 8 })).model.details.numWalks).toBeGreaterThan(0);
  expect((await embed(dense, { dimensions: 8 })).model.details).toMatchObject({ numWalks: 0, loss: null });
});

test("a run with no walks can be checkpointed, refreshed and extended", async () => {
  const model = await embed(dense, { seed: 1, keepModel: true });
  expect(await accuracyOf(model)).toBeGreaterThan(0.95);
  const checkpoint = join(scratch(), "run.checkpoint");
  for (const _ of ["saving", "resuming"])
    expect((await embed(dense, { seed: 1, checkpoint })).vectors).toEqual(model.vectors);
  const grown = [...dense.edges(), ["new", "0"], ["new", "1"]];
  for (const later of [await embed(grown, { init: model }), await extend(model, grown)]) {
    expect(later.vectors.every(Number.isFinite)).toBe(true);
    expect(await accuracyOf(later)).toBeGreaterThan(0.95);
  }
  expect(await accuracyOf(await embed(grown, { init: model, method: "efge-pois", numWalks: 8 }))).toBeGreaterThan(0.9);
});

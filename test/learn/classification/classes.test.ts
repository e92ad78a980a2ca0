import { expect, test } from "vitest";
import { IdTable } from "../../../src/core/graph/ids.ts";
import { matchLabels } from "../../../src/learn/classification/match-labels.ts";
import { likeliest } from "../../../src/learn/classification/scores.ts";

test("thousands of classes are taken, unless nearly every node has its own", () => {
  const ids = Array.from({ length: 12_000 }, (_, node) => `n${node}`);
  const labelsOf = (classes) => new Map(ids.map((id, node) => [id, [`c${node % classes}`]]));
  expect(matchLabels({ idTable: IdTable.from(ids), types: null }, labelsOf(6000)).names).toHaveLength(6000);
  expect(() => matchLabels({ idTable: IdTable.from(ids), types: null }, labelsOf(11_000))).toThrow(
    /11,000 different labels/,
  );
});

test("a long list of likeliest classes begins as a short one does, through ties and impossible classes", () => {
  const logOdds = Float32Array.from({ length: 30 }, (_, index) => [-Infinity, 2, 1][index % 3]);
  const expected = [1, 2, 0].flatMap((first) => Array.from({ length: 10 }, (_, i) => first + 3 * i));
  expect(likeliest(logOdds, 40)).toEqual(expected);
  expect(likeliest(logOdds, 12)).toEqual(expected.slice(0, 12));
});

import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.ts";
import { spellNumber } from "../../../src/io/results/spell-number.ts";

test("a number is spelt as toPrecision rounds it, at every size and beside every power of ten", () => {
  const random = new Random(1);
  const anySize = Array.from({ length: 50_000 }, () => (random.uniform() - 0.5) * 10 ** (random.below(16) - 9));
  const nearPowers = [-7, -6, -5, -2, -1, 0, 1].flatMap((power) =>
    [1, 1 - 4e-7, 1 - 6e-7, 1 - 4e-6, 1 - 6e-6, 1 + 4e-6, 1 + 6e-6].map((share) => share * 10 ** power),
  );
  const values = [...anySize, ...nearPowers, 0.5, -0.25].flatMap((value) => [value, Math.fround(value)]);
  const expected = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  expect(values.filter((value) => spellNumber(value) !== expected(value))).toEqual([]);
  expect([1234567, Number.NaN, -Infinity].map(spellNumber)).toEqual(["1234567", "NaN", "-Infinity"]);
});

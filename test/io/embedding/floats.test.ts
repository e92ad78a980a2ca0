import { expect, test, vi } from "vitest";
import { loadFloatText } from "../../../src/io/embedding/float-text.ts";
import { bitsOf } from "../../support/embeddings.ts";

const floats = await loadFloatText();
const printed = (values) => Buffer.from(floats.print(Uint8Array.of(0), values, values.length, " "));

function scanned(text, count = 1) {
  const row = new Float32Array(count);
  return floats.scan(Buffer.from(text), row, " ") ? row : [];
}

/** Every exponent, with the mantissas at its ends and a spread between. */
const patterns = Int32Array.from({ length: 255 * 400 }, (_, index) => {
  const step = index % 400;
  const mantissa = step < 3 ? step : step < 6 ? 0x800002 - step : Math.imul(index, 0x9e3779b1) >>> 9;
  return (index << 31) | (Math.floor(index / 400) << 23) | mantissa;
});
const values = new Float32Array(patterns.buffer);

test("floats read back exactly, by our scanner and through float64", () => {
  const text = printed(values);
  expect(bitsOf(scanned(text, values.length)).equals(bitsOf(values))).toBe(true);
  expect(bitsOf(Float32Array.from(JSON.parse(`[${String(text).replaceAll(" ", ",")}]`))).equals(bitsOf(values))).toBe(
    true,
  );
});

test("floats between 1e-10 and 1000 have no digit to spare", () => {
  const common = values.filter((value, index) => Math.abs(value) > 1e-10 && Math.abs(value) < 1000 && index % 400 > 0);
  const spare = String(printed(common))
    .split(" ")
    .filter((text, index) => {
      const digits = text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length;
      return digits > 1 && Math.fround(Number(common[index].toPrecision(digits - 1))) === common[index];
    });
  expect(spare).toEqual([]);
});

test("floats are spelled as people expect", () => {
  const text = "0.0 -0.0 1.0 -0.1 0.00125 12.5 100.0 9999.0 1.2345e+04 3.4028235e+38 1.2345679e-07 1.0e-20";
  expect(String(printed(Float32Array.from(text.split(" "), Number)))).toBe(text);
});

test.each([
  "1",
  "+1.",
  "-.5",
  "1E3",
  "2.5e-3",
  "1e-999",
  "0.12345678901234567890123",
  "000012",
  "-1.000000000000000000e+00",
])("%s is a number", (text) => expect([...scanned(text)]).toEqual([Math.fround(Number(text))]));

test.each(["-", ".", "e5", "1e", "1e+", "1.2.3", "1x", "0x10", "--1", "nan", "inf", "1e39", "1,5", "0.12é4"])(
  "%s is not",
  (text) => expect(scanned(text)).toHaveLength(0),
);

test("kernels that failed to load once are asked for again", async () => {
  vi.resetModules();
  const platform = await import("../../../src/compute/runtime/platform.ts");
  vi.spyOn(platform, "compileKernels").mockRejectedValueOnce(new Error("offline"));
  const fresh = await import("../../../src/io/embedding/float-text.ts");
  await expect(fresh.loadFloatText()).rejects.toThrow("offline");
  expect((await fresh.loadFloatText()).scan(Buffer.from("1"), new Float32Array(1), " ")).toBe(true);
});

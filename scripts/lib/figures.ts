export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Prints a figure beside its bound. A miss makes the script fail once it has run to its end. */
export function expectFigure(name: string, value: number, relation: "≥" | "≤", bound: number): void {
  const met = relation === "≥" ? value >= bound : value <= bound;
  console.log(
    `${met ? "ok  " : "MISS"} ${name}: ${Number(value.toPrecision(4))} (${relation} ${Number(bound.toPrecision(4))})`,
  );
  if (!met) process.exitCode = 1;
}

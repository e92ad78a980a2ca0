// What --verbose prints: where a command's time went, and how many threads were busy meanwhile.
import type { Progress } from "../compute/worker/run.ts";
import { alignedLines } from "./report.ts";

/** Time that belongs to no named stage, such as loading the program and preparing the graph. */
const OTHER = "other";

/** Seconds that have passed, and seconds that threads beside the first have worked. */
export interface Times {
  seconds: number;
  helperSeconds: number;
}

/** Shares out a run's time among its stages, from the reports of their progress. */
export class StageClock {
  private readonly totals = new Map<string, Times>();
  private last: Times = { seconds: 0, helperSeconds: 0 };
  private unfinished = OTHER;

  /** The time before a stage starts belongs to whatever was running. The time before any later report is its own. */
  record({ stage, fraction }: Progress, now: Times): void {
    this.charge(fraction > 0 ? stage : this.unfinished, now);
    this.unfinished = fraction < 1 ? stage : OTHER;
  }

  /** A table of the stages in the order in which they began, then the rest and the total. */
  lines(now: Times): string[] {
    this.charge(this.unfinished, now);
    const stages = [...this.totals].sort(([a], [b]) => Number(a === OTHER) - Number(b === OTHER));
    const rows = [...stages, ["total", now] as const].map(([stage, { seconds, helperSeconds }]) => [
      stage,
      seconds.toFixed(2),
      `${Math.round((100 * seconds) / now.seconds)}%`,
      (1 + (helperSeconds && helperSeconds / seconds)).toFixed(1),
    ]);
    return alignedLines([["stage", "seconds", "share", "busy threads"], ...rows]);
  }

  private charge(stage: string, now: Times): void {
    const total = this.totals.get(stage) ?? { seconds: 0, helperSeconds: 0 };
    total.seconds += now.seconds - this.last.seconds;
    total.helperSeconds += now.helperSeconds - this.last.helperSeconds;
    this.totals.set(stage, total);
    this.last = now;
  }
}

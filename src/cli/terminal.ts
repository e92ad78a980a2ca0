// What the user sees on stderr while a command runs, and how they stop it.
import { closeSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";
import type { SingleBar } from "cli-progress";
import { type Progress, type RunOptions, usage } from "../compute/worker/run.ts";
import { NodevecError } from "../core/errors.ts";
import { StageClock, type Times } from "./stages.ts";

const STEPS = 1000;
const controller = new AbortController();
const clock = new StageClock();
let bar: SingleBar | undefined;
let shown: Progress | undefined;

export const interruption: { exitCode?: number } = {};

function stop(signal: NodeJS.Signals): void {
  interruption.exitCode ??= 128 + constants.signals[signal];
  controller.abort(new NodevecError("Stopped."));
}

// Once only: the same signal again ends the process at once.
process.once("SIGINT", stop).once("SIGTERM", stop);
// A terminal that closes sends this twice, through the shell and through the kernel, and the second is no more urgent.
process.on("SIGHUP", stop);
// Notes that cannot be shown, as the reader has gone or the log's disk is full, must not cost the result.
process.stderr.on("error", () => {});
// At exit Node restores the terminal's settings, and aborts if the terminal has gone. It skips a closed descriptor.
const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
process.on("exit", () => {
  for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
});

export function endProgress(): void {
  bar?.stop();
  shown = undefined;
}

function showProgress(progress: Progress): void {
  // Loaded here, so that a run without a terminal does not pay for it.
  const { SingleBar, Format } = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
  bar ??= new SingleBar({
    format: "{stage} {bar} {percentage}% · {eta_formatted} left",
    // Until there is some progress, the estimate is 0 or not a number.
    formatTime: (seconds, ...style) => (seconds > 0 && seconds < Infinity ? Format.TimeFormat(seconds, ...style) : "…"),
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    etaBuffer: 200,
    clearOnComplete: true,
    linewrap: true,
  });
  const { stage, fraction } = progress;
  if (stage !== shown?.stage) {
    endProgress();
    bar.start(STEPS, fraction * STEPS, { stage });
  }
  bar.update(fraction * STEPS);
  shown = progress;
  if (fraction === 1) endProgress();
}

export function note(text: string): void {
  endProgress();
  process.stderr.write(`${text}\n`);
}

function now(): Times {
  return { seconds: performance.now() / 1000, ...usage };
}

/** Counts `work`, which reports no progress of its own, as a stage. */
export async function timed<Result>(stage: string, work: () => Promise<Result>): Promise<Result> {
  clock.record({ stage, fraction: 0 }, now());
  const result = await work();
  clock.record({ stage, fraction: 1 }, now());
  return result;
}

export function noteStages(): void {
  note(clock.lines(now()).join("\n"));
}

/** Ties a library call to the terminal: Ctrl-C, the progress bar and notes. */
export const terminal: RunOptions & { signal: AbortSignal } = {
  signal: controller.signal,
  onProgress(progress) {
    clock.record(progress, now());
    if (process.stderr.isTTY) showProgress(progress);
  },
  onNote: note,
};

// The training side of a checkpoint. A method resumes by running again from its start: each of its calls of `train`
// takes the next stage that was saved, and goes on from there or, if that stage is complete, has nothing to do.

import type { Job } from "../../compute/worker/job.ts";
import { piecesOf } from "../../core/arrays.ts";
import type { ParameterStore } from "./parameter-store.ts";
import type { Schedule } from "./schedule.ts";
import type { Trainer } from "./trainer.ts";

/** How far one call of `train` has come, and the size of the state that goes with it. */
export interface Stage {
  walks: number;
  total: number;
  schedule: Schedule;
  bytes: number;
}

/** What the caller of a job with a checkpoint serves. */
export type CheckpointServices = {
  /** The next saved stage, if there is one. Its state has this many bytes and is read next, unless it has 0. */
  nextStage(bytes: number): Stage | undefined;
  readState(bytes: number): Promise<Uint8Array>;
  isSaveDue(): boolean;
  /** Starts to save, in place of the last stage unless that was complete. The state is written next. */
  beginStage(stage: Stage): void;
  writeState(piece: Uint8Array): Promise<void>;
};

/** State goes to the caller in copies of this size, so that saving needs little memory. */
const PIECE_BYTES = 1 << 22;
/** Asking whether to save waits for another thread, so it is not done after every block. */
const ASKING_INTERVAL_MS = 50;

function* allPieces(arrays: ArrayBufferView[]): Generator<Uint8Array> {
  for (const array of arrays) yield* piecesOf(array, PIECE_BYTES);
}

function sizeOf(arrays: ArrayBufferView[]): number {
  return arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
}

export class Checkpointer {
  private asked = 0;

  constructor(
    private readonly job: Job<CheckpointServices>,
    private readonly store: ParameterStore,
    private readonly trainer: Trainer,
    private readonly total: number,
  ) {}

  /** Loads the saved state. If another version planned another number of walks, the same share of them counts as done. */
  async resume(): Promise<Stage | undefined> {
    const state = this.state();
    const stage = await this.job.caller.nextStage(sizeOf(state));
    if (!stage) return undefined;
    for (const piece of allPieces(stage.bytes > 0 ? state : []))
      piece.set(await this.job.caller.readState(piece.length));
    this.store.reload();
    const { total } = this;
    const walks =
      stage.total === total ? stage.walks : Math.floor(total * (stage.total > 0 ? stage.walks / stage.total : 1));
    this.job.progress("training", walks / (total || 1));
    return { ...stage, walks, total };
  }

  async saveIfDue(walks: number, schedule: Schedule): Promise<void> {
    if (performance.now() - this.asked < ASKING_INTERVAL_MS && this.asked > 0) return;
    if (await this.job.caller.isSaveDue()) await this.save(walks, schedule);
    this.asked = performance.now();
  }

  async save(walks: number, schedule: Schedule): Promise<void> {
    const { job, total } = this;
    const state = this.state();
    let written = job.caller.beginStage({ walks, total, schedule, bytes: sizeOf(state) });
    for (const piece of allPieces(state)) {
      const copy = piece.slice();
      await written;
      written = job.caller.writeState(copy, [copy.buffer]);
    }
    await written;
  }

  private state(): ArrayBufferView[] {
    return [this.trainer.totals, this.trainer.means, this.store.flush()];
  }
}

// The two schedules of training, over one tile step.
import { addUpdate, applyUpdate } from "./lib/fixed";
import { computeGradient } from "./lib/gradient";
import { absorbSummary } from "./lib/means";
import { setU32, u32At } from "./lib/memory";
import { sampleTile } from "./lib/sample";
import { Record, recordAddresses, recordAt, recordUpdates, Tile, Trainer } from "./lib/trainer";

function tileOf(trainer: Trainer, thread: u32): Tile {
  return changetype<Tile>(trainer.tiles + thread * trainer.tileBytes);
}

function computeTile(trainer: Trainer, thread: u32, walk: u32, stretch: u32, record: Record): void {
  const tile = tileOf(trainer, thread);
  record.rows = 0;
  record.summaryWeight = 0;
  if (sampleTile(trainer, tile, walk, stretch)) computeGradient(trainer, tile, record);
}

/** Without a seed: every thread applies its updates at once, with no locks (Hogwild). */
export function trainWalks(start: u32, end: u32, thread: u32, trainer: Trainer, first: u32): void {
  const record = recordAt(trainer, thread);
  const updates = recordUpdates(trainer, record);
  for (let walk = first + start; walk < first + end; walk++) {
    const length = u32At(trainer.ends, walk) - u32At(trainer.starts, walk);
    for (let stretch: u32 = 0; stretch * trainer.span < length; stretch++) {
      computeTile(trainer, thread, walk, stretch, record);
      absorbSummary(trainer, record, tileOf(trainer, thread).packed);
      for (let slot: u32 = 0; slot < record.rows; slot++) {
        const row = <usize>u32At(recordAddresses(record), slot);
        if (row) applyUpdate(row, updates + ((slot * trainer.stride) << 1), trainer.stride, trainer.cap);
      }
    }
  }
}

/** With a seed, the first half of a round: one tile from each walk, against parameters that nobody changes. */
export function computeRound(start: u32, end: u32, thread: u32, trainer: Trainer, first: u32, stretch: u32): void {
  for (let lane = start; lane < end; lane++) {
    computeTile(trainer, thread, first + lane, stretch, recordAt(trainer, lane));
  }
}

/**
 * The second half: each row belongs to one of `parts`, which sums its updates in tile order and applies the sum.
 * No row's result depends on the number of parts. `ledgers` holds for each thread a hash table of `slots` pairs
 * (a row and its first update), then the list of the slots in use.
 */
export function applyRound(
  part: u32,
  _end: u32,
  thread: u32,
  trainer: Trainer,
  lanes: u32,
  parts: u32,
  ledgers: usize,
  slots: u32,
): void {
  const stride = trainer.stride;
  const ledger = ledgers + 12 * thread * slots;
  const used = ledger + 8 * slots;
  let usedCount: u32 = 0;
  for (let lane: u32 = 0; lane < lanes; lane++) {
    const record = recordAt(trainer, lane);
    if (part === 0) absorbSummary(trainer, record, tileOf(trainer, thread).packed);
    const updates = recordUpdates(trainer, record);
    for (let entry: u32 = 0; entry < record.rows; entry++) {
      const row = u32At(recordAddresses(record), entry);
      const hash = (row >> 5) * 0x9e3779b1;
      if (row === 0 || ((hash >> 16) * parts) >> 16 !== part) continue;
      const update = updates + ((entry * stride) << 1);
      let slot = (hash ^ (hash >> 15)) & (slots - 1);
      while (u32At(ledger, 2 * slot) !== 0 && u32At(ledger, 2 * slot) !== row) slot = (slot + 1) & (slots - 1);
      if (u32At(ledger, 2 * slot) === row) addUpdate(u32At(ledger, 2 * slot + 1), update, stride);
      else {
        setU32(ledger, 2 * slot, row);
        setU32(ledger, 2 * slot + 1, <u32>update);
        setU32(used, usedCount++, slot);
      }
    }
  }
  for (let i: u32 = 0; i < usedCount; i++) {
    const slot = u32At(used, i);
    applyUpdate(u32At(ledger, 2 * slot), u32At(ledger, 2 * slot + 1), stride, trainer.cap);
    setU32(ledger, 2 * slot, 0);
  }
}

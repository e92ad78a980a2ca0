import { range } from "./arrays.ts";

/** The seed of a run that was given none. */
export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

/** A small seeded generator (sfc32) for splits, shuffles and generated graphs. Kernels have their own. */
export class Random {
  private readonly state: Uint32Array;

  /** Each `stream` of a seed is independent of the others. */
  constructor(seed: number, stream: number = 0) {
    this.state = Uint32Array.of(seed, stream, 0x9e3779b9, 1);
    for (let i = 0; i < 16; i++) this.uint32();
  }

  uint32(): number {
    const s = this.state;
    const result = (s[0] + s[1] + s[3]++) >>> 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + result;
    return result;
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    return this.uint32() / 2 ** 32;
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  shuffle<List extends { length: number; [index: number]: unknown }>(list: List): List {
    for (let i = list.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const held = list[i];
      list[i] = list[j];
      list[j] = held;
    }
    return list;
  }

  permutation(length: number): Uint32Array<ArrayBuffer> {
    return this.shuffle(range(length));
  }
}

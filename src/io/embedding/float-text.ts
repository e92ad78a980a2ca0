// Floats to and from text, by kernels on the calling thread. They run at speed from the first call, whereas
// JavaScript would still be warming up when a small embedding is done.
import { compileKernels } from "../../compute/runtime/platform.ts";
import { MEMORY_LIMIT, Runtime } from "../../compute/runtime/runtime.ts";

/** A sign, "0.", 12 places and a separator. */
const MOST_BYTES_PER_FLOAT = 16;
const SPARE_BYTES = 32;
const [LEAST_POWER, MOST_POWER] = [-32, 308];
const POWERS = Float64Array.from({ length: MOST_POWER - LEAST_POWER + 1 }, (_, at) => +`1e${at + LEAST_POWER}`);
/** More than files of ordinary rows take. A longer row gets a new memory. */
const USUAL_BYTES = 32e6;

/** A memory, with the arrays that the kernels read and write. */
interface Buffers {
  runtime: Runtime;
  /** From 10^0 up; the negative powers lie before it. */
  powers: Float64Array;
  values: Float32Array;
  input: Uint8Array;
  output: Uint8Array;
}

export class FloatText {
  private buffers?: Buffers;

  constructor(private readonly kernels: WebAssembly.Module) {}

  /** `template` with a row of `values` in the place of each NUL. Undefined if a value is not finite. */
  print(template: Uint8Array, values: Float32Array, dimensions: number, separator: string): Uint8Array | undefined {
    const buffers = this.reserve(
      values.length,
      template.length,
      template.length + values.length * MOST_BYTES_PER_FLOAT,
    );
    const { runtime, input, output, powers } = buffers;
    input.set(template);
    buffers.values.set(values);
    const code = separator.charCodeAt(0);
    const length = runtime.call("printRows", input, template.length, buffers.values, dimensions, code, powers, output);
    return length < 0 ? undefined : output.slice(0, length);
  }

  /** Fills `row` and returns true if `text` is just that many finite numbers. `mark` is a second decimal mark. */
  scan(text: Uint8Array, row: Float32Array, separator: string, mark: string = "."): boolean {
    const { runtime, input, values, powers } = this.reserve(row.length, text.length, 0);
    // Bytes go into shared memory one at a time, unless both sides are aligned alike.
    const shift = text.byteOffset % 8;
    input.set(text, shift);
    input[shift + text.length] = 0;
    const start = input.byteOffset + shift;
    const [between, point] = [separator.charCodeAt(0), mark.charCodeAt(0)];
    if (!runtime.call("scanRow", start, start + text.length, row.length, between, point, powers, values)) return false;
    row.set(values.subarray(0, row.length));
    return true;
  }

  private reserve(values: number, input: number, output: number): Buffers {
    const old = this.buffers;
    if (
      old &&
      values <= old.values.length &&
      input + SPARE_BYTES <= old.input.length &&
      output + SPARE_BYTES <= old.output.length
    )
      return old;
    const grown = (needed: number, array?: { length: number }): number =>
      array && needed <= array.length ? array.length : 2 * needed;
    const lengths = [
      grown(values, old?.values),
      grown(input + SPARE_BYTES, old?.input),
      grown(output + SPARE_BYTES, old?.output),
    ];
    const bytes = 4 * lengths[0] + lengths[1] + lengths[2];
    const fits = old && 2 * (bytes + POWERS.byteLength) < old.runtime.free;
    const runtime = fits ? old.runtime : new Runtime(this.kernels, 1, Math.min(MEMORY_LIMIT, bytes + USUAL_BYTES));
    this.buffers = {
      runtime,
      powers: runtime.copy(POWERS).subarray(-LEAST_POWER),
      values: runtime.alloc(Float32Array, lengths[0]),
      input: runtime.alloc(Uint8Array, lengths[1]),
      output: runtime.alloc(Uint8Array, lengths[2]),
    };
    return this.buffers;
  }
}

/** Shared by all files, since no call leaves anything in it. */
let shared: FloatText | undefined;

export async function loadFloatText(): Promise<FloatText> {
  shared ??= new FloatText(await compileKernels());
  return shared;
}

import { open } from "node:fs/promises";
import { NodevecError } from "../core/errors.ts";
import { bytesOf, type Chunks } from "../io/bytes.ts";
import type { TableFile } from "../io/table-text.ts";
import { kindAt } from "./paths.ts";

/** The first read is short, as most files are. */
const [FIRST_CHUNK, CHUNK] = [1 << 14, 1 << 18];
const CAUSES: Record<string, string> = {
  ENOENT: "no such file. Check the path.",
  ENOTDIR: "no such file. Check the path.",
  EISDIR: "this is a folder with no Parquet parts. Name a file in it.",
  EACCES: "no permission to read it.",
};

/** The content of inputs that can be read only once, by their paths. */
const kept = new Map<string, Blob>();
let checkInput: ((path: string) => Promise<void>) | undefined;

/** Has `check` called before any file is read. The command refuses in this way a file that it is going to replace. */
export function checkEachInput(check: (path: string) => Promise<void>): void {
  checkInput = check;
}

/** Runs `read`, which looks at a file without making it an input. */
export async function withoutInputCheck<Result>(read: () => Promise<Result>): Promise<Result> {
  const check = checkInput;
  checkInput = undefined;
  return read().finally(() => {
    checkInput = check;
  });
}

/** What messages call the input at `path`. */
export function inputName(path: string): string {
  return path === "-" ? "stdin" : path;
}

/** What a reader of tables needs to know of the input at `path`, beside its bytes. */
export function inputOf(path: string): Pick<TableFile, "name" | "parts"> {
  const parts = path === "-" ? undefined : async () => (await import("./parquet-parts.ts")).openParts(path);
  return { name: inputName(path), parts };
}

async function* fileChunks(path: string): Chunks {
  await checkInput?.(path);
  try {
    const file = await open(path);
    try {
      for (let size = FIRST_CHUNK; ; ) {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(size), 0, size, null);
        if (bytesRead === 0) return;
        if (bytesRead === size) size = CHUNK;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
    }
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    // A folder of Parquet parts starts as its first part does. The reader of that format asks for them all.
    const [part] = code === "EISDIR" ? await (await import("./parquet-parts.ts")).listParts(path) : [];
    if (part) return yield* fileChunks(part.name);
    throw new NodevecError(`${path}: ${CAUSES[code] ?? message}`, { cause: error });
  }
}

/** The bytes of a file, or of stdin for "-". */
export function rawBytes(path: string, signal?: AbortSignal): Chunks {
  const content = kept.get(path);
  if (content) return content.stream();
  if (path !== "-") return fileChunks(path);
  // A pipe or a keyboard may never send the next piece, at which the signal would be seen.
  signal?.addEventListener("abort", () => process.stdin.destroy(signal.reason), { once: true });
  return process.stdin;
}

/** Lets stdin or a pipe be read more than once, by holding it in memory. */
export async function keepInput(path: string, signal?: AbortSignal): Promise<void> {
  if ((await kindAt(path)) !== "other") return;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of rawBytes(path, signal)) chunks.push(chunk as Uint8Array<ArrayBuffer>);
  kept.set(path, new Blob(chunks));
}

/** The bytes of an input, with gzip undone. */
export function openBytes(path: string, signal?: AbortSignal): Chunks {
  return bytesOf(rawBytes(path, signal), inputName(path), signal);
}

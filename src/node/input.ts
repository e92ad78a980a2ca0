import { open } from "node:fs/promises";
import { NodevecError } from "../base/errors.ts";
import { bytesOf, type Chunks } from "../formats/bytes.ts";

const CHUNK = 1 << 18;
const CAUSES: Record<string, string> = {
  ENOENT: "no such file. Check the path.",
  ENOTDIR: "no such file. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "no permission to read it.",
};

/** What messages call the input at `path`. */
export function inputName(path: string): string {
  return path === "-" ? "stdin" : path;
}

async function* fileChunks(path: string): Chunks {
  try {
    const file = await open(path);
    try {
      for (;;) {
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(CHUNK), 0, CHUNK, null);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
    }
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new NodevecError(`${path}: ${CAUSES[code] ?? message}`, { cause: error });
  }
}

/** The bytes of a file, or of stdin for "-", with gzip undone. */
export function openBytes(path: string, signal?: AbortSignal): Chunks {
  return bytesOf(path === "-" ? process.stdin : fileChunks(path), inputName(path), signal);
}

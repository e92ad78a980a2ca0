// Writing files so that a reader sees the old content or all of the new, and never a part.
import { constants, fstatSync, type Stats, writeFileSync } from "node:fs";
import { access, copyFile, type FileHandle, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { NodevecError } from "../core/errors.ts";
import { realNewPath } from "./file-identity.ts";
import { removeLeftovers, temporaryIn } from "./temporary.ts";

/** The content of a file, piece by piece. A piece must not be changed once it is handed over. */
export type Content = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

export interface WriteOptions {
  signal?: AbortSignal;
  /** Waits until the files are on the disk, so that they outlast a power cut. */
  durable?: boolean;
}

/** Where a path leads. A device or a pipe cannot be replaced, so it is written in place. */
interface Destination {
  target: string;
  inPlace: boolean;
  /** The file that will be replaced. */
  old?: Stats;
}

/** The most that Node writes in one system call; short strings are gathered up to a quarter of it. */
const WRITE_BYTES = 1 << 19;
const STICKY = 0o1000;
const CAUSES: Record<string, string> = {
  ENOENT: "its folder does not exist. Create the folder, or choose another path",
  ENOTDIR: "part of its path is a file, not a folder. Choose another path",
  EISDIR: "it is a folder. Give the name of a file",
  EACCES: "permission is denied. Choose another path",
  EPERM: "permission is denied. Choose another path",
  EROFS: "the file system is read-only. Choose another path",
  ENOSPC: "the disk is full. Free some space, or choose another path",
  EDQUOT: "the disk quota is used up. Free some space, or choose another path",
  EFBIG: "the file would be larger than the system allows. Choose another path",
  ENXIO: "it is a socket, or a device that is not there. Choose another path",
  ELOOP: "its symbolic links form a loop. Choose another path",
  ENAMETOOLONG: "the name is too long. Choose a shorter one",
};

export function isStdout(path: string | undefined): path is undefined | "-" | "/dev/stdout" {
  return path === undefined || path === "-" || path === "/dev/stdout";
}

function refusal(path: string, code: string): NodevecError {
  return new NodevecError(`Cannot write ${path}: ${CAUSES[code]}.`);
}

/** A refusal by the system to write `path`, in the user's terms. Any other error is returned as it is. */
export function explain(path: string, error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return code && Object.hasOwn(CAUSES, code) ? refusal(path, code) : error;
}

function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error) => Promise.reject(explain(path, error)));
}

async function locate(path: string): Promise<Destination> {
  if (path === "") throw new NodevecError("The output path is empty. Give the name of a file, or - for stdout.");
  const found = await stat(path).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  if (found?.isDirectory() || path.endsWith("/")) throw refusal(path, "EISDIR");
  if (!found) return { target: await realNewPath(path), inPlace: false };
  if (found.isSocket()) throw refusal(path, "ENXIO");
  await access(path, constants.W_OK);
  const isDescriptor = /^\/(dev\/(stderr$|fd\/)|proc\/self\/fd\/)/.test(path);
  if (isDescriptor || !found.isFile()) return { target: path, inPlace: true };
  return { target: await realpath(path), inPlace: false, old: found };
}

/** In a sticky folder such as /tmp, others may be allowed to write to a file, but only an owner may replace it. */
async function mayReplace(old: Stats, folder: string): Promise<boolean> {
  const { mode, uid } = await stat(folder);
  return !(mode & STICKY) || [0, old.uid, uid].includes(process.geteuid?.() ?? 0);
}

async function probe(path: string): Promise<void> {
  const { target, inPlace, old } = await locate(path);
  if (inPlace) return;
  const folder = dirname(target);
  if (old && !(await mayReplace(old, folder))) throw refusal(path, "EPERM");
  await removeLeftovers(folder);
  const temporary = await temporaryIn(folder);
  await (await open(temporary, "wx")).close();
  await rm(temporary);
}

/** Fails now if writing to `path` would fail later. Call it before long work. It clears what killed runs left there. */
export async function checkWritable(path: string | undefined): Promise<void> {
  if (!isStdout(path)) await explained(path, probe(path));
}

/** Removes the file that writing to `path` made. A link to it stays. */
export async function removeFile(path: string): Promise<void> {
  await rm((await locate(path)).target, { force: true });
}

async function* inBlocks(chunks: Content): AsyncGenerator<Uint8Array> {
  let text = "";
  for await (const chunk of chunks) {
    const isText = typeof chunk === "string";
    if (isText) text += chunk;
    if (text.length > (isText ? WRITE_BYTES / 4 : 0)) {
      yield Buffer.from(text);
      text = "";
    }
    if (!isText) for (let at = 0; at < chunk.length; at += WRITE_BYTES) yield chunk.subarray(at, at + WRITE_BYTES);
  }
  if (text) yield Buffer.from(text);
}

async function gzipped(blocks: AsyncIterable<Uint8Array>): Promise<AsyncIterable<Uint8Array>> {
  const [{ createGzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  // Digits hold few repeats: higher levels take several times as long to save a tenth. Errors surface in the reader.
  return pipeline(blocks, createGzip({ level: 1, chunkSize: WRITE_BYTES }), () => {});
}

/** Each block is written while the next is made. */
async function pump(
  blocks: AsyncIterable<Uint8Array>,
  write: (block: Uint8Array) => Promise<void>,
  signal: AbortSignal | undefined,
): Promise<void> {
  let writing = Promise.resolve();
  for await (const block of blocks) {
    await writing;
    signal?.throwIfAborted();
    writing = write(block);
    // A failure is thrown by the next await, and must not count as unhandled until then.
    writing.catch(() => {});
  }
  await writing;
}

async function toStdout(block: Uint8Array): Promise<void> {
  // For a file, Node's stream ignores a write that a full disk cut short.
  if (fstatSync(1).isFile()) writeFileSync(1, block);
  else await new Promise<void>((done, fail) => process.stdout.write(block, (error) => (error ? fail(error) : done())));
  // Writes to stdout may be synchronous, and a signal is only seen between turns of the event loop.
  await nextTurn();
}

async function fill(file: FileHandle, path: string, chunks: Content, signal: AbortSignal | undefined): Promise<void> {
  const blocks = /\.gz$/i.test(path) ? await gzipped(inBlocks(chunks)) : inBlocks(chunks);
  await pump(blocks, (block) => file.writeFile(block), signal);
}

/** Writes one file, up to the rename. `pending` gains its temporary name and its target. */
async function stage(
  path: string,
  chunks: Content,
  pending: Map<string, string>,
  options: WriteOptions,
): Promise<void> {
  const { signal, durable } = options;
  const { target, inPlace, old } = await locate(path);
  if ([...pending.values()].includes(target)) {
    throw new NodevecError(`${path} is a link to another file of the same output. Remove it, or choose another path.`);
  }
  const mode = old && old.mode & 0o777;
  const name = inPlace ? target : await temporaryIn(dirname(target));
  const file = await open(name, inPlace ? "a" : "wx", mode);
  if (!inPlace) pending.set(name, target);
  try {
    // The umask may have taken bits away. File systems without modes refuse, which does no harm.
    if (mode !== undefined) await file.chmod(mode).catch(() => {});
    await fill(file, path, chunks, signal);
    if (durable && !inPlace) await file.sync();
  } finally {
    await file.close();
  }
}

async function replace(temporary: string, target: string): Promise<void> {
  // A file that is mounted on its own, as into a container, can only be written over.
  await rename(temporary, target).catch((error) =>
    error.code === "EBUSY" ? copyFile(temporary, target) : Promise.reject(error),
  );
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** Writes files that belong together. None is replaced until all are complete. */
export async function writeTogether(
  files: Iterable<readonly [path: string | undefined, chunks: Content]>,
  options: WriteOptions = {},
): Promise<void> {
  const { signal, durable } = options;
  signal?.throwIfAborted();
  const pending = new Map<string, string>();
  try {
    for (const [path, chunks] of files) {
      if (isStdout(path)) await explained("to stdout", pump(inBlocks(chunks), toStdout, signal));
      else await explained(path, stage(path, chunks, pending, options));
    }
    signal?.throwIfAborted();
    for (const [temporary, target] of pending) await explained(target, replace(temporary, target));
    // Some systems cannot open or sync a folder, and have no need to.
    if (durable) for (const target of pending.values()) await syncFolder(dirname(target)).catch(() => {});
  } finally {
    for (const temporary of pending.keys()) await rm(temporary, { force: true });
  }
}

/** Replaces the file at `path` once all of `chunks` is written. No path, or "-", is stdout; ".gz" is compressed. */
export function writeAtomically(path: string | undefined, chunks: Content, options?: WriteOptions): Promise<void> {
  return writeTogether([[path, chunks]], options);
}

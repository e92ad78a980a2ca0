// What is at a path.
import { readdir, stat } from "node:fs/promises";
import { NodevecError } from "../core/errors.ts";

/** "other" is a pipe or a device, which can be read only once, and so is "-". Undefined if there is nothing. */
export async function kindAt(path: string): Promise<"file" | "folder" | "other" | undefined> {
  if (path === "-") return "other";
  const found = await stat(path).catch(() => undefined);
  return found && (found.isFile() ? "file" : found.isDirectory() ? "folder" : "other");
}

export async function isFolder(path: string): Promise<boolean> {
  return (await kindAt(path)) === "folder";
}

export interface Listing {
  files: string[];
  folders: string[];
}

/** The names in a folder, without the hidden ones. */
export async function listFolder(folder: string): Promise<Listing> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
    throw new NodevecError(`${folder}: the folder cannot be listed (${cause.code}). Check its permissions.`, { cause });
  });
  const named = (isDirectory: boolean): string[] =>
    entries.filter((entry) => entry.isDirectory() === isDirectory && entry.name[0] !== ".").map(({ name }) => name);
  return { files: named(false), folders: named(true) };
}

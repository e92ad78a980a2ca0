/** A fault in what the user gave. Its message is one line: what was found, where, and what to do. */
export class NodevecError extends Error {
  override name = "NodevecError";
}

/** User text for a message: quoted, on one line, and cut if long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}

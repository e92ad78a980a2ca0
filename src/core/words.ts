/** "1 node", "2,708 nodes". Written by hand because loading Intl costs more than embedding a small graph. */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}

/** "512 MB", "4.3 GB". */
export function byteSize(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Text with its control characters and direction overrides spelt out, so that it cannot steer a terminal. */
export function printable(text: string): string {
  const spelt = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, spelt);
}

/** User text for a message: quoted, on one line, and cut if long. */
export function quote(text: string): string {
  return printable(JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text));
}

/** Any value for a message. Text is quoted. */
export function shown(value: unknown): string {
  return typeof value === "string" ? quote(value) : String(value);
}

/** The words and numbers of a name, in lower case: "FromNode2" and "from_node_2" have the same. A unit in brackets is dropped. */
export function splitName(name: string): string[] {
  const spaced = name
    .replace(/\([^)]*\)?/g, " ")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

/** Names for a message or a summary, on one short line. */
export function listed(names: string[]): string {
  const first = names.slice(0, 6).map((name) => (/^[^\p{C},]{1,40}$/u.test(name) ? name : quote(name)));
  return first.join(", ") + (names.length > 6 ? ` and ${names.length - 6} more` : "");
}

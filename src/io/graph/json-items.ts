// Cuts the long lists out of a JSON document and parses them item by item, so that no string holds the whole file.
import { parseJson } from "../json.ts";
import { MAX_DEPTH, MAX_LINE } from "../limits.ts";
import { faultAt } from "../text.ts";

const [LF, CR, SPACE, QUOTE, COMMA, OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN, CLOSE] = [
  10, 13, 32, 34, 44, 91, 92, 93, 123, 125,
];
const TAIL = 100;
const LIST_KEY = /"(nodes|links|edges|rels|elements)"\s*:\s*\[$/;
/** Cytoscape keeps its lists one level down. */
const WRAPPER_KEY = /"elements"\s*:\s*\{$/;

export class JsonItems {
  line = 1;
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  private afterReturn = false;
  /** The document so far, without the items of its long lists. */
  private frame = "";
  /** Its end, kept apart because cutting a growing string copies all of it. */
  private tail = "";
  /** The long list that is open, and the depth of its items. */
  private list?: { key: string; depth: number };
  private isWrapped = false;
  private item = "";
  private itemLine = 0;

  constructor(
    private readonly name: string,
    /** A document that is itself a list has the key "". */
    private readonly visit: (key: string, item: unknown, line: number) => void,
  ) {}

  feed(text: string): void {
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.inString) {
        this.inString = this.isEscaped || code !== QUOTE;
        this.isEscaped = !this.isEscaped && code === BACKSLASH;
        continue;
      }
      if (code === CR || (code === LF && !this.afterReturn)) this.line++;
      this.afterReturn = code === CR;
      if (code <= SPACE) continue;
      if (this.list?.depth === this.depth && (code === COMMA || code === CLOSE_LIST || code === CLOSE)) {
        this.endItem(this.list.key, text.slice(start, at), code === COMMA);
        start = code === COMMA ? at + 1 : at;
      } else this.itemLine ||= this.line;
      if (code === QUOTE) this.inString = true;
      else if (code === CLOSE || code === CLOSE_LIST) this.depth--;
      else if (code === OPEN || code === OPEN_LIST) {
        if (++this.depth > MAX_DEPTH) this.fail(`it is nested more than ${MAX_DEPTH} deep, which is the limit.`);
        if (this.list || this.depth > (this.isWrapped ? 3 : 2)) continue;
        this.open(text.slice(start, at + 1));
        start = at + 1;
      }
    }
    if (this.list) this.item += text.slice(start);
    else this.addToFrame(text.slice(start));
    if (Math.max(this.item.length, this.frame.length) > MAX_LINE)
      this.fail("a value is longer than 64 MB, which is the limit.");
  }

  /** The document, with its long lists empty. */
  finish(): unknown {
    if (this.depth > 0 || this.inString) this.fail("the file ends too soon. Get the whole file.");
    return parseJson(this.frame, this.name, 0);
  }

  private fail(message: string): never {
    throw faultAt(this.name, this.line, message);
  }

  private addToFrame(text: string): void {
    this.frame += text;
    this.tail = (this.tail + text.slice(-TAIL)).slice(-TAIL);
  }

  /** `before` ends in the bracket that opens. */
  private open(before: string): void {
    this.addToFrame(before);
    if (this.depth === 2) this.isWrapped = WRAPPER_KEY.test(this.tail);
    if (before.endsWith("{")) return;
    const key = this.depth === 1 ? "" : LIST_KEY.exec(this.tail)?.[1];
    if (key !== undefined) this.list = { key, depth: this.depth };
    this.itemLine = 0;
  }

  private endItem(key: string, end: string, hasMore: boolean): void {
    const line = this.itemLine || this.line;
    if (hasMore || this.itemLine > 0) this.visit(key, parseJson(this.item + end, this.name, line), line);
    this.item = "";
    this.itemLine = 0;
    if (!hasMore) this.list = undefined;
  }
}

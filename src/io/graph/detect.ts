import { binaryText, type Chunks, peek, utf8Of } from "../bytes.ts";
import { FOREIGN_BYTES, refuseForeign, refuseForeignText } from "../foreign.ts";
import { extensionOf } from "../text.ts";
import { FORMAT_NAMES, formats, type GraphFormat } from "./formats.ts";
import type { GraphSettings } from "./options.ts";
import type { Start } from "./signatures.ts";

/** Bytes of text by which the format is told: room for a licence in comments, and for dozens of a hub's rows. */
const LOOK_AHEAD = 1 << 15;

export interface Detected {
  format: GraphFormat;
  /** The bytes to hand to the format's reader. */
  chunks: Chunks;
  /** The file is a graph whose nodes may have attributes. */
  hasAttributes: boolean;
}

function detected(format: GraphFormat, chunks: Chunks, start: string = ""): Detected {
  const { hasAttributes = false } = formats[format];
  return { format, chunks, hasAttributes: hasAttributes instanceof RegExp ? hasAttributes.test(start) : hasAttributes };
}

function fits(format: GraphFormat, start: Start): boolean {
  const { signature } = formats[format];
  if (!(signature instanceof RegExp)) return signature?.(start) ?? false;
  return signature.test(start.text) || signature.test(start.pastComments);
}

/** The encoding that an XML declaration states, unless it is one that could not have been read this far. */
function declaredEncoding(text: string): string | undefined {
  return /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(text)?.[1];
}

export async function detectFormat(
  chunks: Chunks,
  name: string,
  { format: given, encoding }: Partial<Pick<GraphSettings, "format" | "encoding">>,
): Promise<Detected> {
  const extension = extensionOf(name);
  const recognised = (isBinary: boolean, start: Start): GraphFormat | undefined =>
    given ?? FORMAT_NAMES.find((format) => !!formats[format].isBinary === isBinary && fits(format, start));

  const [head, bytes] = await peek(chunks, FOREIGN_BYTES);
  const raw = binaryText(head.subarray(0, FOREIGN_BYTES));
  const binary = recognised(true, { text: raw, pastComments: "", isWhole: false, extension });
  if (binary && formats[binary].isBinary) return detected(binary, bytes);
  refuseForeign(head, name, "table");

  const [first, all] = await peek(utf8Of(bytes, encoding ?? declaredEncoding(raw)), LOOK_AHEAD + 1);
  const text = new TextDecoder().decode(first.subarray(0, LOOK_AHEAD)).trimStart();
  const pastComments = text.replace(/^(?:[#%].*\s*)+/, "");
  const signed = recognised(false, { text, pastComments, isWhole: first.length <= LOOK_AHEAD, extension });
  if (signed) return detected(signed, all, text);
  refuseForeignText(pastComments, name);
  const byExtension = FORMAT_NAMES.find((format) => formats[format].extensions?.includes(extension));
  return detected(byExtension ?? "edgelist", all, text);
}

// N-Triples and N-Quads. A statement is an edge from its subject to its object, unless the object is a literal.
import type { Token } from "n3";
import Lexer from "n3/src/N3Lexer.js";
import { counted } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { eachLine } from "../table/scanner.ts";
import type { Reading } from "./reading.ts";

/** The types of a statement's tokens. The fourth term names a graph, and all graphs are merged. */
const STATEMENT = /^(IRI|blank) IRI (IRI|blank|literal( typeIRI| langcode( dircode)?)?)( IRI| blank)? \.$/;
const MALFORMED =
  "expected a triple such as <subject> <relation> <object> . on each line, with no space in an IRI. Convert Turtle to N-Triples.";

function idOf({ type, value = "" }: Token): string {
  return type === "blank" ? `_:${value}` : value;
}

export async function readNTriples(chunks: Chunks, reading: Reading): Promise<void> {
  const { builder, relations, settings } = reading;
  if (settings.bipartite) builder.splitSides();
  // The library's parser refuses relative IRIs, which dumps such as YAGO's hold. Its lexer takes them.
  const lexer = new Lexer({ lineMode: true });
  let literals = 0;
  await eachLine(chunks, reading.name, (row) => {
    const text = row.text(0);
    let tokens: Token[];
    try {
      tokens = lexer.tokenize(`${text}\n`).slice(0, -1);
    } catch {
      throw row.fault(MALFORMED);
    }
    if (tokens.length === 0) return;
    const [subject, relation, object] = tokens;
    const isSound = STATEMENT.test(tokens.map(({ type }) => type).join(" "));
    if (!isSound || !subject.value || (object.type === "IRI" && !object.value)) throw row.fault(MALFORMED);
    if (object.type === "literal") literals++;
    else if (relations.keeps(idOf(relation))) {
      builder.add(builder.ids.add(idOf(subject)), builder.targetIds.add(idOf(object)), 1);
    }
  });
  if (literals > 0) reading.notes.push(`skipped ${counted(literals, "triple")} whose object is a literal`);
}

// The kinds of edge in a file of triples: which to keep, and how many were merged into one graph.
import { named } from "../../core/option-names.ts";
import { counted, listed, quote } from "../../core/words.ts";

/** So that a file in which every edge has a relation of its own takes bounded memory. */
const MAX_RELATIONS = 100_000;

/** The ways to name a relation: as written and, for an IRI, without its brackets or by its last part. */
function spellingsOf(relation: string): string[] {
  const iri = relation.replace(/^<(.*)>$/, "$1");
  return iri.includes(":")
    ? [relation, iri, iri.slice(Math.max(iri.lastIndexOf("#"), iri.lastIndexOf("/")) + 1)]
    : [iri];
}

export class Relations {
  /** Whether each relation met so far is kept. */
  private readonly met = new Map<string, boolean>();
  private readonly wanted?: string[];
  private readonly unmet: Set<string>;
  /** How many edges were not kept. */
  dropped = 0;

  constructor(wanted?: string | string[]) {
    this.wanted = wanted === undefined ? undefined : [wanted].flat();
    this.unmet = new Set(this.wanted?.flatMap((name) => name.split(",")));
  }

  /** Counts an edge's relation, and tells whether to keep the edge. Ask before adding its nodes. */
  keeps(relation: string): boolean {
    let isKept = this.met.get(relation);
    if (isKept === undefined) {
      isKept = this.isWanted(relation);
      if (this.met.size < MAX_RELATIONS) this.met.set(relation, isKept);
    }
    if (!isKept) this.dropped++;
    return isKept;
  }

  /** Why the user's choice does not fit the file that was read, if it does not. */
  get fault(): string | undefined {
    const [missing] = this.unmet;
    if (missing === undefined) return undefined;
    const names = [...this.met.keys()].map((relation) => spellingsOf(relation).at(-1) ?? "");
    if (names.length === 0) return `its edges have no relations, so ${named("relation")} has none to keep.`;
    return `no edge has the relation ${quote(missing)}. The relations are ${listed(names)}.`;
  }

  /** For the summary. */
  get note(): string | undefined {
    const all = `${this.met.size === MAX_RELATIONS ? "at least " : ""}${counted(this.met.size, "relation")}`;
    if (!this.wanted)
      return this.met.size > 1 ? `${all} merged (${named("relation")} keeps the named ones)` : undefined;
    const kept = [...this.met.values()].filter(Boolean).length;
    return `kept ${kept} of ${all}, without ${counted(this.dropped, "edge")}`;
  }

  /** Commas divide the wanted names, but a name may hold one too. */
  private isWanted(relation: string): boolean {
    if (!this.wanted) return true;
    const matches = spellingsOf(relation).filter((name) => `,${this.wanted?.join()},`.includes(`,${name},`));
    for (const part of matches.flatMap((name) => name.split(","))) this.unmet.delete(part);
    return matches.length > 0;
  }
}

// GEXF, Gephi's format. A dynamic graph is read as the union of its states, and an edge's start is its time.
import type { Chunks } from "../bytes.ts";
import type { Fields } from "./attributes.ts";
import type { Reading } from "./reading.ts";
import { Records } from "./records.ts";
import { readXml, withDefaults, type XmlElement, type XmlVisitor } from "./xml.ts";

/** The attributes that a file declares for its nodes, or for its edges. */
interface Declared {
  titles: Map<string | undefined, string>;
  defaults: Fields;
}

/** An attribute that changes over time takes its largest number, so that an edge which fades to 0 stays an edge. */
function atTheirLargest(fields: Fields): Fields {
  if (fields.length < 2) return fields;
  const largest = new Map<string, string>();
  for (const [name, value] of fields) if (!(Number(value) < Number(largest.get(name)))) largest.set(name, value);
  return [...largest];
}

class Gexf implements XmlVisitor {
  readonly root = "gexf";
  readonly records: Records;
  private readonly ofNodes: Declared = { titles: new Map(), defaults: [] };
  private readonly ofEdges: Declared = { titles: new Map(), defaults: [] };
  private edgeType = "undirected";

  constructor(reading: Reading) {
    this.records = new Records(reading);
  }

  open({ name, attributes, parent, fields }: XmlElement): void {
    const { id, title = id ?? "", label, weight, value, start, timestamp = start } = attributes;
    if (name === "edge" && timestamp !== undefined) fields.push(["timestamp", timestamp]);
    if (name === "graph") this.edgeType = attributes.defaultedgetype ?? this.edgeType;
    else if (name === "attribute") this.declared(parent?.attributes.class).titles.set(id, title);
    else if (name === "node" && label !== undefined) fields.push(["label", label]);
    else if (name === "edge" && weight !== undefined) fields.push(["weight", weight]);
    else if (name === "attvalue" && value !== undefined) {
      const owner = parent?.parent;
      const key = attributes.for ?? id ?? "";
      owner?.fields.push([this.declared(owner.name).titles.get(key) ?? key, value]);
    }
  }

  close({ name, attributes, line, parent, text, fields }: XmlElement): void {
    const { id, source, target, type = this.edgeType } = attributes;
    if (name === "node") this.records.node(line, id, withDefaults(fields, this.ofNodes.defaults));
    else if (name === "edge") {
      const directed = type === "directed";
      this.records.edge({
        line,
        source,
        target,
        fields: withDefaults(atTheirLargest(fields), this.ofEdges.defaults),
        directed,
      });
    } else if (name === "default" && parent?.name === "attribute") {
      const { titles, defaults } = this.declared(parent.parent?.attributes.class);
      defaults.push([titles.get(parent.attributes.id) ?? "", text]);
    }
  }

  private declared(owner: string | undefined): Declared {
    return owner === "edge" ? this.ofEdges : this.ofNodes;
  }
}

export async function readGexf(chunks: Chunks, reading: Reading): Promise<void> {
  const visitor = new Gexf(reading);
  await readXml(chunks, reading, visitor);
  visitor.records.finish(["label"]);
}

// JSON as d3, networkx, graphology, Cytoscape and Neo4j's APOC write it, or a bare list of edges.
import { IdTable } from "../../core/graph/ids.ts";
import { named } from "../../core/option-names.ts";
import type { Chunks } from "../bytes.ts";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import { MAX_DEPTH } from "../limits.ts";
import { eachLine } from "../table/scanner.ts";
import { textOf } from "../text.ts";
import type { Fields } from "./attributes.ts";
import { JsonItems } from "./json-items.ts";
import type { Reading } from "./reading.ts";
import { Records } from "./records.ts";

/** A d3 simulation puts the node itself in place of its id, and networkx writes a tuple as a list. */
function idOf(value: unknown): string | undefined {
  if (isObject(value)) return idOf(value.id ?? value.key ?? value.index);
  if (value === undefined || value === null) return undefined;
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

/** The attributes of an item, which graphology keeps one level down, without the keys in `own`. */
function fieldsOf(item: JsonObject, own: string[]): Fields {
  const fields: Fields = [];
  const attributes = isObject(item.attributes) ? item.attributes : item;
  for (const name in attributes) {
    if (attributes === item && own.includes(name)) continue;
    const value = attributes[name];
    for (const one of Array.isArray(value) ? value : [value])
      if (typeof one !== "object") fields.push([name, String(one)]);
  }
  return fields;
}

/** An item of Cytoscape or APOC in the shape of node-link JSON. */
function flattened(item: JsonObject): JsonObject {
  const { type, id, label, labels, start, end, data, properties } = item;
  const inner = isObject(properties) ? properties : {};
  if (type === "relationship" && start !== undefined) return { ...inner, source: start, target: end, relation: label };
  if (type === "node" && (labels ?? properties)) return { labels, ...inner, id };
  const isWrapper = isObject(data) && (id ?? item.key ?? item.source ?? item.from) === undefined;
  return isWrapper ? data : item;
}

/** Whether an item is a node, in a list that may hold edges too. */
function isNode({ type, group, data }: JsonObject): boolean {
  return type === "node" || group === "nodes" || (isObject(data) && data.id !== undefined && data.target === undefined);
}

class NodeLink {
  readonly records: Records;
  private readonly ownKeys: string[];
  private nodeCount = 0;
  private hasIds = false;
  private hasNumericIds = false;
  private hasPlainEdges = false;
  private isNeo4j = false;
  /** Edges from the first whose ends may be places in a list of nodes that is yet to come. */
  private readonly waiting: [JsonObject, number][] = [];

  constructor(private readonly reading: Reading) {
    const { source = "source", target = "target" } = reading.settings;
    this.records = new Records(reading);
    this.ownKeys = [source, target, "from", "to", "id", "key", "index", "undirected", "relation", "interaction"];
  }

  /** `list` is the key of the list that holds the item. */
  add(list: string, value: unknown, line: number): void {
    const [sourceKey, targetKey] = this.ownKeys;
    const item = isObject(value) ? flattened(value) : undefined;
    this.isNeo4j ||= isObject(value) && value.type === "relationship" && value.start !== undefined;
    if (list === "nodes" || (isObject(value) && isNode(value) && value[sourceKey] === undefined)) {
      this.node(item ?? { id: value }, line);
      return;
    }
    const edge = Array.isArray(value)
      ? { [sourceKey]: value[0], [targetKey]: value[1], weight: value[2] ?? null }
      : (item ?? {});
    const mayBePlace = list !== "" && this.nodeCount === 0 && Number.isInteger(edge[sourceKey] ?? edge.from);
    if (mayBePlace || this.waiting.length > 0) this.waiting.push([edge, line]);
    else this.edge(edge, line);
  }

  private node(item: JsonObject, line: number): void {
    const id = item.id ?? item.key;
    this.hasIds ||= id !== undefined;
    this.hasNumericIds ||= /^\d+$/.test(idOf(id) ?? "");
    this.records.node(line, this.hasIds ? idOf(id) : String(this.nodeCount), fieldsOf(item, ["id", "key"]));
    this.nodeCount++;
  }

  private edge(item: JsonObject, line: number): void {
    const [sourceKey, targetKey] = this.ownKeys;
    if ((item[sourceKey] ?? item.from) === undefined) {
      throw this.reading.fault(
        line,
        `the edge has no source. Name its keys with ${named("source")} and ${named("target")}.`,
      );
    }
    const relation = item.relation ?? item.interaction;
    if (typeof relation === "string" && !this.reading.relations.keeps(relation)) return;
    this.hasPlainEdges ||= item.undirected !== true;
    this.records.edge({
      line,
      source: this.endOf(item[sourceKey] ?? item.from),
      target: this.endOf(item[targetKey] ?? item.to),
      fields: fieldsOf(item, this.ownKeys),
      directed: item.undirected === true ? false : undefined,
    });
  }

  finish(document: unknown): void {
    const { directed, options, links, edges, rels, elements } = isObject(document)
      ? document
      : ({ edges: document } as JsonObject);
    if (!Array.isArray(links ?? edges ?? rels) && !(elements instanceof Object)) {
      const advice = `Write it with networkx's node_link_data, or pandas's to_json(orient="records")`;
      throw this.reading.fault(0, `expected a list named "links" or "edges", as in node-link JSON. ${advice}.`);
    }
    for (const [edge, line] of this.waiting) this.edge(edge, line);
    const type = isObject(options) ? options.type : undefined;
    this.reading.builder.directed =
      directed === true || this.isNeo4j || type === "directed" || (type === "mixed" && this.hasPlainEdges);
    // Cytoscape numbers its nodes anew in each session.
    this.records.finish(this.hasIds && !elements ? ["label"] : ["label", "name"]);
  }

  /** Older files name a node by its place in the list, even if it has an id or a name. */
  private endOf(value: unknown): string | undefined {
    const { ids } = this.reading.builder;
    const isPlace = Number.isInteger(value) && this.hasIds && !this.hasNumericIds;
    if (isPlace && (value as number) >= 0 && (value as number) < this.nodeCount) return ids.at(value as number);
    const names = this.hasIds || typeof value !== "string" ? undefined : this.placesByName();
    return names?.get(value as string) ?? idOf(value);
  }

  private places?: Map<unknown, string>;

  /** Where nodes have only a name, links may use it, as in d3's Sankey charts. */
  private placesByName(): Map<unknown, string> | undefined {
    const names = this.reading.attributes.get("name");
    if (names) this.places ??= new Map(Array.from(names, (name, node) => [name, String(node)]));
    return this.places;
  }
}

export async function readJson(chunks: Chunks, reading: Reading): Promise<void> {
  const graph = new NodeLink(reading);
  const items = new JsonItems(reading.name, (key, item, line) => graph.add(key, item, line));
  for await (const text of textOf(chunks, reading.name, () => items.line)) items.feed(text);
  graph.finish(items.finish());
}

/** The nodes and relationships in a line of APOC's. The export of a query has them in columns, lists and paths. */
function* entitiesIn(value: unknown, depth: number = 0): Iterable<JsonObject> {
  if (!(value instanceof Object) || depth > MAX_DEPTH) return;
  const item = value as JsonObject;
  if (item.type === "node" || item.type === "relationship") yield item;
  else for (const inner of Object.values(item)) yield* entitiesIn(inner, depth + 1);
}

/** APOC's JSON Lines. A query may return a node or a relationship many times, and a relationship without its nodes. */
export async function readApocLines(chunks: Chunks, reading: Reading): Promise<void> {
  const graph = new NodeLink(reading);
  const seen = { node: new IdTable(), relationship: new IdTable() };
  const addOnce = (item: JsonObject, line: number): void => {
    const ids = item.type === "node" ? seen.node : seen.relationship;
    if (item.id === undefined || ids.size === ids.add(`${idOf(item)}`)) graph.add("", item, line);
  };
  await eachLine(chunks, reading.name, (row) => {
    const value = parseJson(row.text(0), reading.name, row.line);
    const entities = [...entitiesIn(value)];
    if (entities.length === 0 || entities[0] === value) return graph.add("", value, row.line);
    const ends = entities.flatMap(({ start, end }) => [start, end].filter(isObject));
    const nodes = ends.map((end) => ({ labels: [], ...end, type: "node" }));
    for (const item of [...entities, ...nodes]) addOnce(item, row.line);
  });
  graph.finish([]);
}

import type { Built } from "../../core/graph/builder.ts";
import { Graph } from "../../core/graph/graph.ts";
import { countIsolated, timeSpan } from "../../core/graph/info.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions } from "../../core/options.ts";
import { counted, listed } from "../../core/words.ts";
import { type ByteSource, usingBytes } from "../bytes.ts";
import { withTable } from "../open-table.ts";
import type { TableChoices } from "../table-text.ts";
import type { Watcher } from "./attributes.ts";
import { type Detected, detectFormat } from "./detect.ts";
import { edgeHeaderRules, readEdgeList } from "./edge-list.ts";
import { formats } from "./formats.ts";
import { givenAttribute } from "./node-names.ts";
import { type GraphSettings, graphOptions } from "./options.ts";
import { Reading } from "./reading.ts";

export interface ParseGraphOptions extends Partial<GraphSettings>, TableChoices {
  /** The file's name: for messages, and for its extension where the content does not tell the format. */
  name?: string;
  signal?: AbortSignal;
  /** Receives the line that says what was read. */
  onNote?: (text: string) => void;
  /** Is shown every attribute in GML, GraphML, GEXF, DOT and JSON. */
  watcher?: Watcher;
  /** False saves the memory that the nodes' attributes take. Default: true. */
  attributes?: boolean;
}

const EDGE_SHEETS = /^(edges?|links|ties|arcs|relationships)([ _-]?list)?$/i;

export async function readAs(detected: Detected, reading: Reading): Promise<void> {
  const { reader, table: converter } = formats[detected.format];
  if (reader) return (await reader())(detected.chunks, reading);
  const { name, settings, signal, notes } = reading;
  const file = { ...settings, name, signal, sheetNames: EDGE_SHEETS, onNote: (note: string) => notes.push(note) };
  await withTable(detected, file, edgeHeaderRules(settings), (table) => readEdgeList(table, reading, !converter));
}

function timeNotes({ timeName }: Reading, { csr, timing }: Graph): string[] {
  if (timeName === undefined) return [];
  const name = listed([timeName]);
  if (timing.error)
    return [`ignored the times in ${name}: ${timing.error.reason.replace(/\.( Fix the data\.)?$/, "")}`];
  if (!csr.times) return [`ignored ${name}, which gives most edges no time`];
  const { firstTime, lastTime } = timeSpan(csr, timing);
  const missing = timing.missing ? [`${counted(timing.missing, "missing time")} taken as the earliest`] : [];
  return [`times from ${name}, ${timing.areSteps ? "steps " : ""}${firstTime} to ${lastTime}`, ...missing];
}

function summary(reading: Reading, graph: Graph, { repeats, mirrored }: Built): string {
  const { name, notes, builder, settings } = reading;
  const { csr, nodeCount, edgeCount, directed, weighted } = graph;
  const size = `${counted(nodeCount, "node")}, ${counted(edgeCount, "edge")}`;
  const parts = [
    `${size}, ${directed ? "" : "un"}directed, ${weighted ? "" : "un"}weighted`,
    ...notes,
    ...timeNotes(reading, graph),
  ];
  const isolated = countIsolated(csr);
  if (builder.sides) parts.push(`two kinds of node, ${builder.sides.join(" and ")}`);
  if (builder.isPrefixed) parts.push(`ids have their kind as a prefix, as in ${listed([graph.idTable.at(0)])}`);
  if (repeats > 0) {
    const fate = !weighted
      ? `collapsed (${named("countRepeats", true)} makes them weights)`
      : settings.countRepeats
        ? "counted as weight"
        : "added up";
    parts.push(`${counted(repeats, "repeat")} ${fate}`);
  }
  if (mirrored > 0) parts.push(`${counted(mirrored, "edge")} listed from both ends`);
  if (isolated > 0) parts.push(`${counted(isolated, "node")} with no edge`);
  return `${name}: ${parts.join("; ")}`;
}

/** Reads a graph from the content of a file in any supported format, gzipped or not. */
export async function parseGraph(source: ByteSource, options: ParseGraphOptions = {}): Promise<Graph> {
  const { name = "graph", signal, onNote, watcher, parts, attributes = true, ...given } = options;
  const settings = resolveOptions(graphOptions, given, "Reading a graph");
  const reading = new Reading(name, settings, { signal, watcher, parts });
  reading.keepsAttributes = attributes;
  await usingBytes(source, name, signal, async (bytes) => readAs(await detectFormat(bytes, name, settings), reading));
  reading.finish();
  const { builder } = reading;
  if (builder.ids.size === 0) throw reading.fault(0, "it holds no edges. Check the file.");
  if (settings.nodeType !== undefined) givenAttribute(reading, settings.nodeType, named("nodeType"));
  const built = builder.build(settings);
  reading.checkGraph?.(built.csr);
  const kept = attributes ? [...reading.attributes].filter(([, values]) => values !== reading.idAttribute) : [];
  const table =
    kept.length > 0 ? (await import("../node-table/attributes.ts")).attributeTable(built.ids, kept) : undefined;
  const graph = new Graph(built.ids, built.csr, built.timing, table);
  onNote?.(summary(reading, graph, built));
  return graph;
}

// Joins a table to the nodes of a graph, and encodes it.
import { NodevecError } from "../../core/errors.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { type NodeFeaturesInput, toNodeTable } from "../../core/node-table/inputs.ts";
import { matchRows, noMatch, type RowMatch } from "../../core/node-table/match-rows.ts";
import type { NodeTable } from "../../core/node-table.ts";
import { named } from "../../core/option-names.ts";
import { resolveOptions, type Settings } from "../../core/options.ts";
import { counted, listed, quote } from "../../core/words.ts";
import { addEdgeless } from "./add-edgeless.ts";
import { encodeFeatures, type Features } from "./encode.ts";
import { columnsOf, type Encoder, fitEncoders } from "./encoders.ts";
import { type FeatureSettings, featureOptions, namedColumns } from "./select-columns.ts";

export interface FeatureOptions extends Partial<Settings<typeof featureOptions>> {
  /** What is known about the nodes: a table from `readNodeFeatures`, objects with an `id`, or an `Embedding`. */
  nodeFeatures?: NodeFeaturesInput;
}

export interface FeatureRequest {
  table: NodeTable;
  settings: FeatureSettings;
}

/** How a table becomes features. A model keeps it, so that later tables are treated alike. */
export type Encoding = {
  encoders: Encoder[];
  /** The type of node that the table is about, if it is about just one. */
  type?: string;
};

/** A graph that has a node for every row of a table. */
export interface JoinedTable extends Pick<RowMatch, "rows"> {
  graph: Graph;
  table: NodeTable;
  type?: string;
}

export interface DescribedGraph extends JoinedTable, Encoding {
  features: Features;
}

type Note = (text: string) => void;

/** Ids of two schemes may meet by chance, as small numbers do. A table that is meant for a graph matches far more. */
const LEAST_MATCHED_SHARE = 0.02;

/** Takes the options of node features off the others. The first result is undefined if there are no features. */
export function splitFeatureOptions<Options extends FeatureOptions>(
  options: Options,
): [FeatureRequest | undefined, Omit<Options, keyof FeatureOptions>] {
  const { nodeFeatures, featureColumns, ignoreColumns, ...rest } = options;
  const settings = resolveOptions(featureOptions, { featureColumns, ignoreColumns }, "nodevec");
  if (nodeFeatures !== undefined) return [{ table: toNodeTable(nodeFeatures), settings }, rest];
  if ((featureColumns ?? ignoreColumns) === undefined) return [undefined, rest];
  throw new NodevecError(
    `${named(featureColumns ? "featureColumns" : "ignoreColumns")} needs ${named("nodeFeatures")}.`,
  );
}

function joined(graph: Graph, table: NodeTable, { rows, unmatched, type, isOfOneType }: RowMatch): JoinedTable {
  const all = new Int32Array(rows.length + unmatched.size);
  all.set(rows);
  all.set([...unmatched.keys()], rows.length);
  const grown = addEdgeless(graph, [...unmatched.values()], type);
  return { graph: grown, table, rows: all, type: isOfOneType ? type : undefined };
}

/** Refuses a table whose ids are not those of the graph. */
export function joinTable(graph: Graph, table: NodeTable, note?: Note): JoinedTable {
  const match = matchRows(graph, table);
  const matched = table.size - match.unmatched.size;
  if (matched <= LEAST_MATCHED_SHARE * Math.min(table.size, graph.nodeCount)) throw noMatch(table, graph, match);
  const [example] = match.unmatched.values();
  const lacking = graph.nodeCount - matched;
  const parts = [
    `Features match ${counted(matched, "node")}`,
    example && `${counted(match.unmatched.size, "row")} with no edge, such as ${quote(example)}, added`,
    lacking > 0 &&
      `${counted(lacking, "node")} with no row, such as ${quote(graph.idTable.at(match.rows.indexOf(-1)))}, described by their neighbours`,
  ];
  note?.(`${parts.filter(Boolean).join("; ")}.`);
  return joined(graph, table, match);
}

/** Fits an encoder to each column, and says which. */
export function encodeTable(join: JoinedTable, settings: FeatureSettings, note?: Note): DescribedGraph {
  const { encoders, summary } = fitEncoders(join.table, settings);
  for (const line of summary) note?.(`  ${line}`);
  return { ...join, encoders, features: encodeFeatures(encoders, join.table, join.rows) };
}

export function describeGraph(graph: Graph, { table, settings }: FeatureRequest, note?: Note): DescribedGraph {
  return encodeTable(joinTable(graph, table, note), settings, note);
}

/** The columns are the model's. Options that repeat its choice are welcome, so that one command can run every night. */
function checkColumns({ table, settings }: FeatureRequest, used: string[]): void {
  const ignored = namedColumns(table, settings, "ignoreColumns").find(({ name }) => used.includes(name));
  const wanted = new Set(namedColumns(table, settings, "featureColumns").map(({ name }) => name));
  const dropped = ignored?.name ?? used.find((name) => wanted.size > 0 && !wanted.has(name));
  if (dropped === undefined) return;
  throw new NodevecError(
    `The model uses the column ${listed([dropped])}, and its columns cannot change. Embed afresh.`,
  );
}

/** Encodes a table as an earlier model did. `isKnown` tells the ids of that model, which the graph need not have. */
export function describeAgain(
  graph: Graph,
  request: FeatureRequest,
  { encoders, type }: Encoding,
  isKnown: (id: string) => boolean,
  note?: Note,
): DescribedGraph {
  const { table } = request;
  const used = encoders.flatMap(columnsOf);
  checkColumns(request, used);
  const match = matchRows(graph, table, type);
  // A table of nothing but nodes that have no edge yet is taken at its word, unless the graph's new nodes lack rows.
  const isStrange = match.unmatched.size === table.size && !table.ids.some(isKnown);
  if (isStrange && !graph.ids.every(isKnown)) throw noMatch(table, graph, match);
  const join = joined(graph, table, match);
  const features = encodeFeatures(encoders, table, join.rows);
  if (!features.known.includes(1)) {
    const found = `The features have ${listed(table.columns.map(({ name }) => name)) || "only ids"}`;
    throw new NodevecError(`${found}, and no value that the model knows. It uses ${listed(used)}.`);
  }
  const lacking = encoders.map(columnsOf).filter((names) => names.length === 1 && !table.column(names[0]));
  if (lacking.length > 0) note?.(`The features lack the model's ${listed(lacking.flat())}, taken as gaps.`);
  return { ...join, type, encoders, features };
}

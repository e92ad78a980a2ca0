// The graph formats: how each is recognised, and where its code is. Only the one in use is loaded.
import { isWorkbook } from "../foreign.ts";
import type { TableConverter } from "../table-text.ts";
import type { GraphReader } from "./reading.ts";
import { looksLikeLgl, looksLikeMetis, type Start } from "./signatures.ts";

export interface Format {
  /** They decide if no format recognises the content. */
  extensions?: string[];
  /** A pattern is tried on the start, and on what follows its comments. */
  signature?: RegExp | ((start: Start) => boolean);
  /** Its reader is handed the bytes as they are. Any other is handed UTF-8. */
  isBinary?: boolean;
  /** Its nodes may have attributes, so it can be a file of labels too. A pattern: only if its start fits. */
  hasAttributes?: boolean | RegExp;
  /** For a table that is not delimited text: how it becomes that, for edges, labels, pairs and clusters alike. */
  table?(): Promise<TableConverter>;
  /** Default: the reader of edge lists. */
  reader?(): Promise<GraphReader>;
}

/** Keeps the names of the formats as a type, and their readers out of the published declarations. */
const byName = <Name extends string>(formats: Record<Name, Format>): Record<Name, Format> => formats;

/** The first whose signature fits is taken. */
export const formats = byName({
  edgelist: {},
  adjlist: { extensions: ["adjlist", "adj"], reader: async () => (await import("./adjlist.ts")).readAdjacencyList },
  sif: { extensions: ["sif"], reader: async () => (await import("./sif.ts")).readSif },
  mtx: {
    extensions: ["mtx"],
    signature: /^%+MatrixMarket/i,
    reader: async () => (await import("./mtx.ts")).readMatrixMarket,
  },
  gml: {
    extensions: ["gml"],
    signature: /^(\w+[ \t]+("[^"]*"|[\d.]+)\s+){0,8}graph\s*\[(\s|node)/i,
    hasAttributes: true,
    reader: async () => (await import("./gml.ts")).readGml,
  },
  graphml: {
    extensions: ["graphml"],
    signature: /^(?=<)[\s\S]*?<(\w+:)?graphml[\s>]/,
    hasAttributes: true,
    reader: async () => (await import("./graphml.ts")).readGraphMl,
  },
  gexf: {
    extensions: ["gexf"],
    signature: /^(?=<)[\s\S]*?<(\w+:)?gexf[\s>]/,
    hasAttributes: true,
    reader: async () => (await import("./gexf.ts")).readGexf,
  },
  pajek: {
    extensions: ["paj"],
    signature: /^\*(vertices\s+\d|network)/i,
    hasAttributes: true,
    reader: async () => (await import("./pajek.ts")).readPajek,
  },
  dot: {
    extensions: ["dot", "gv"],
    signature: ({ text }) =>
      /^(strict\s+)?(di)?graph(\s*"[^"]*"|\s+[^\s{]+)?\s*\{(?!')/i.test(
        text.replace(/\/\*[\s\S]*?(\*\/|$)|^\s*(\/\/|#).*/gm, "").trimStart(),
      ),
    hasAttributes: true,
    reader: async () => (await import("./dot.ts")).readDot,
  },
  ntriples: {
    extensions: ["nt", "nq", "ntriples"],
    signature: /^(<[^\s<>]+>|_:\S+)[ \t]*<[^\s<>]+>[ \t]*[<"_].*\.[ \t]*(#.*)?([\r\n]|$)/,
    reader: async () => (await import("./ntriples.ts")).readNTriples,
  },
  dimacs: {
    extensions: ["dimacs", "col", "clq"],
    signature: ({ pastComments }) =>
      /^p[ \t]+(?!w?cnf)[a-z]\w*[ \t]+\d+[ \t]+\d+\s*[\r\n]\s*([acendvx]\s|\d|$)/.test(
        pastComments.replace(/^(c.*\s*)+/, ""),
      ),
    reader: async () => (await import("./dimacs.ts")).readDimacs,
  },
  metis: {
    extensions: ["metis"],
    signature: looksLikeMetis,
    reader: async () => (await import("./metis.ts")).readMetis,
  },
  lgl: { extensions: ["lgl"], signature: looksLikeLgl, reader: async () => (await import("./lgl.ts")).readLgl },
  "multiline-adjlist": {
    signature: /^(.*[ \t,;|]0\r?\n)*.*[ \t,;|][1-9]\d*\r?\n[^{\n]+[ \t,;|]\{.*\}\s*([\r\n]|$)/,
    reader: async () => (await import("./multiline-adjlist.ts")).readMultilineAdjacencyList,
  },
  apoc: {
    signature:
      /^\{(?=.*"type" ?: ?"(node|relationship)")(?=.*"(labels|properties|start)" ?:|"type":"node")(?!.*"(nodes|rels|links|edges)" ?: ?\[\s*\{)/,
    hasAttributes: true,
    reader: async () => (await import("./json.ts")).readApocLines,
  },
  jsonl: {
    signature: ({ text, extension }) =>
      /^(\{.*\}[ \t]*[\r\n]\s*\{|\[.*\][ \t]*[\r\n]\s*\[)/.test(text) ||
      (/^(jsonl|ndjson)$/.test(extension) && !/^\[\s*\{|"(nodes|links|edges)"\s*:\s*\[/.test(text)),
    table: async () => (await import("../converters/json.ts")).jsonLinesTable,
  },
  json: {
    extensions: ["json"],
    signature: /^(?![\s[]*\{\s*"@(context|graph|id)")(\{\s*"[^"]*"\s*:|\[\s*\{\s*"|\[\s*\[[^\]]*,)/,
    // A graph lists its nodes under a key, or mixes them with its edges as Cytoscape and Neo4j do. Other JSON is records.
    hasAttributes: /"(nodes|links|edges|rels|elements)"\s*:\s*[[{]|"data"\s*:\s*\{|"type"\s*:\s*"(node|relationship)"/,
    table: async () => (await import("../converters/json.ts")).jsonTable,
    reader: async () => (await import("./json.ts")).readJson,
  },
  parquet: {
    signature: ({ text }) => text.startsWith("PAR1\x15"),
    extensions: ["parquet"],
    isBinary: true,
    table: async () => (await import("../converters/parquet.ts")).parquetTable,
    reader: async () => (await import("./parquet.ts")).readParquet,
  },
  xlsx: {
    signature: ({ text, extension }) => isWorkbook(text, extension),
    isBinary: true,
    table: async () => (await import("../converters/workbook.ts")).workbookTable,
  },
  mat: {
    signature: /^MATLAB .*\0/s,
    extensions: ["mat"],
    isBinary: true,
    hasAttributes: true,
    reader: async () => (await import("./mat.ts")).readMat,
  },
});

export type GraphFormat = keyof typeof formats;
export const FORMAT_NAMES = Object.keys(formats) as GraphFormat[];

// Writers of small graph files in every format, for round trips, fuzzing and benchmarks.
import { deflateSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";

export interface Sample {
  ids: string[];
  /** Two places in `ids`, and a weight. */
  edges: [number, number, number][];
  directed: boolean;
}

const csv = (id: string): string => `"${id.replaceAll('"', '""')}"`;
const escaped = (id: string): string => id.replace(/[^\w ]/gu, (letter) => `&#${letter.codePointAt(0)};`);
const lines = (...parts: (string | string[])[]): string => `${parts.flat().join("\n")}\n`;

function matElement(type: number, data: ArrayBufferView): Buffer {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const padding = Buffer.alloc(type === 15 ? 0 : -bytes.length & 7);
  return Buffer.concat([Buffer.from(Uint32Array.of(type, bytes.length).buffer), bytes, padding]);
}

/** A sparse MATLAB variable, from entries of row, column and value. */
export function matVariable(name: string, rows: number, columns: number, entries: Sample["edges"]): Buffer {
  const sorted = entries.toSorted((a, b) => a[1] - b[1] || a[0] - b[0]);
  const starts = new Int32Array(columns + 1);
  for (const [, column] of sorted) starts[column + 1]++;
  for (let column = 0; column < columns; column++) starts[column + 1] += starts[column];
  const parts = [
    matElement(6, Uint32Array.of(5, sorted.length)),
    matElement(5, Int32Array.of(rows, columns)),
    matElement(1, Buffer.from(name)),
    matElement(5, Int32Array.from(sorted.map(([row]) => row))),
    matElement(5, starts),
    matElement(9, Float64Array.from(sorted.map((entry) => entry[2]))),
  ];
  return matElement(14, Buffer.concat(parts));
}

export function matFile(variables: Buffer[], compressed: boolean = false): Buffer {
  const stored = variables.map((variable) => (compressed ? matElement(15, deflateSync(variable)) : variable));
  return Buffer.concat([Buffer.from(`${"MATLAB 5.0 MAT-file".padEnd(124)}\0\x01IM`), ...stored]);
}

export function parquetFile(columns: Record<string, unknown[]>): Uint8Array {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}

/** By file name. */
export const WRITERS: Record<string, (sample: Sample) => string | Uint8Array> = {
  "g.txt": ({ ids, edges, directed }) =>
    lines(
      `# ${directed ? "D" : "Und"}irected graph`,
      edges.map(([u, v, w]) => `${ids[u]} ${ids[v]} ${w}`),
    ),
  "g.csv": ({ ids, edges, directed }) =>
    lines(
      "Source,Target,Weight,Type",
      edges.map(([u, v, w]) => `${csv(ids[u])},${csv(ids[v])},${w},${directed ? "D" : "Und"}irected`),
    ),
  "g.adjlist": ({ ids, edges }) =>
    lines(
      ids,
      edges.map(([u, v]) => `${ids[u]} ${ids[v]}`),
    ),
  "g.sif": ({ ids, edges }) =>
    lines(
      ids,
      edges.map(([u, v]) => `${ids[u]} pp ${ids[v]}`),
    ),
  "g.mtx": ({ ids, edges, directed }) =>
    lines(
      `%%MatrixMarket matrix coordinate real ${directed ? "general" : "symmetric"}`,
      `${ids.length} ${ids.length} ${edges.length}`,
      edges.map(([u, v, w]) => `${u + 1} ${v + 1} ${w}`),
    ),
  "g.net": ({ ids, edges, directed }) =>
    lines(
      `*Vertices ${ids.length}`,
      ids.map((id, node) => `${node + 1} ${csv(id)}`),
      directed ? "*Arcs" : "*Edges",
      edges.map(([u, v, w]) => `${u + 1} ${v + 1} ${w}`),
    ),
  "g.gml": ({ ids, edges, directed }) =>
    lines(
      `graph [ directed ${Number(directed)}`,
      ids.map((id, node) => `node [ id ${node} label "${escaped(id)}" ]`),
      edges.map(([u, v, w]) => `edge [ source ${u} target ${v} value ${w} ]`),
      "]",
    ),
  "g.graphml": ({ ids, edges, directed }) =>
    lines(
      `<graphml><key id="d0" for="edge" attr.name="weight"/><graph edgedefault="${directed ? "" : "un"}directed">`,
      ids.map((id) => `<node id="${escaped(id)}"/>`),
      edges.map(
        ([u, v, w]) =>
          `<edge source="${escaped(ids[u])}" target="${escaped(ids[v])}"><data key="d0">${w}</data></edge>`,
      ),
      "</graph></graphml>",
    ),
  "g.gexf": ({ ids, edges, directed }) =>
    lines(
      `<gexf><graph defaultedgetype="${directed ? "" : "un"}directed"><nodes>`,
      ids.map((id, node) => `<node id="${node}" label="${escaped(id)}"/>`),
      "</nodes><edges>",
      edges.map(([u, v, w]) => `<edge source="${u}" target="${v}" weight="${w}"/>`),
      "</edges></graph></gexf>",
    ),
  "g.json": ({ ids, edges, directed }) =>
    JSON.stringify({
      nodes: ids.map((id) => ({ id })),
      links: edges.map(([u, v, value]) => ({ source: ids[u], target: ids[v], value })),
      directed,
    }),
  "g.parquet": ({ ids, edges }) =>
    parquetFile({
      src: edges.map(([u]) => ids[u]),
      dst: edges.map(([, v]) => ids[v]),
      weight: edges.map((edge) => edge[2]),
    }),
  "g.mat": ({ ids, edges }) => matFile([matVariable("network", ids.length, ids.length, edges)], true),
};

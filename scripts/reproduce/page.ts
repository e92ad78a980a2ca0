// Our figures beside the paper's, as Markdown.
import type { PaperCell } from "../lib/data.ts";
import { LINK_SPLITS, NODE_SPLITS } from "./measure.ts";

/** Our scores by `keyOf`, and the machine that measured each. */
export type Results = Record<string, { score: number; machine: string }>;

/** Link AUCs of the authors' own program under this protocol, where they are below the paper's. */
const AUTHORS_PROGRAM: Record<string, number> = {
  "links citeseer efge-pois 0.5": 0.806,
  "links citeseer efge-norm 0.5": 0.813,
};

export function keyOf({ task, graph, method, ratio }: PaperCell): string {
  return `${task} ${graph} ${method} ${ratio}`;
}

/** The lowest score that reproduces a cell. */
export function floorOf(cell: PaperCell): number {
  const tolerance = cell.task === "nodes" && cell.method.startsWith("efge") ? 0.015 : 0.02;
  return (AUTHORS_PROGRAM[keyOf(cell)] ?? cell.score) - tolerance;
}

export function distinct<Value>(values: Value[]): Value[] {
  return [...new Set(values)];
}

function isMiss(cell: PaperCell, results: Results): boolean {
  return results[keyOf(cell)]?.score < floorOf(cell);
}

function show(cell: PaperCell | undefined, results: Results): string {
  if (!cell) return "";
  const ours = results[keyOf(cell)]?.score.toFixed(3) ?? "not run";
  return `${isMiss(cell, results) ? `**${ours} ✗**` : ours} (${cell.score.toFixed(3)})`;
}

/** A row for each method, and a column for each value of `columnOf`. */
function table(cells: PaperCell[], columnOf: (cell: PaperCell) => string, results: Results): string {
  const columns = distinct(cells.map(columnOf));
  const rows = distinct(cells.map(({ method }) => method)).map((method) => [
    `\`${method}\``,
    ...columns.map((column) =>
      show(
        cells.find((cell) => cell.method === method && columnOf(cell) === column),
        results,
      ),
    ),
  ]);
  const header = ["method", ...columns];
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export function pageOf(cells: PaperCell[], results: Results): string {
  const measured = cells.filter((cell) => keyOf(cell) in results);
  const misses = measured.filter((cell) => isMiss(cell, results)).length;
  const machines = distinct(measured.map((cell) => results[keyOf(cell)].machine));
  const [nodes, links] = ["nodes", "links"].map((task) => cells.filter((cell) => cell.task === task));
  const nodeTables = distinct(nodes.map(({ graph }) => graph)).map((graph) => {
    const own = nodes.filter((cell) => cell.graph === graph);
    return `### ${graph}\n\n${table(own, ({ ratio }) => `${Math.round(100 * ratio)}%`, results)}`;
  });
  return `# The paper's tables, reproduced

Tables 1 and 2 of Çelikkanat and Malliaros, "Learning Node Embeddings with Exponential Family Distributions": our figure, then the paper's in brackets.
Of ${cells.length} cells, ${measured.length} are measured and ${misses} of those miss, marked ✗. Measured on ${machines.join(" and on ")}.

\`\`\`sh no-run
npm run reproduce -- DATA_FOLDER
npm run reproduce -- DATA_FOLDER --graphs cora,citeseer --methods efge-pois --tasks nodes
\`\`\`

The command writes this page, and fails if a cell that it was asked for misses. Cells outside a partial run keep their figures
from \`paper-tables.json\`; \`--resume\` also keeps those inside it.

Graphs are undirected and unweighted. Vectors have 128 dimensions and no finishing; walk methods take 80 walks of 10 nodes and a window of 10.
LINE, HOPE and NetMF keep their defaults. NetMF widens its window on sparse graphs; at 10, a few of its cells miss.
A cell misses when it is more than 0.02 below the paper, or 0.015 for an EFGE model in Table 1. For \`efge-pois\` and \`efge-norm\` on
CiteSeer's links, the 0.02 counts from what the authors' own program scores under this protocol: ${Object.values(AUTHORS_PROGRAM).join(" and ")}.

## Table 1: node classification

Micro-F1 by the share of labels trained on; the mean of ${NODE_SPLITS} splits of one embedding.

${nodeTables.join("\n\n")}

## Table 2: link prediction

AUC of Hadamard features, with half the edges of the largest component hidden, or as many as keep it connected;
the mean of ${LINK_SPLITS} splits, each embedded anew.

${table(links, ({ graph }) => graph, results)}
`;
}

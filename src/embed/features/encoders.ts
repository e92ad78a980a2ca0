// Chooses and fits an encoder for each column of a table, and says what it chose.
import { NodevecError } from "../../core/errors.ts";
import {
  isNumberColumn,
  type NodeColumn,
  type NumberColumn,
  numbersOf,
  type VectorColumn,
} from "../../core/node-table/columns.ts";
import type { NodeTable } from "../../core/node-table.ts";
import { named } from "../../core/option-names.ts";
import { counted, listed } from "../../core/words.ts";
import { fitNumbers, type NumberEncoder } from "./number-encoder.ts";
import { countsRows, type FeatureSettings, labelColumns, namedColumns, namesACode } from "./select-columns.ts";
import { asTags, fitSparse, groupScale, joinCounts, type SparseEncoder, separatorOf } from "./sparse-encoder.ts";
import { joinNumbers, stemOf, vectorRuns } from "./vector-runs.ts";

/** It has one column of vectors, or a column for each dimension. */
export type VectorEncoder = { kind: "vector"; columns: string[]; means: number[]; scale: number };

/** Plain data, which a model keeps as JSON. */
export type Encoder = NumberEncoder | VectorEncoder | SparseEncoder;

/** An encoder and how the summary describes it or, without one, why its columns are left out. */
type Choice = [encoder: Encoder | undefined, about: string];

/** This many columns that are mostly zero are a vocabulary. Fewer are measurements or flags, each worth a column. */
const FEWEST_COUNT_COLUMNS = 32;
/** Text is a name or an id if it has more distinct values than this share of its cells. */
const UNIQUE_SHARE = 0.9;
const CONSTANT = "left out, as it never varies";
const UNIQUE = "left out, as it is unique to each row";

export function columnsOf(encoder: Encoder): string[] {
  return "columns" in encoder ? encoder.columns : [encoder.column];
}

/** The columns that make up a vocabulary, if there is one: many that are mostly zero, and its common words beside them. */
function countColumns(columns: NodeColumn[], size: number): NumberColumn[] {
  const amounts = columns
    .filter(isNumberColumn)
    .filter(({ kind, values }) => kind !== "date" && !values.some((value) => value < 0));
  const isRare = ({ values }: NumberColumn): boolean =>
    values.length <= size / 2 || values.filter((value) => value > 0).length <= size / 2;
  const rare = amounts.filter(isRare);
  if (rare.length < FEWEST_COUNT_COLUMNS) return [];
  const stems = new Set(rare.map(({ name }) => stemOf(name)));
  stems.delete(undefined);
  return amounts.filter((column) => isRare(column) || stems.has(stemOf(column.name)));
}

/** All dimensions share one scale, since their relative sizes are part of what the vectors say. */
function chooseVectors({ name, dimensions, values }: VectorColumn, columns: string[] = [name]): Choice {
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(dimensions));
  for (let start = 0; start < values.length; start += dimensions) {
    for (let j = 0; j < dimensions; j++) {
      const value = values[start + j];
      if (!Number.isFinite(value)) continue;
      counts[j]++;
      sums[j] += value;
      squares[j] += value * value;
    }
  }
  const means = Array.from(sums, (sum, j) => sum / (counts[j] || 1));
  const scale = groupScale(squares.map((square, j) => square / (counts[j] || 1) - means[j] ** 2));
  if (!Number.isFinite(scale)) return [undefined, CONSTANT];
  return [{ kind: "vector", columns, means, scale }, `vectors of ${counted(dimensions, "number")}, centred`];
}

function chooseNumbers(column: NumberColumn, size: number): Choice {
  const encoder = fitNumbers(column.name, numbersOf(column, size));
  if (!encoder) return [undefined, CONSTANT];
  const treatment = encoder.ranks ? "ranked for their heavy tail" : "standardised";
  return [encoder, `${column.kind}s, ${treatment}${encoder.marksGaps ? ", with gaps marked" : ""}`];
}

function chooseSparse(column: NodeColumn, size: number, isNamed: boolean): Choice {
  const separator = column.kind === "text" ? separatorOf(column) : undefined;
  const isList = column.kind === "tags" || separator !== undefined;
  const isUnique =
    column.kind === "text" && column.levels.length > UNIQUE_SHARE * column.codes.filter((code) => code >= 0).length;
  if (isUnique && !isList && !isNamed) return [undefined, UNIQUE];
  const kind = isList ? "tags" : isUnique ? "words" : "category";
  const tags = asTags(column, size, { kind, separator });
  const encoder = fitSparse(tags, size, { kind, columns: [column.name], separator });
  if (!encoder) return [undefined, tags.tags.length > 1 ? UNIQUE : CONSTANT];
  const { length } = encoder.tags;
  if (kind === "category") return [encoder, `${counted(length, "category", "categories")}, one-hot`];
  return [encoder, `${counted(length, kind === "tags" ? "tag" : "word")}, weighted by TF-IDF`];
}

function choose(column: NodeColumn, size: number, isNamed: boolean): Choice {
  if (column.kind === "vector") return chooseVectors(column);
  if (!isNamed && countsRows(column, size)) return [undefined, "left out, as it counts the rows"];
  const isCode = column.kind === "number" && namesACode(column.name);
  return isNumberColumn(column) && !isCode ? chooseNumbers(column, size) : chooseSparse(column, size, isNamed);
}

/** The encoders of the columns that are to be features. The summary has a line for each thing that was done. */
export function fitEncoders(table: NodeTable, settings: FeatureSettings): { encoders: Encoder[]; summary: string[] } {
  const { size } = table;
  const isNamed = settings.featureColumns !== undefined;
  const wanted = new Set(isNamed ? namedColumns(table, settings, "featureColumns") : table.columns);
  const ignored = new Set(namedColumns(table, settings, "ignoreColumns"));
  const labels = isNamed || settings.keepsLabels ? [] : labelColumns(table).filter((column) => !ignored.has(column));
  const used = table.columns.filter((column) => wanted.has(column) && !ignored.has(column) && !labels.includes(column));
  const encoders: Encoder[] = [];
  const done = new Map<string, string[]>();
  const record = (columns: readonly NodeColumn[], [encoder, about]: Choice): void => {
    if (encoder) encoders.push(encoder);
    for (const { name } of columns) done.get(about)?.push(name) ?? done.set(about, [name]);
  };

  const counts = countColumns(used, size);
  const joined = new Set<NodeColumn>(counts);
  if (joined.size > 0) {
    const encoder = fitSparse(joinCounts(counts, size), size, {
      kind: "counts",
      columns: counts.map(({ name }) => name),
    });
    record(counts, [encoder, encoder ? "sparse counts, weighted by TF-IDF" : UNIQUE]);
  }
  const others = used.filter((column) => !joined.has(column));
  for (const run of vectorRuns(others, size)) {
    const names = run.map(({ name }) => name);
    record(run, chooseVectors(joinNumbers(run, size), names));
    for (const column of run) joined.add(column);
  }
  for (const column of used) if (!joined.has(column)) record([column], choose(column, size, isNamed));
  record(labels, [undefined, `left out, as it may be a label (${named("featureColumns")} can name it)`]);
  const unwanted = table.columns.filter((column) => !wanted.has(column) || ignored.has(column));
  record(unwanted, [undefined, "left out, as asked"]);

  const summary = Array.from(done, ([about, names]) => `${listed(names)}: ${about}`);
  if (encoders.length > 0) return { encoders, summary };
  const names = labels.map(({ name }) => name);
  throw new NodevecError(`No column is left to use as a feature (${summary.join("; ") || "there are only ids"}).`, {
    cures: names.length > 0 ? [{ options: { featureColumns: names }, effect: "use it as a feature" }] : [],
  });
}

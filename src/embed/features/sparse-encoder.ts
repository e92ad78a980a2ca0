// Categories, tags, words and wide tables of counts as sparse features.
import { countByKey } from "../../core/arrays.ts";
import { NodevecError } from "../../core/errors.ts";
import { type Rows, transpose } from "../../core/graph/csr.ts";
import { tagsColumn } from "../../core/node-table/builders.ts";
import {
  asText,
  type NodeColumn,
  type NumberColumn,
  type TagsColumn,
  type TextColumn,
} from "../../core/node-table/columns.ts";
import { quote } from "../../core/words.ts";

export type SparseEncoder = {
  /** "counts" has many columns, and takes each as a tag. The others have one. */
  kind: "category" | "tags" | "words" | "counts";
  columns: string[];
  /** What divides the tags within a cell of text. */
  separator?: string;
  tags: string[];
  weights: number[];
  /** The length to which a longer row is scaled down. */
  longest: number;
};

/**
 * In units of the root mean square length. A row's length says how much is known of a node, so rows are not scaled to
 * one length, which cost a point of accuracy on `actor`. But a very long text must not outweigh hundreds of others.
 */
const LONGEST_ROW = 3;

/** What divides the tags in cells such as "drama|comedy", if anything does. Tags recur more than their lists do. */
export function separatorOf({ levels }: TextColumn): string | undefined {
  return ["|", ";", ","].find((separator) => {
    if (levels.filter((level) => level.includes(separator)).length < levels.length / 10) return false;
    const lists = levels.map((level) => level.split(separator).map((tag) => tag.trim()));
    // Commas stand in names and places too, but always as many.
    if (separator === "," && lists.every(({ length }) => length === lists[0].length)) return false;
    const all = lists.flat();
    return new Set(all).size <= (separator === "," ? all.length / 2 : all.length - 1);
  });
}

/** Columns of counts as the tags of one column. */
export function joinCounts(columns: NumberColumn[], size: number): TagsColumn {
  const total = columns.reduce((sum, { rows }) => sum + rows.length, 0);
  const offsets = new Uint32Array(columns.length + 1);
  const [targets, weights] = [new Uint32Array(total), new Float32Array(total)];
  columns.forEach(({ rows, values }, column) => {
    let kept = offsets[column];
    for (let at = 0; at < rows.length; at++) {
      if (!values[at]) continue;
      targets[kept] = rows[at];
      weights[kept++] = values[at];
    }
    offsets[column + 1] = kept;
  });
  const entries = transpose({ offsets, targets: targets.subarray(0, offsets[columns.length]), weights }, size);
  return { name: "", kind: "tags", tags: columns.map(({ name }) => name), entries };
}

/** Any column as tags. A small table of new nodes may show only numbers, or single tags, where the first had more. */
export function asTags(
  column: NodeColumn,
  size: number,
  { kind, separator }: Pick<SparseEncoder, "kind" | "separator">,
): TagsColumn {
  if (column.kind === "tags") return column;
  if (column.kind === "vector") throw new NodevecError(`The column ${quote(column.name)} holds vectors, not ${kind}.`);
  const { levels, codes } = asText(column, size);
  const lists = levels.map((written) => {
    const level = written.normalize("NFKC").toLowerCase();
    if (kind === "words") return level.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    return separator ? level.split(separator).map((tag) => tag.trim()) : [level];
  });
  return tagsColumn(column.name, size, (row) => lists[codes[row]]);
}

/** Most amounts are small counts, and a logarithm takes longer than the rest of their encoding. */
const DAMPED_COUNTS = Float64Array.from({ length: 256 }, (_, count) => Math.log2(1 + count));

/** The logarithm of an amount, which leaves 1 as it is. */
function damped(amounts: Rows["weights"], entry: number): number {
  const amount = amounts ? amounts[entry] : 1;
  return (amount & 255) === amount ? DAMPED_COUNTS[amount & 255] : Math.sign(amount) * Math.log2(1 + Math.abs(amount));
}

function squaredLength({ offsets, targets, weights }: Rows, row: number, factors: Float64Array): number {
  let sum = 0;
  for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
    const value = damped(weights, entry) * factors[targets[entry]];
    sum += value * value;
  }
  return sum;
}

/** Visits the encoded value of each entry of a row. `factors` holds the weight of each tag, and 0 to pass it over. */
export function eachValue(
  entries: Rows,
  row: number,
  factors: Float64Array,
  longest: number,
  visit: (tag: number, value: number) => void,
): void {
  const { offsets, targets, weights } = entries;
  const scale = Math.min(1, longest / Math.sqrt(squaredLength(entries, row, factors)));
  for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
    const value = scale * damped(weights, entry) * factors[targets[entry]];
    if (value !== 0) visit(targets[entry], value);
  }
}

/**
 * What to multiply a group of features by, given their variances, so that it weighs as much as a few single numbers:
 * the squares of its variances then add up to 1. Equal totals would spread a vocabulary too thin to be seen.
 */
export function groupScale(variances: Float64Array): number {
  return variances.reduce((sum, variance) => sum + variance * variance, 0) ** -0.25;
}

/** A tag that one row has, or every row alike, relates no rows and is dropped. Undefined if none is left. */
export function fitSparse(
  { tags, entries }: TagsColumn,
  size: number,
  shape: Pick<SparseEncoder, "kind" | "columns" | "separator">,
): SparseEncoder | undefined {
  const counts = new Float64Array(countByKey(entries.targets, tags.length));
  // Squared, or the commonest words would each take a principal component. That gained two points on `actor`.
  const rarity = (count: number): number =>
    shape.kind === "category" ? 1 : (1 + Math.log((1 + size) / (1 + count))) ** 2;
  const factors = counts.map((count) => (count < 2 || (count === size && !entries.weights) ? 0 : rarity(count)));
  const squares = new Float64Array(size).map((_, row) => squaredLength(entries, row, factors)).filter(Boolean);
  const longest = LONGEST_ROW * Math.sqrt(squares.reduce((sum, square) => sum + square, 0) / squares.length);
  const [sums, sumsOfSquares] = [new Float64Array(tags.length), new Float64Array(tags.length)];
  const add = (tag: number, value: number): void => {
    sums[tag] += value;
    sumsOfSquares[tag] += value * value;
  };
  for (let row = 0; row < size; row++) eachValue(entries, row, factors, longest, add);
  const scale = groupScale(sums.map((sum, tag) => sumsOfSquares[tag] / size - (sum / size) ** 2));
  if (squares.length === 0 || !Number.isFinite(scale)) return undefined;
  const kept = [...tags.keys()].filter((tag) => factors[tag] > 0);
  const weights = kept.map((tag) => scale * factors[tag]);
  return { ...shape, tags: kept.map((tag) => tags[tag]), weights, longest: scale * longest };
}

// How a column colours the nodes, in a page or a figure: its groups, their markers and the legend.

import { countByKey } from "../core/arrays.ts";
import { DAY } from "../core/dates.ts";
import { Random } from "../core/random.ts";
import { counted } from "../core/words.ts";
import { dot, MARKER_COUNT, type Marker, rampMarker, seriesMarker, star, type Theme } from "./palette.ts";
import { type Column, isFromTable, spelt } from "./scene.ts";

/** Named groups of nodes: node i is in `members[offsets[i]]` up to `members[offsets[i + 1]]`. */
export interface Coloring {
  column: Column;
  /** The categories, or bands of numbers from low to high. */
  groups: string[];
  offsets: Uint32Array;
  members: Uint32Array;
  /** The nodes in each group. */
  sizes: Uint32Array;
}

/** A node's style is the number of its group, or one of these. */
export const OTHER = MARKER_COUNT;
export const UNGROUPED = MARKER_COUNT + 1;
/** For the members of a selected group that has no marker of its own. */
export const PICKED = MARKER_COUNT + 2;
/** About as many steps of one ramp as the eye tells apart among scattered points. */
const BANDS = 8;

/** The first value of each band, as an index. Degrees double from band to band; other bands are about equally full. */
function bandStarts({ role, values, members }: Column): number[] {
  const places = [...values.keys()];
  const bits = (place: number): number => Math.clz32(values[place] as number);
  if (role === "degree") return places.filter((place) => place === 0 || bits(place) !== bits(place - 1));
  if (values.length <= BANDS) return places;
  const starts = [0];
  let [left, held] = [members.length, 0];
  countByKey(members, values.length).forEach((size, place) => {
    const bandsLeft = BANDS - starts.length + 1;
    if (held > 0 && held + size / 2 > left / bandsLeft) {
      starts.push(place);
      [left, held] = [left - held, 0];
    }
    held += size;
  });
  return starts;
}

/** The least and the greatest value of each band, with no more digits than tell all of them apart. */
function bandNames({ role, kind, values }: Column, starts: number[]): string[] {
  const limits = starts.map((start, band) => [values[start], values[(starts[band + 1] ?? 0) - 1] ?? values.at(-1)]);
  const numbers = limits as number[][];
  if (role === "degree") {
    const lows = numbers.map(([low]) => low && 2 ** Math.floor(Math.log2(low)));
    return lows.map((low) => (low < 2 ? String(low) : `${low}–${2 * low - 1}`));
  }
  const rounding = (digits: number) => (value: number) => (value % 1 ? Number(value.toPrecision(digits)) : value);
  const roundings = kind === "date" ? [(value: number) => Math.floor(value / DAY) * DAY] : [3, 4, 6, 9].map(rounding);
  const round = roundings.find((own) => new Set(numbers.map(([low]) => own(low))).size === numbers.length) ?? Number;
  const dash = kind === "date" || numbers[0][0] < 0 ? " to " : "–";
  return numbers.map((pair) => [...new Set(pair.map((value) => spelt(kind, round(value))))].join(dash));
}

export function coloringOf(column: Column): Coloring {
  const { kind, values, offsets } = column;
  let [groups, members] = [values as string[], column.members];
  if (kind !== "category") {
    const starts = bandStarts(column);
    groups = bandNames(column, starts);
    members = members.map((member) => starts.findLastIndex((start) => start <= member));
  }
  return { column, groups, offsets, members, sizes: countByKey(members, groups.length) };
}

/** A node in several groups takes the first that has a marker. */
export function stylesOf({ offsets, members }: Coloring): Uint8Array {
  const styles = new Uint8Array(offsets.length - 1).fill(UNGROUPED);
  for (let node = 0; node < styles.length; node++) {
    for (let at = offsets[node]; at < offsets[node + 1] && styles[node] >= OTHER; at++) {
      styles[node] = Math.min(members[at], OTHER);
    }
  }
  return styles;
}

/** The marker of each style. */
export function markersOf({ column, groups }: Coloring, theme: Theme): Marker[] {
  const own = (index: number): Marker =>
    column.kind !== "category" && index < groups.length
      ? rampMarker(theme, index, groups.length)
      : seriesMarker(theme, index);
  const series = Array.from({ length: MARKER_COUNT }, (_, index) => own(index));
  return [...series, dot(theme.other), dot(theme.faint), star(theme)];
}

/** What the legend calls the nodes of the style OTHER or UNGROUPED. */
export function restName({ column, groups }: Coloring, style: number): string {
  if (style === OTHER) return counted(groups.length - OTHER, `other ${isFromTable(column) ? "value" : column.role}`);
  return column.role === "degree" ? "not in the graph" : `no ${column.name}`;
}

export interface LegendEntry {
  style: number;
  text: string;
  count: number;
}

export function legendOf(coloring: Coloring): LegendEntry[] {
  const { groups, sizes } = coloring;
  const styles = stylesOf(coloring);
  const own = groups.slice(0, OTHER).map((text, style) => ({ style, text, count: sizes[style] }));
  const rest = [OTHER, UNGROUPED].map((style) => ({
    style,
    text: restName(coloring, style),
    count: styles.reduce((count, other) => count + Number(other === style), 0),
  }));
  return [...own, ...rest].filter(({ count }) => count > 0);
}

/** Nodes from back to front: grey ones behind, hubs in front, and else shuffled, so that no group covers another. */
export function drawingOrder({ column }: Coloring, styles: Uint8Array): Uint32Array {
  const layers: number[][] = Array.from({ length: UNGROUPED + 1 }, () => []);
  for (const node of new Random(0).permutation(styles.length)) {
    const style = styles[node];
    layers[style >= OTHER ? UNGROUPED - style : 2 + (column.role === "degree" ? style : 0)].push(node);
  }
  return Uint32Array.from(layers.flat());
}

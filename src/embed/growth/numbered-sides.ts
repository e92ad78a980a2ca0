// Users and items that are numbered in separate ranges need no prefix, until one range grows into the other. A file of
// new rows may then hold a new user 100 and not the item 100. If the model keeps no types, only its order tells them apart.

import { range } from "../../core/arrays.ts";
import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { bareIds } from "../../core/graph/typed-ids.ts";
import { quote } from "../../core/words.ts";

/** The first items may go on counting where the users stopped, so the boundary is unsure by this many rows. */
const MARGIN = 3;

/** A place in a list of numbers such that those before it and the rest lie in separate ranges. */
interface Boundary {
  at: number;
  /** The jump between the two numbers that meet there, less 1, times the length of the shorter part. */
  score: number;
  highestBefore: number;
  lowestAfter: number;
}

function isWhole(id: string): boolean {
  return /^\d+$/.test(id);
}

/** The likeliest boundary. None shows if the ranges overlap, or if the numbers just count up. */
function findBoundary(numbers: Float64Array): Boundary | undefined {
  const [lowest, highest] = [numbers.slice(), numbers.slice()];
  for (let at = numbers.length - 2; at >= 0; at--) {
    lowest[at] = Math.min(lowest[at], lowest[at + 1]);
    highest[at] = Math.max(highest[at], highest[at + 1]);
  }
  let best: Boundary | undefined;
  for (let at = 1, low = Infinity, high = -Infinity; at < numbers.length; at++) {
    [low, high] = [Math.min(low, numbers[at - 1]), Math.max(high, numbers[at - 1])];
    const score = (Math.abs(numbers[at] - numbers[at - 1]) - 1) * Math.min(at, numbers.length - at);
    const separates = high < lowest[at] || low > highest[at];
    if (separates && score > (best?.score ?? 0)) best = { at, score, highestBefore: high, lowestAfter: lowest[at] };
  }
  return best;
}

/** 0 or 1, or undefined if the number at `place` may be of either side. */
function sideAt(place: number, number: number, { at, highestBefore, lowestAfter }: Boundary): number | undefined {
  const [side, rows, gap] =
    place < at ? [0, at - place, lowestAfter - number] : [1, place - at + 1, number - highestBefore];
  return rows <= MARGIN && Math.abs(gap) <= MARGIN ? undefined : side;
}

/** Refuses new rows in which a node has matched a row that is not surely of its side. The model keeps no types. */
export function checkNumberedSides({ ids, size }: Embedding, graph: Graph, oldRows: Int32Array): void {
  const { types } = graph;
  // The nodes of a bipartite file come side by side. With types from elsewhere, an id has only one.
  if (types?.names.length !== 2 || types.of.some((type, node) => type < types.of[node - 1])) return;
  const bare = bareIds(graph.ids, types);
  if (new Set(types.of.filter((_, node) => isWhole(bare[node]))).size < 2) return;
  const rows = range(size).filter((row) => isWhole(ids[row]));
  const numbers = Float64Array.from(rows, (row) => Number(ids[row]));
  const boundary = findBoundary(numbers);
  const claimed = new Map(Array.from(oldRows, (row, node) => [row, types.of[node]]));
  const unsure = rows.find(
    (row, at) => claimed.has(row) && claimed.get(row) !== (boundary && sideAt(at, numbers[at], boundary)),
  );
  if (unsure === undefined) return;
  throw new NodevecError(
    `The model keeps no types, and its row ${quote(ids[unsure])} may be of the type ${types.names.map(quote).join(" or ")}. ` +
      "Give the whole graph once, and write a format that keeps types, such as .safetensors.",
  );
}

// From a question in ids to one in node numbers, and from its answer back to ids.

import type { RunOptions } from "../../compute/worker/run.ts";
import { range } from "../../core/arrays.ts";
import { NodevecError } from "../../core/errors.ts";
import { findRow, rowsOfIds } from "../../core/find-rows.ts";
import type { Graph, NodeId } from "../../core/graph/graph.ts";
import { findTyped } from "../../core/graph/typed-ids.ts";
import { askedIds } from "../../core/list-options.ts";
import { named } from "../../core/option-names.ts";
import { counted, quote } from "../../core/words.ts";
import type { LinkAnswer, LinkQuestion } from "./answers.ts";
import { typeNamed } from "./sides.ts";

export interface Link {
  source: string;
  target: string;
  /** From 0 to 1; higher is likelier. */
  score: number;
}

/** A question in node numbers, and how to turn its answer into ids. */
export interface LinkRequest {
  question: LinkQuestion;
  read(answer: LinkAnswer): Iterator<Link>;
}

const MOST_LINKS = 2e8;

export function askPairs(
  graph: Graph,
  given: Iterable<readonly [NodeId, NodeId]>,
  note: RunOptions["onNote"],
): LinkRequest {
  const pairs = Array.from(given, ([u, v]) => [String(u), String(v)]);
  const [sources, targets] = [0, 1].map((end) => Int32Array.from(pairs, (pair) => findRow(graph, pair[end])));
  const isKnown = (_: unknown, i: number): boolean => sources[i] >= 0 && targets[i] >= 0;
  const known = {
    sources: new Uint32Array(sources.filter(isKnown)),
    targets: new Uint32Array(targets.filter(isKnown)),
  };
  const unknown = pairs.length - known.sources.length;
  if (unknown > 0) {
    const first = pairs.findIndex((pair, i) => !isKnown(pair, i));
    const example = quote(pairs[first][sources[first] < 0 ? 0 : 1]);
    if (unknown === pairs.length) {
      throw new NodevecError(`Every pair has an id that is not in the graph, such as ${example}. Use the graph's ids.`);
    }
    note?.(`Gave the score 0 to ${counted(unknown, "pair")} with an id that is not in the graph, such as ${example}.`);
  }
  return {
    question: { pairs: known },
    *read({ scores }: LinkAnswer): Iterator<Link> {
      let next = 0;
      for (const [i, [source, target]] of pairs.entries()) {
        yield { source, target, score: isKnown(source, i) ? scores[next++] : 0 };
      }
    },
  };
}

function sourcesOf(graph: Graph, given: Iterable<NodeId> | undefined, sourceType: string | undefined): Uint32Array {
  const ids = given === undefined ? undefined : askedIds(given);
  if (sourceType === undefined) return ids ? rowsOfIds(graph, ids) : range(graph.nodeCount);
  const type = typeNamed(graph.types, sourceType);
  if (!ids) return range(graph.nodeCount).filter((node) => graph.types?.of[node] === type);
  return Uint32Array.from(ids, (id) => {
    const node = findTyped(graph, type, id);
    if (node >= 0) return node;
    const other = quote(graph.typeOf(graph.idTable.at(rowsOfIds(graph, [id])[0])) as string);
    throw new NodevecError(`The node ${quote(id)} has the type ${other}, not ${quote(sourceType)}.`, {
      cures: [{ options: { sourceType: undefined }, effect: "list its links" }],
    });
  });
}

export function askNodes(
  graph: Graph,
  given: Iterable<NodeId> | undefined,
  wanted: number,
  sourceType?: string,
): LinkRequest {
  const nodes = sourcesOf(graph, given, sourceType);
  const top = Math.min(wanted, graph.nodeCount);
  if (nodes.length * top > MOST_LINKS) {
    const asked = counted(nodes.length * top, "link");
    throw new NodevecError(
      `That is ${asked}, and the limit is 200 million. Lower ${named("top")}, or name some nodes.`,
    );
  }
  return {
    question: { nodes, top },
    *read({ scores, indices }: LinkAnswer): Iterator<Link> {
      const { ids } = graph;
      for (let at = 0; indices && at < scores.length; at++) {
        const target = indices[at];
        if (target >= 0) yield { source: ids[nodes[Math.floor(at / top)]], target: ids[target], score: scores[at] };
      }
    },
  };
}

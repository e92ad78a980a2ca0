import { numberIn } from "../arrays.ts";
import { NodevecError } from "../errors.ts";
import { quote } from "../words.ts";
import type { NodeTypes } from "./csr.ts";
import type { IdTable } from "./ids.ts";

/** The labels of each id. An id with an empty list was listed bare, without a label. */
export type Labels = Map<string, string[]> & {
  /** The column that they were read from, if one was named. */
  readonly column?: string;
};

export function withColumn(labels: Labels, column: string | undefined): Labels {
  return Object.defineProperty(labels, "column", { value: column });
}

const MAX_TYPES = 2 ** 16;

/** Gives every node its one type. `origin` says where the types come from, for messages. */
export function nodeTypes(ids: IdTable, typesOf: (id: string, node: number) => string[], origin: string): NodeTypes {
  const numbers = new Map<string, number>();
  const of = new Uint16Array(ids.size);
  ids.toArray().forEach((id, node) => {
    const types = typesOf(id, node);
    if (types.length !== 1) {
      const found = types.length === 0 ? "no type" : `the types ${quote(types[0])} and ${quote(types[1])}`;
      throw new NodevecError(`${origin}: the node ${quote(id)} has ${found}. Give every node one type.`);
    }
    of[node] = numberIn(numbers, types[0]);
    if (numbers.size >= MAX_TYPES) throw new NodevecError(`${origin}: more than 65,535 types, which is the limit.`);
  });
  return { names: [...numbers.keys()], of };
}

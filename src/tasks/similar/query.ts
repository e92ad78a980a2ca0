// What `similar` and the index of an embedding both take and give.

import type { Embedding } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { type LabelsInput, toLabels } from "../../core/labels-input.ts";
import { named } from "../../core/option-names.ts";
import { choice, flag, integer, real, taskSeedOption, text } from "../../core/options.ts";
import { counted, quote } from "../../core/words.ts";
import { firstUnusable } from "../../learn/vectors.ts";

export const indexOptions = {
  metric: choice(["cosine", "dot"], "cosine", "how to compare vectors"),
  approximate: flag(false, "search only near each node, which is much faster and misses a few neighbours"),
  recall: real(0, 1, 0.98, "the share of the true neighbours that an approximate search must find"),
  seed: taskSeedOption,
};

export const searchOptions = {
  top: integer(1, 2 ** 32 - 1, 10, "neighbours for each node"),
  type: text(undefined, "give only neighbours of this node type"),
};

export interface GivenTypes {
  /** The type of each node, for `type`, where the embedding does not record it. */
  types?: LabelsInput;
}

/** The type in an id such as "user:42" of a bipartite graph. */
export function typeInId(id: string): string | undefined {
  return /^(.*?):/.exec(id)?.[1];
}

/** The type of each row: as given, as the embedding records, or from its id. */
export function typeFinder(
  { idTable, types }: Pick<Embedding, "idTable" | "types">,
  given: LabelsInput | undefined,
): (row: number) => string | undefined {
  const labels = given && toLabels(given);
  if (labels) return (row) => labels.get(idTable.at(row))?.[0];
  return types ? (row) => types.names[types.of[row]] : (row) => typeInId(idTable.at(row));
}

export function unknownType(type: string, known: Iterable<string | undefined>): NodevecError {
  const names = [...known].filter((name) => name !== undefined).slice(0, 20);
  const hint =
    names.length > 0
      ? `Choose from ${names.map(quote).join(", ")}`
      : `Pass ${named("types")}, or embed to a .safetensors file, which keeps types`;
  return new NodevecError(`No node has the type ${quote(type)}. ${hint}.`);
}

/** `what` is "query" or "vector", for messages. */
export function checkedVector(dimensions: number, numbers: ArrayLike<number>, what: string = "query"): Float32Array {
  const vector = Float32Array.from(numbers ?? []);
  if (vector.length !== dimensions) {
    throw new NodevecError(`The ${what} has ${counted(vector.length, "number")}, but the vectors have ${dimensions}.`);
  }
  const bad = firstUnusable(vector);
  if (bad < 0) return vector;
  throw new NodevecError(`The ${what} holds ${quote(String(numbers[bad]))}, which is not a usable number.`);
}

// The attributes of nodes and edges, in the formats that have them.

/** A value for each node, by its number. A list holds several values. */
export type Attribute = (string | string[] | undefined)[];

export function addValue(values: Attribute, node: number, value: string): void {
  const held = values[node];
  if (Array.isArray(held)) held.push(value);
  else values[node] = held === undefined ? value : [held, value];
}

/** Attributes in the order of the file. A name may come more than once. */
export type Fields = [name: string, value: string][];

/** Is shown the attributes of each node and edge, with the numbers of their nodes. */
export interface Watcher {
  node(node: number, fields: Fields): void;
  edge(source: number, target: number, fields: Fields): void;
}

/** So that a file in which every record has new names takes no more than linear memory. */
export const MAX_NAMES = 1000;

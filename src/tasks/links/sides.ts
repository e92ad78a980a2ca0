// Which kinds of node a link may join.
import { NodevecError } from "../../core/errors.ts";
import { components, DisjointSets } from "../../core/graph/components.ts";
import { type Csr, type NodeTypes, undirected } from "../../core/graph/csr.ts";
import { named } from "../../core/option-names.ts";
import { quote } from "../../core/words.ts";

/** A tree has two sides by accident. So has a graph with c independent cycles, about once in 2^c. */
const CONVINCING_CYCLES = 12;

/** The sides of a graph that is plainly bipartite, or null. The first node of each component is on the first side. */
export function findSides(graph: Csr): NodeTypes | null {
  const { nodeCount, offsets, targets } = graph;
  // Item 2i stands for the side of node i, and 2i + 1 for the side opposite.
  const sides = new DisjointSets(2 * nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) {
      sides.join(2 * node, 2 * targets[arc] + 1);
      sides.join(2 * node + 1, 2 * targets[arc]);
    }
    if (sides.find(2 * node) === sides.find(2 * node + 1)) return null;
  }
  const cycles = undirected(graph).targets.length / 2 - nodeCount + components(graph).sizes.length;
  if (cycles < CONVINCING_CYCLES) return null;
  return { names: ["first", "second"], of: new Uint16Array(nodeCount).map((_, node) => sides.find(2 * node) % 2) };
}

/** The number of the type called `name`. */
export function typeNamed(types: NodeTypes | null, name: string): number {
  const type = types?.names.indexOf(name) ?? -1;
  if (type >= 0) return type;
  const hint = types
    ? `Choose from ${types.names.slice(0, 20).map(quote).join(", ")}`
    : `Read the graph with ${named("bipartite")} or ${named("types")}`;
  throw new NodevecError(`No node has the type ${quote(String(name))}. ${hint}.`);
}

/** A link may lead from one type to another only if some edge does. */
export class Pairing {
  readonly typeOf: Uint16Array;
  /** For each type, how many arcs lead from it to each type. */
  private readonly partners: Map<number, number>[];

  constructor({ nodeCount, offsets, targets, types }: Csr) {
    this.typeOf = types?.of ?? new Uint16Array(nodeCount);
    this.partners = types ? types.names.map(() => new Map()) : [new Map([[0, targets.length]])];
    for (let node = 0; types && node < nodeCount; node++) {
      const counts = this.partners[types.of[node]];
      // Neighbours are mostly of one type, so they are counted in runs.
      for (let arc = offsets[node], run = 0; arc < offsets[node + 1]; arc++) {
        const type = types.of[targets[arc]];
        if (targets[arc] !== node) run++;
        if (run === 0 || (arc + 1 < offsets[node + 1] && types.of[targets[arc + 1]] === type)) continue;
        counts.set(type, (counts.get(type) ?? 0) + run);
        run = 0;
      }
    }
  }

  allows(u: number, v: number): boolean {
    return u !== v && this.partners[this.typeOf[u]].has(this.typeOf[v]);
  }

  /** For each type, 1 if a node of `type` may link to it. */
  openTo(type: number): Uint8Array {
    const open = new Uint8Array(this.partners.length);
    for (const other of this.partners[type].keys()) open[other] = 1;
    return open;
  }

  /** The type that may link to most of `nodes`; of several, the one with most arcs to their types, and then the first. */
  usualSource(nodes: number[]): number {
    const votes = this.partners.map((counts, type) => {
      const arcs = nodes.flatMap((node) => counts.get(this.typeOf[node]) ?? []);
      return { type, reached: arcs.length, arcs: arcs.reduce((sum, count) => sum + count, 0) };
    });
    return votes.sort((a, b) => b.reached - a.reached || b.arcs - a.arcs)[0].type;
  }

  /** Where the nodes of each type stand in `nodes`. */
  placesByType(nodes: ArrayLike<number>): Map<number, number[]> {
    const places = new Map<number, number[]>();
    for (let place = 0; place < nodes.length; place++) {
      const type = this.typeOf[nodes[place]];
      if (!places.get(type)?.push(place)) places.set(type, [place]);
    }
    return places;
  }
}

import { unlessAll } from "../arrays.ts";
import { NodevecError } from "../errors.ts";
import { assemble } from "./assemble.ts";
import { type Arcs, type Csr, type NodeTypes, transpose } from "./csr.ts";
import { IdTable } from "./ids.ts";
import { NO_TIME, type TimeColumn, type Timing } from "./time-column.ts";
import { prefixed } from "./typed-ids.ts";

/** Both ends of every edge must fit the 32-bit offsets of a row. */
export const MAX_EDGES = 2_000_000_000;
/** In place of a weight: the edge is counted as listed, but left out. */
export const DROPPED = -1;
const LARGEST_BLOCK = 1 << 18;

/** What is wrong with a weight, to follow its value in a message. */
export function weightFault(weight: number): string | undefined {
  if ((weight >= 1.2e-38 && weight <= 3.4e38) || weight === 0) return undefined;
  if (Number.isNaN(weight)) return "is not a number";
  return weight < 0 ? "is negative" : "is outside the range of float32, 1.2e-38 to 3.4e38";
}

/** Grows by blocks, so that no copy of a long list is ever left for the collector. */
export class ArcList {
  length = 0;
  private readonly full: Arcs[] = [];
  private last: Arcs = {
    sources: new Uint32Array(256),
    targets: new Uint32Array(256),
    weights: null,
    times: undefined,
  };
  private used = 0;

  push(source: number, target: number, weight: number, time: number = NO_TIME): void {
    if (this.used === this.last.sources.length) this.startBlock();
    const { last } = this;
    if (weight !== 1) {
      last.weights ??= new Float32Array(last.sources.length).fill(1);
      last.weights[this.used] = weight;
    }
    if (time !== NO_TIME) {
      last.times ??= new Float64Array(last.sources.length).fill(NO_TIME);
      last.times[this.used] = time;
    }
    last.sources[this.used] = source;
    last.targets[this.used++] = target;
    this.length++;
  }

  forgetWeights(): void {
    for (const block of [...this.full, this.last]) block.weights = null;
  }

  blocks(): Arcs[] {
    const { sources, targets, weights, times } = this.last;
    return [
      ...this.full,
      { sources: sources.subarray(0, this.used), targets: targets.subarray(0, this.used), weights, times },
    ];
  }

  private startBlock(): void {
    if (this.length > MAX_EDGES) throw new NodevecError("The graph has more than 2 billion edges, which is the limit.");
    this.full.push(this.last);
    const capacity = Math.min(this.length, LARGEST_BLOCK);
    this.last = {
      sources: new Uint32Array(capacity),
      targets: new Uint32Array(capacity),
      weights: null,
      times: undefined,
    };
    this.used = 0;
  }
}

function isSymmetric(graph: Csr): boolean {
  const mirror = transpose(graph);
  return (["offsets", "targets", "weights"] as const).every(
    (part) => graph[part]?.every((value, at) => value === mirror[part]?.[at]) ?? true,
  );
}

/** What the user asked for, over what the data states. */
export interface BuildOptions {
  directed?: boolean;
  /** False ignores the weights. */
  weighted?: boolean;
  /** Without weights, an edge weighs the number of times that it is listed. */
  countRepeats?: boolean;
}

export interface Built {
  ids: IdTable;
  csr: Csr;
  repeats: number;
  mirrored: number;
  timing?: Timing;
}

/** Collects the nodes and edges of any input, and applies the rules on direction, repeats and sides. */
export class GraphBuilder {
  /** Numbers the nodes where edges start, and where they end too unless the sides are split. */
  ids = new IdTable();
  targetIds = this.ids;
  /** What the data states. */
  directed = false;
  /** The data is a matrix, which is undirected if it is symmetric. */
  symmetryDecides = false;
  weighted = false;
  types: NodeTypes | null = null;
  /** The names of the two kinds of node, once split. */
  sides?: [string, string];
  /** Whether the ids were given their side as a prefix. */
  isPrefixed = false;
  dropped = 0;
  /** Gives the times that edges are added with. */
  times?: TimeColumn;
  private readonly arcs = new ArcList();
  private readonly twoWay = new ArcList();

  /** Keeps the ids of sources apart from those of targets. Call it before adding any. */
  splitSides(sides: [string, string] = ["source", "target"]): void {
    if (this.sides) return;
    this.sides = sides;
    this.targetIds = new IdTable();
  }

  get listed(): number {
    return this.arcs.length + this.twoWay.length + this.dropped;
  }

  /** The edges so far that state no direction of their own, as they were listed. */
  listedArcs(): Arcs[] {
    return this.arcs.blocks();
  }

  add(source: number, target: number, weight: number, time: number = NO_TIME): void {
    if (weight === DROPPED) this.dropped++;
    else this.arcs.push(source, target, weight, time);
  }

  /** An edge that states its own direction. Beside directed edges, an undirected one becomes two arcs. */
  addStated(source: number, target: number, weight: number, directed: boolean, time: number = NO_TIME): void {
    this.directed ||= directed;
    if (weight === DROPPED) this.dropped++;
    else (directed || source === target ? this.arcs : this.twoWay).push(source, target, weight, time);
  }

  /** Gives the edges so far a weight of 1. */
  forgetWeights(): void {
    this.arcs.forgetWeights();
    this.twoWay.forgetWeights();
  }

  /** An id that stands on both of the split sides. */
  sharedId(): string | undefined {
    for (let node = 0; this.sides && node < this.targetIds.size; node++) {
      const id = this.targetIds.bytesAt(node);
      if (this.ids.indexOfBytes(id, 0, id.length) >= 0) return this.targetIds.at(node);
    }
    return undefined;
  }

  /** The graph. The builder is of no use afterwards. */
  build(options: BuildOptions): Built {
    const { directed = this.directed, weighted, countRepeats = false } = options;
    if (weighted === false) this.forgetWeights();
    const twoWay = this.twoWay.blocks();
    const blocks = [...this.arcs.blocks(), ...twoWay];
    const timing = this.times?.resolve(blocks);
    if (!timing || timing.error) for (const block of blocks) block.times = undefined;
    if (this.sides) this.joinSides(this.sides, blocks);
    if (directed && this.directed) {
      blocks.push(...twoWay.map((block) => ({ ...block, sources: block.targets, targets: block.sources })));
    }
    const { ids, types } = this;
    const hasWeights = countRepeats || (this.weighted && weighted !== false);
    const { rows, repeats, mirrored } = assemble(ids.size, blocks, directed, hasWeights);
    const weights = unlessAll(rows.weights, 1);
    const csr = { ...rows, weights, nodeCount: ids.size, directed, types };
    if (directed && this.symmetryDecides && options.directed === undefined) csr.directed = !isSymmetric(csr);
    return { ids, csr, repeats, mirrored, timing };
  }

  /** One table for both sides, sources first. Ids get their side as a prefix only if they would clash. */
  private joinSides(names: [string, string], blocks: Arcs[]): void {
    this.isPrefixed = this.sharedId() !== undefined;
    const sourceCount = this.ids.size;
    const joined = new IdTable();
    [this.ids, this.targetIds].forEach((table, side) => {
      for (const id of table.toArray()) joined.add(this.isPrefixed ? prefixed(names[side], id) : id);
    });
    for (const { targets } of blocks) for (let arc = 0; arc < targets.length; arc++) targets[arc] += sourceCount;
    this.ids = joined;
    this.types = { names, of: new Uint16Array(joined.size).fill(1, sourceCount) };
  }
}

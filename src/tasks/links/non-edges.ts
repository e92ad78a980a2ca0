import { range } from "../../core/arrays.ts";
import { type Csr, findArc } from "../../core/graph/csr.ts";
import type { Random } from "../../core/random.ts";
import type { Pairs } from "../../learn/pair-features.ts";

/** The pairs between the nodes of two types, or within one. A pair's key is low × nodeCount + high. */
class Pool {
  /** How many pairs the caller wants. */
  wanted = 0;
  /** How many pairs are edges. */
  joined = 0;
  private keys: Float64Array = new Float64Array(0);
  private asked = 0;
  private given = 0;

  constructor(
    private readonly graph: Csr,
    private readonly left: Uint32Array,
    private readonly right: Uint32Array,
  ) {}

  fill(random: Random): void {
    const { left, right, wanted, joined } = this;
    const pairs = left === right ? (left.length * (left.length - 1)) / 2 : left.length * right.length;
    // Drawing at random would stall where nearly every pair is an edge or is wanted.
    const keys = pairs <= 2 * (wanted + joined) ? this.listAll() : this.draw(random);
    this.keys = random.shuffle(keys).subarray(0, wanted);
  }

  /** The next key. A pool that is short says -1 at even intervals. */
  next(): number {
    return this.given * this.wanted < ++this.asked * this.keys.length ? this.keys[this.given++] : -1;
  }

  private keyOf(a: number, b: number): number {
    if (a === b || findArc(this.graph, a, b) >= 0) return -1;
    return Math.min(a, b) * this.graph.nodeCount + Math.max(a, b);
  }

  private listAll(): Float64Array {
    const keys: number[] = [];
    for (const a of this.left) for (const b of this.right) keys.push(this.keyOf(a, b));
    return distinct(Float64Array.from(keys));
  }

  private draw(random: Random): Float64Array {
    const { left, right, wanted } = this;
    let keys: Float64Array = new Float64Array(0);
    while (keys.length < wanted) {
      const more = new Float64Array(wanted + Math.ceil(wanted / 8));
      more.set(keys);
      for (let i = keys.length; i < more.length; i++) {
        do more[i] = this.keyOf(left[random.below(left.length)], right[random.below(right.length)]);
        while (more[i] < 0);
      }
      keys = distinct(more);
    }
    return keys;
  }
}

function distinct(keys: Float64Array): Float64Array {
  let kept = 0;
  for (const key of keys.sort()) if (key >= 0 && (kept === 0 || key !== keys[kept - 1])) keys[kept++] = key;
  return keys.subarray(0, kept);
}

/**
 * For each list of edges, as many pairs that `graph`, which is undirected, does not join; fewer if there are not
 * enough. No pair comes twice, in either order. Each has the node types of an edge: a pair of two users would be too
 * easy to tell from a purchase.
 */
export function sampleNonEdges(graph: Csr, lists: Pairs[], random: Random): Pairs[] {
  const { nodeCount, offsets, targets: ends } = graph;
  const typeOf = graph.types?.of ?? new Uint16Array(nodeCount);
  const members: Uint32Array[] = [];
  const membersOf = (type: number): Uint32Array => {
    members[type] ??= range(nodeCount).filter((node) => typeOf[node] === type);
    return members[type];
  };
  const pools = new Map<number, Pool>();
  const poolOf = (a: number, b: number): Pool => {
    const key = Math.min(typeOf[a], typeOf[b]) * 2 ** 16 + Math.max(typeOf[a], typeOf[b]);
    const pool = pools.get(key) ?? new Pool(graph, membersOf(typeOf[a]), membersOf(typeOf[b]));
    if (pool.joined === 0) pools.set(key, pool);
    return pool;
  };
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1] && ends[arc] < node; arc++) poolOf(node, ends[arc]).joined++;
  }
  for (const { sources, targets } of lists) {
    for (let i = 0; i < sources.length; i++) poolOf(sources[i], targets[i]).wanted++;
  }
  for (const pool of pools.values()) pool.fill(random);
  return lists.map((edges) => {
    const sources = new Uint32Array(edges.sources.length);
    const targets = new Uint32Array(sources.length);
    let count = 0;
    for (let i = 0; i < sources.length; i++) {
      const key = poolOf(edges.sources[i], edges.targets[i]).next();
      if (key < 0) continue;
      const low = Math.floor(key / nodeCount);
      const high = key - low * nodeCount;
      const lowFirst = typeOf[low] === typeOf[high] ? random.below(2) === 0 : typeOf[low] === typeOf[edges.sources[i]];
      sources[count] = lowFirst ? low : high;
      targets[count++] = lowFirst ? high : low;
    }
    return { sources: sources.subarray(0, count), targets: targets.subarray(0, count) };
  });
}

// The core of a graph is its large components. Only they are measured, centred and whitened: a crowd of small ones would
// keep the rank high and take all the directions, and what suits the core would only push them together.
import type { PageableMatrix } from "../../compute/linalg/host-matrix.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { BLOCK_FLOATS, chosenRows, forEachBlock, putRows } from "../../compute/linalg/row-source.ts";
import { lowerBound } from "../../core/arrays.ts";
import { components } from "../../core/graph/components.ts";
import type { Csr } from "../../core/graph/csr.ts";

/** Beside a component with this many times its nodes, another is small. */
export const SMALL_RATIO = 10;
/** The most rows that are changed at a time, so that a change needs no second matrix. */
export const BLOCK_ROWS = 2048;

export class Core {
  /** The core's nodes in order, and then the others in order. */
  readonly nodes: Uint32Array;
  readonly size: number;
  /** How many nodes of the whole graph have an edge. */
  readonly linked: number;
  /** For each node, the size of its component as a share of the least that is in the core, and at most 1. */
  readonly standing: Float32Array;
  /** How many components with an edge lie outside it. */
  readonly smallComponents: number;

  constructor(graph: Csr) {
    const { of, sizes } = components(graph);
    const least = Math.max(2, sizes.reduce((most, size) => Math.max(most, size)) / SMALL_RATIO);
    this.size = sizes.reduce((sum, size) => sum + (size >= least ? size : 0), 0);
    this.linked = graph.nodeCount - sizes.filter((size) => size === 1).length;
    this.smallComponents = sizes.filter((size) => size > 1 && size < least).length;
    this.nodes = new Uint32Array(graph.nodeCount);
    this.standing = new Float32Array(graph.nodeCount);
    for (let node = 0, inside = 0, outside = this.size; node < of.length; node++) {
      this.nodes[sizes[of[node]] >= least ? inside++ : outside++] = node;
      this.standing[node] = Math.min(1, sizes[of[node]] / least);
    }
  }

  /** At most `most` of its nodes, evenly spaced. */
  sample(most: number): Uint32Array {
    const count = Math.min(most, this.size);
    return new Uint32Array(count).map((_, index) => this.nodes[Math.floor((index * this.size) / count)]);
  }

  /** A copy of the rows of `sample(most)`, in kernel memory. */
  sampleRows({ runtime, columns, stride, data }: PageableMatrix, most: number): Matrix {
    const nodes = this.sample(most);
    const rows = new Matrix(runtime, nodes.length, columns);
    for (let row = 0; row < nodes.length; row++) {
      rows.data.set(data.subarray(nodes[row] * stride, (nodes[row] + 1) * stride), row * stride);
    }
    return rows;
  }

  /** Replaces the core's rows, a block at a time, with what `change` makes of them. */
  changeRows(vectors: PageableMatrix, change: (rows: Matrix) => Matrix): void {
    const nodes = this.nodes.subarray(0, this.size);
    vectors.changeSlices((slice, first) => {
      const inside = nodes.subarray(lowerBound(nodes, first), lowerBound(nodes, first + slice.rows));
      const rows = first > 0 ? inside.map((node) => node - first) : inside;
      forEachBlock(chosenRows(slice, rows), BLOCK_FLOATS / BLOCK_ROWS, (block, start) =>
        putRows(slice, rows.subarray(start, start + block.rows), change(block)),
      );
      return slice;
    });
  }
}

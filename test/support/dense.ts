import { Matrix as Reference } from "ml-matrix";

/** A float64 copy of a kernel matrix. */
export function reference(matrix) {
  return Reference.from1DArray(matrix.rows, matrix.columns, matrix.toArray());
}

export function largestGap(a, b) {
  return Reference.sub(a, b).abs().max();
}

export function adjacency({ nodeCount, offsets, targets, weights }) {
  const matrix = Reference.zeros(nodeCount, nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = offsets[node]; arc < offsets[node + 1]; arc++) matrix.set(node, targets[arc], weights?.[arc] ?? 1);
  }
  return matrix;
}

/** The derivative of `objective()` in `values[index]`, by central differences. */
export function slope(objective, values, index) {
  const held = values[index];
  const at = (value) => {
    values[index] = value;
    return objective();
  };
  const difference = at(held + 1e-5) - at(held - 1e-5);
  values[index] = held;
  return difference / 2e-5;
}

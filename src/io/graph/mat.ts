// MATLAB files as DeepWalk's data sets are kept: the matrix `network`, and labels in `group`. Nodes count from 0.
// The SuiteSparse collection keeps its matrix in `Problem.A`.

import { listed } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import type { Attribute } from "./attributes.ts";
import { type MatMatrix, readMatrices } from "./mat-file.ts";
import { nameNodes } from "./node-names.ts";
import { nameMatrixNodes, startMatrix } from "./numbered.ts";
import type { Reading } from "./reading.ts";

function findNetwork(matrices: Map<string, MatMatrix>, reading: Reading): [string, MatMatrix] {
  const all = [...matrices];
  const squares = all.filter(([, { rows, columns }]) => rows === columns && rows > 1);
  const only = all.length === 1 ? all : squares;
  const found = all.find(([name]) => /^(network|Problem\.A)$/i.test(name)) ?? (only.length === 1 ? only[0] : undefined);
  if (found) return found;
  const held = all.length > 0 ? `It holds ${listed([...matrices.keys()])}` : "It holds no numeric matrix";
  throw reading.fault(0, `${held}. Save the adjacency matrix under the name "network".`);
}

/** One row for each node: either its label in a single column, or a mark in the column of each of its labels. */
function labelsOf(matrix: MatMatrix, nodeCount: number): Attribute {
  const isVector = matrix.rows * matrix.columns === nodeCount;
  const labels = Array.from({ length: nodeCount }, () => (isVector ? ["0"] : []));
  matrix.forEach((row, column, value) => {
    if (isVector) labels[row + column] = [String(value)];
    else labels[row].push(String(column));
  });
  return labels.map((own) => (own.length === 1 ? own[0] : own));
}

export async function readMat(chunks: Chunks, reading: Reading): Promise<void> {
  const { builder, settings, labels } = reading;
  const matrices = await readMatrices(chunks, reading.name);
  const [name, network] = findNetwork(matrices, reading);
  const { rows, columns } = network;
  startMatrix(reading, rows, columns, 0);
  network.forEach((row, column, value) => {
    builder.add(row, column, reading.wantsWeights ? reading.weight(value, 0) : 1);
  });
  nameMatrixNodes(reading, rows, columns, 0);
  builder.directed = !builder.sides;
  builder.symmetryDecides = true;
  reading.notes.push(`edges from the matrix ${listed([name])}`);
  for (const [other, matrix] of matrices) {
    const isWanted = labels && /^(group|labels?|gnd)$/i.test(other);
    const fits = matrix.rows === rows || (matrix.rows === 1 && matrix.columns === rows);
    const isNamed = other === settings.nodeType || other === labels?.column;
    if (fits && (isWanted || isNamed)) reading.attributes.set(other, labelsOf(matrix, rows));
  }
  nameNodes(reading, []);
}

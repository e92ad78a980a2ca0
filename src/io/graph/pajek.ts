// Pajek: sections that start with a star. Nodes are numbers from 1, and may have a label.
import { quote } from "../../core/words.ts";
import type { Chunks } from "../bytes.ts";
import { BLANKS, type Row, Scanner } from "../table/scanner.ts";
import type { Attribute } from "./attributes.ts";
import { nameNodes } from "./node-names.ts";
import { AS_EDGE_LIST, nameMatrixNodes, nodeIn, plainNumbers } from "./numbered.ts";
import type { Reading } from "./reading.ts";

const STAR = 42;
/** The parts of a project file that hold no edges. Each has a *Vertices line of its own. */
const OTHER_PARTS = ["partition", "vector", "permutation", "cluster", "hierarchy"];
const LINK_SECTIONS = ["arcs", "edges", "arcslist", "edgeslist", "matrix"];
/** The keywords that say how to draw a line, which may stand where its weight would. */
const DRAWING = /^(c|p|w|s|a|ap|l|lp|lr|lphi|lc|la|fos|font|[hak][12]|\[.*)$/i;

class Pajek {
  private section = "";
  private size = -1;
  /** In a two-mode network, how many of the nodes are of the first kind. */
  private firstMode = 0;
  private matrixRow = 0;
  private hasLinks = false;
  private readonly labels: Attribute = [];

  constructor(private readonly reading: Reading) {}

  visit(row: Row): void {
    if (row.marked) return;
    const { section } = this;
    if (row.bytes[row.starts[0]] === STAR) this.startSection(row);
    else if (section === "arcs" || section === "edges") this.readLink(row);
    else if (section === "vertices") this.labels[nodeIn(row, 0, this.size)] = row.text(1);
    else if (section === "arcslist" || section === "edgeslist") this.readList(row);
    else if (section === "matrix") this.readMatrixRow(row);
    else if (!OTHER_PARTS.includes(section)) throw this.reading.fault(row.line, "expected *Vertices.", [AS_EDGE_LIST]);
  }

  finish(): void {
    const { reading, size, firstMode } = this;
    if (!this.hasLinks) throw reading.fault(0, "it ends before any *Edges or *Arcs. Get the whole file.");
    this.endMatrix(0);
    nameMatrixNodes(reading, size, 0, 1);
    if (firstMode > 0)
      reading.builder.types = { names: ["row", "column"], of: new Uint16Array(size).fill(1, firstMode) };
    if (this.labels.length > 0) reading.attributes.set("label", this.labels);
    nameNodes(reading, ["label"]);
  }

  private startSection(row: Row): void {
    const section = row.text(0).slice(1).toLowerCase();
    this.endMatrix(row.line);
    if (section === "vertices" && OTHER_PARTS.includes(this.section)) return;
    this.section = section;
    if (section === "vertices") this.readSize(row);
    else if (LINK_SECTIONS.includes(section)) {
      if (this.size < 0) throw row.fault("expected *Vertices before the edges.");
      this.hasLinks = true;
    } else if (section !== "network" && !OTHER_PARTS.includes(section)) {
      throw row.fault(`${quote(row.text(0))} is not a section of a Pajek network.`);
    }
  }

  private readSize(row: Row): void {
    if (this.size >= 0) throw row.fault("a second network starts here. Save each in a file of its own.");
    const [size, firstMode = 0] = row.texts().slice(1, 3).map(Number);
    if (!Number.isInteger(size) || !Number.isInteger(firstMode) || firstMode < 0 || size < firstMode) {
      throw row.fault("expected the number of nodes after *Vertices.");
    }
    this.reading.checkSize(size, row.line);
    [this.size, this.firstMode] = [size, firstMode];
  }

  private readLink(row: Row): void {
    const source = nodeIn(row, 0, this.size);
    const target = nodeIn(row, 1, this.size);
    const isDrawing = row.count > 2 && row.bytes[row.starts[2]] > 64 && DRAWING.test(row.text(2));
    const weight = isDrawing ? 1 : this.reading.weightIn(row, 2, plainNumbers);
    this.reading.builder.addStated(source, target, weight, this.section === "arcs");
  }

  private readList(row: Row): void {
    const source = nodeIn(row, 0, this.size);
    for (let cell = 1; cell < row.count; cell++) {
      this.reading.builder.addStated(source, nodeIn(row, cell, this.size), 1, this.section === "arcslist");
    }
  }

  private readMatrixRow(row: Row): void {
    const { reading, size, firstMode } = this;
    if (row.count !== size - firstMode || this.matrixRow === (firstMode || size)) {
      throw row.fault(`the matrix must have ${firstMode || size} rows of ${size - firstMode} numbers.`);
    }
    for (let cell = 0; cell < row.count; cell++) {
      if (plainNumbers.read(row, cell) === 0) continue;
      reading.builder.addStated(
        this.matrixRow,
        firstMode + cell,
        reading.weightIn(row, cell, plainNumbers),
        firstMode === 0,
      );
    }
    this.matrixRow++;
  }

  private endMatrix(line: number): void {
    if (this.section === "matrix" && this.matrixRow < (this.firstMode || this.size)) {
      throw this.reading.fault(line, `the matrix ends after ${this.matrixRow} rows. Get the whole file.`);
    }
    this.matrixRow = 0;
  }
}

export async function readPajek(chunks: Chunks, reading: Reading): Promise<void> {
  const network = new Pajek(reading);
  await new Scanner(reading.name, { delimiter: BLANKS }, (row) => network.visit(row)).read(chunks);
  network.finish();
}

import { expect, test } from "vitest";
import { components, DisjointSets } from "../../../src/core/graph/components.ts";
import { csrFromArcs } from "../../../src/core/graph/csr.ts";
import { Random } from "../../../src/core/random.ts";

test.each([false, true])("components are those of joining every arc (directed: %s)", (directed) => {
  const random = new Random(1);
  for (let trial = 0; trial < 200; trial++) {
    // Dense blocks, so that the few arcs between them come late in their rows.
    const sources = new Uint32Array(random.below(200)).map(() => random.below(60));
    const targets = sources.map((node) =>
      random.below(30) === 0 ? random.below(60) : node - (node % 6) + random.below(6),
    );
    const sets = new DisjointSets(60);
    for (const [arc, source] of sources.entries()) sets.join(source, targets[arc]);
    const { of } = components(csrFromArcs(60, { sources, targets, weights: null }, directed));
    expect([...of].map((component) => of.indexOf(component))).toEqual([...of.keys()].map((node) => sets.find(node)));
  }
});

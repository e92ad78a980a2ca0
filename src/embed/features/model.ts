// What a model keeps of its features. The layout is in docs/reference/formats.md, and must never change.
import * as v from "valibot";
import type { Embedding, Model, Tensor } from "../../core/embedding.ts";
import { NodevecError } from "../../core/errors.ts";
import { named } from "../../core/option-names.ts";
import type { FeatureSpace } from "./blocks.ts";
import type { DescribedGraph, Encoding } from "./describe.ts";
import { featureCount } from "./encode.ts";
import { columnsOf } from "./encoders.ts";
import { fingerprintsOf } from "./leak.ts";

export interface FeatureModel extends Encoding {
  space: FeatureSpace;
}

const numbers = v.array(v.number());
const names = v.array(v.string());
const width = v.pipe(v.number(), v.integer(), v.minValue(0));
const STORED = v.object({
  encoders: v.array(
    v.union([
      v.object({
        kind: v.literal("number"),
        column: v.string(),
        ranks: v.optional(v.object({ values: numbers, shares: numbers })),
        mean: v.number(),
        deviation: v.number(),
        marksGaps: v.boolean(),
      }),
      v.object({ kind: v.literal("vector"), columns: names, means: numbers, scale: v.number() }),
      v.object({
        kind: v.picklist(["category", "tags", "words", "counts"]),
        columns: names,
        separator: v.optional(v.string()),
        tags: names,
        weights: numbers,
        longest: v.number(),
      }),
    ]),
  ),
  type: v.optional(v.string()),
  widths: v.object({ spread: width, own: width, hop: width, graph: width }),
  hopScales: numbers,
});

type Matrices = "basis" | "offset" | "graphBasis" | "edgeless";

function shapesOf({ spread, own, hop, graph }: FeatureSpace["widths"], features: number): Record<Matrices, number[]> {
  return {
    basis: [features, spread + own],
    offset: [spread + own],
    graphBasis: [spread + own + hop + graph, graph],
    edgeless: [own, hop + graph],
  };
}

/** `model` with the encoders and the projection of its features. */
export function withFeatureModel(model: Model, described: DescribedGraph, space: FeatureSpace): Model {
  const { encoders, type } = described;
  const { widths, hopScales } = space;
  // A vocabulary may be too large for the file's header.
  const json = new TextEncoder().encode(JSON.stringify({ encoders, type, widths, hopScales }));
  const columns = encoders.flatMap(columnsOf);
  const { fingerprinted, fingerprints } = fingerprintsOf(described, columns);
  const tensors: Record<string, Tensor> = {
    ...model.tensors,
    "features.json": { shape: [json.length], data: json },
    "features.fingerprints": { shape: [described.rows.length, fingerprinted.length], data: fingerprints },
  };
  for (const [name, shape] of Object.entries(shapesOf(widths, featureCount(encoders)))) {
    tensors[`features.${name}`] = { shape, data: space[name as Matrices] };
  }
  return { ...model, tensors, details: { ...model.details, features: { columns, fingerprinted, blocks: widths } } };
}

export function hasFeatures({ model }: Embedding): boolean {
  return model?.details.features !== undefined;
}

function parseStored(json: Tensor["data"]): v.InferOutput<typeof STORED> | undefined {
  try {
    return v.parse(STORED, JSON.parse(new TextDecoder().decode(json)));
  } catch {
    return undefined;
  }
}

/** What is needed to place more nodes in the space of `embedding`. */
export function featureModelOf(embedding: Embedding): FeatureModel {
  const { tensors = {} } = embedding.model ?? {};
  if (!tensors["features.json"]) {
    const cause = hasFeatures(embedding)
      ? `The model was read with ${named("keepModel", false)}, and so without its encoders.`
      : `The model keeps no node features. Embed with ${named("nodeFeatures")} first, and save it as .safetensors.`;
    throw new NodevecError(cause, { cures: [{ options: { nodeFeatures: undefined }, effect: "use the edges alone" }] });
  }
  const damaged = (): NodevecError => new NodevecError("The model's node features are damaged. Get the file again.");
  const stored = parseStored(tensors["features.json"].data);
  if (!stored) throw damaged();
  const { encoders, type, widths, hopScales } = stored;
  const shapes = shapesOf(widths, featureCount(encoders));
  const matrix = (name: Matrices): Float32Array => {
    const { shape, data } = tensors[`features.${name}`] ?? {};
    if (data instanceof Float32Array && `${shape}` === `${shapes[name]}` && data.every(Number.isFinite)) return data;
    throw damaged();
  };
  if (shapes.graphBasis[0] !== embedding.dimensions || widths.hop > widths.own || hopScales.length !== widths.hop)
    throw damaged();
  const matrices = {
    basis: matrix("basis"),
    offset: matrix("offset"),
    graphBasis: matrix("graphBasis"),
    edgeless: matrix("edgeless"),
  };
  return { encoders, type, space: { widths, hopScales, ...matrices } };
}

// The entry point for Node: the portable one, plus files.
export * from "./index.ts";
export { type CheckpointOptions, type EmbedOptions, embed, embedWalks } from "./node/embed.ts";
export { type ReadEmbeddingFileOptions, readEmbedding, writeEmbedding } from "./node/embedding-files.ts";
export { readLinkModel, writeLinkModel } from "./node/link-model-files.ts";
export { type ReadCollectionOptions, readCollection } from "./node/read-collection.ts";
export { type ReadGraphOptions, readGraph } from "./node/read-graph.ts";
export { type ReadLabelsOptions, readLabels } from "./node/read-labels.ts";
export { type ReadNodeFeaturesOptions, readNodeFeatures } from "./node/read-node-features.ts";
export { readPairs } from "./node/read-pairs.ts";
export { readWalks } from "./node/read-walks.ts";

// The entry point for Node: the portable one, plus files.
export * from "./index.ts";
export { readEmbedding, writeEmbedding } from "./node/embedding-files.ts";
export { readGraph } from "./node/read-graph.ts";
export { readLabels } from "./node/read-labels.ts";
export { readWalks } from "./node/read-walks.ts";

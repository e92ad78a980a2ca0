// The portable entry point: everything that needs no file system.
export { type EmbedOptions, embed } from "./api/embed.ts";
export { NodevecError } from "./base/errors.ts";
export { Embedding } from "./embedding/embedding.ts";
export { type Edge, Graph, type GraphInput, type NodeId } from "./graph/graph.ts";
export type { Progress, RunOptions } from "./jobs/run.ts";

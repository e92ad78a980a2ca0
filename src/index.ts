// The portable entry point: everything that needs no file system.
export { type EmbedOptions, embed, embedWalks } from "./api/embed.ts";
export { type WalkOptions, walk } from "./api/walk.ts";
export { NodevecError } from "./base/errors.ts";
export { Embedding } from "./embedding/embedding.ts";
export { type Edge, Graph, type GraphInput, type NodeId } from "./graph/graph.ts";
export type { Progress, RunOptions } from "./jobs/run.ts";
export type { Family } from "./train/family.ts";

// The entry point for Node: the portable one, plus files.
export * from "./index.ts";

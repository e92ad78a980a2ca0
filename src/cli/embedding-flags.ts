// The flags of every command that writes an embedding.
import type { Command, OptionValues } from "commander";
import type { Embedding } from "../embedding/embedding.ts";
import type { NodeTypes } from "../graph/csr.ts";
import type { IdTable } from "../graph/ids.ts";
import { checkEmbeddingOutput, writeEmbedding } from "../node/embedding-files.ts";
import { terminal } from "./terminal.ts";

/** Adds -o, --output-format and --type. */
export function addEmbeddingFlags(command: Command): Command {
  return command.option("-o, --output <file>", "where to write the vectors (default: stdout)");
}

/** Call before training. Without `ids` (before the graph is read) it checks only the destination and the format. */
export function checkOutput(flags: OptionValues, ids?: IdTable, _types?: NodeTypes | null): Promise<void> {
  return checkEmbeddingOutput(flags.output ?? "-", ids);
}

/** Whether the chosen format keeps the model, so that training should too. */
export function keepsModel(flags: OptionValues): boolean {
  return /\.safetensors$/.test(flags.output ?? "");
}

export function saveEmbedding(embedding: Embedding, flags: OptionValues): Promise<void> {
  return writeEmbedding(embedding, flags.output ?? "-", terminal);
}

// The embedding formats: their names, what they can hold, and where their code is. Only the one in use is loaded.

import { NodevecError } from "../../core/errors.ts";
import { named } from "../../core/option-names.ts";
import { choice, flag, text } from "../../core/options.ts";
import { sheetOption } from "../table-text.ts";
import { extensionOf } from "../text.ts";
import type { Reader } from "./reading.ts";
import type { Writer } from "./writing.ts";

export interface Format {
  /** What messages call it. */
  title: string;
  extensions: string[];
  isBinary?: boolean;
  /** Ids that the format cannot hold. */
  refuses?: RegExp;
  mostDimensions?: number;
  /** The files that make up an embedding at `path`, if it is not just that one. */
  files?(path: string): string[];
  writer(): Promise<Writer>;
  reader?(): Promise<Reader>;
}

const NO_BLANKS = /[ \t\n\v\f\r\0]|^$/;
const NOT_EMPTY = /\0|^$/;
const ONE_A_LINE = /[\t\n\r\0]|^\s|\s$|^$/;

/** Where the ids of a bare matrix are kept: vectors.ids.txt for vectors.npy, and the projector's own pair. */
export function idsPathFor(path: string): string {
  if (/(^|[\\/])tensors\.tsv$/.test(path)) return path.replace(/tensors\.tsv$/, "metadata.tsv");
  return `${path.replace(/(\.(?!gz$)\w+)?(\.gz)?$/i, "")}.ids.txt`;
}

async function tableReader(kind: "csv" | "tsv" | "projector"): Promise<Reader> {
  const { readTable } = await import("./table-reader.ts");
  return (chunks, context) => readTable(chunks, context, kind);
}

const table = {
  word2vec: {
    title: "word2vec text",
    extensions: ["emb", "txt", "emd", "vec"],
    refuses: NO_BLANKS,
    writer: async () => (await import("./word2vec-text.ts")).write,
    reader: async () => (await import("./word2vec-text.ts")).read,
  },
  "word2vec-binary": {
    title: "word2vec binary",
    extensions: ["bin"],
    isBinary: true,
    refuses: NO_BLANKS,
    writer: async () => (await import("./word2vec-binary.ts")).write,
    reader: async () => (await import("./word2vec-binary.ts")).read,
  },
  csv: {
    title: "CSV",
    extensions: ["csv"],
    refuses: NOT_EMPTY,
    writer: async () => (await import("./table-writer.ts")).writeCsv,
    reader: () => tableReader("csv"),
  },
  tsv: {
    title: "TSV",
    extensions: ["tsv", "tab"],
    refuses: NOT_EMPTY,
    writer: async () => (await import("./table-writer.ts")).writeTsv,
    reader: () => tableReader("tsv"),
  },
  jsonl: {
    title: "JSON Lines",
    extensions: ["jsonl", "ndjson"],
    writer: async () => (await import("./json-lines.ts")).write,
    reader: async () => (await import("./json-lines.ts")).read,
  },
  npy: {
    title: ".npy with a list of ids",
    extensions: ["npy"],
    isBinary: true,
    refuses: ONE_A_LINE,
    files: (path) => [path, idsPathFor(path)],
    writer: async () => (await import("./npy.ts")).write,
    reader: async () => (await import("./npy.ts")).read,
  },
  parquet: {
    title: "Parquet",
    extensions: ["parquet", "pq"],
    isBinary: true,
    writer: async () => (await import("./parquet.ts")).write,
    reader: async () => (await import("./parquet.ts")).read,
  },
  projector: {
    title: "the TensorBoard projector",
    extensions: ["projector"],
    refuses: ONE_A_LINE,
    files: (path) =>
      ["tensors.tsv", "metadata.tsv", "projector_config.pbtxt"].map((file) => `${path.replace(/\/$/, "")}/${file}`),
    writer: async () => (await import("./projector.ts")).write,
    reader: () => tableReader("projector"),
  },
  pgvector: {
    title: "pgvector",
    extensions: ["pgvector", "copy"],
    refuses: /\0/,
    mostDimensions: 16_000,
    writer: async () => (await import("./pgvector.ts")).write,
  },
  safetensors: {
    title: "safetensors",
    extensions: ["safetensors"],
    isBinary: true,
    writer: async () => (await import("./safetensors.ts")).write,
    reader: async () => (await import("./safetensors.ts")).read,
  },
} satisfies Record<string, Format>;

export type EmbeddingFormat = keyof typeof table;
export const formats: Record<EmbeddingFormat, Format> = table;
const NAMES = Object.keys(formats) as EmbeddingFormat[];

/** Extensions that promise a format we do not write, and the nearest that we do. */
const FOREIGN: [extensions: RegExp, nearest: string][] = [
  [/^json$/, "jsonl"],
  [/^(npz|pkl|pickle|mat|h5|hdf5)$/, "npy"],
  [/^(pt|pth)$/, "safetensors"],
  [/^(xls[xmb]?|ods)$/, "csv"],
  [/^(feather|arrow)$/, "parquet"],
  [/^sql$/, "pgvector"],
  [/^(zip|bz2|xz|zst)$/, "gz"],
];

export const writeOptions = {
  outputFormat: choice(NAMES, undefined, "the format to write (default: by extension, else word2vec)"),
  type: text(undefined, "write only the nodes of this type"),
};

export const readOptions = {
  inputFormat: choice(
    NAMES.filter((name) => formats[name].reader),
    undefined,
    "the embedding's format, if its name and content do not tell",
  ),
  encoding: text(undefined, "the text encoding, such as windows-1252 (default: utf-8)"),
  sheet: sheetOption,
  numberRows: flag(false, "for a matrix without ids, such as .npy: the ids are 0, 1, 2 and so on"),
};

export function formatByExtension(path: string): EmbeddingFormat | undefined {
  return NAMES.find((name) => formats[name].extensions.includes(extensionOf(path)));
}

/** Users of node2vec give their outputs any name at all, so an unknown extension means word2vec text. */
export function formatToWrite(path: string): EmbeddingFormat {
  const extension = extensionOf(path);
  const nearest = FOREIGN.find(([extensions]) => extensions.test(extension))?.[1];
  if (!nearest) return formatByExtension(path) ?? "word2vec";
  throw new NodevecError(
    `Cannot write an embedding as .${extension}. Use .${nearest}, or pass ${named("outputFormat")}.`,
  );
}

// Writes docs/reference/commands.md from the commands' own help and the method registry.
// With --check, fails if it is out of date.

import { readFileSync, writeFileSync } from "node:fs";
import { flagOf } from "../src/core/option-names.ts";
import type { Method } from "../src/embed/methods/method.ts";
import { methods } from "../src/embed/methods/registry.ts";
import { nodevec } from "./lib/run.ts";

const PAGE = new URL("../docs/reference/commands.md", import.meta.url);
/** Groups of flags that many commands share, and the page's heading for each. */
const SHARED = { "Method:": "method flags", "Reading the graph:": "graph flags", "Every command:": "common flags" };

function helpOf(path: string[]): string[] {
  return nodevec(...path, "--help")
    .stdout.trim()
    .split("\n\n");
}

function block(paragraphs: string[]): string {
  return `\`\`\`text\n${paragraphs.join("\n\n")}\n\`\`\`\n`;
}

/** The section of a command, or those of its subcommands. */
function sections(path: string[]): string[] {
  const help = helpOf(path);
  if (help[0].endsWith("[command]")) {
    const list = help.filter((paragraph) => !paragraph.startsWith("Example:")).join("\n");
    const names = [...list.matchAll(/^ {2}([a-z][a-z-]+)/gm)]
      .map((match) => match[1])
      .filter((name) => name !== "help");
    return names.flatMap((name) => sections([...path, name]));
  }
  const shared = Object.entries(SHARED).filter(([heading]) => help.some((paragraph) => paragraph.startsWith(heading)));
  const own = help.filter((paragraph) => !shared.some(([heading]) => paragraph.startsWith(heading)));
  const links = shared.map(([, title]) => `[${title}](#${title.replace(" ", "-")})`).join(" and ");
  return [`### ${path.join(" ")}\n\n${block(own)}${links && `\nIt also takes ${links}.\n`}`];
}

function methodRow([name, { summary, options, takes }]: [string, Method]): string {
  const flags = Object.entries(options)
    .filter(([option]) => option !== "seed")
    .map(([option, { fallback }]) => `\`${flagOf(option)}${fallback === undefined ? "" : ` ${fallback}`}\``);
  const uses = [takes.direction && "direction", takes.weights && "weights", takes.needsTypes && "types (required)"];
  return `| \`${name}\` | ${summary} | ${uses.filter(Boolean).join(", ") || "neither"} | ${flags.join(" ")} |`;
}

const embedHelp = helpOf(["embed"]);
const page = [
  "# Commands and options\n",
  "`npm run docs` writes this page from the commands' own help. In the library, `--walk-length` is `walkLength`.",
  "Results go to stdout or `-o`; progress and notes go to stderr. An error is one line and a non-zero exit.\n",
  "## Methods\n",
  "| method | what it does | uses | options, with their defaults |\n| --- | --- | --- | --- |",
  `${Object.entries<Method>(methods).map(methodRow).join("\n")}\n`,
  ...Object.entries(SHARED).map(
    ([heading, title]) =>
      `## ${title[0].toUpperCase()}${title.slice(1)}\n\n${block(embedHelp.filter((paragraph) => paragraph.startsWith(heading)))}`,
  ),
  "## Commands\n",
  ...sections([]),
].join("\n");

if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8") !== page)
  throw new Error("docs/reference/commands.md is out of date. Run `npm run docs`.");

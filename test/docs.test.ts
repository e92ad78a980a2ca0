import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { expect, test } from "vitest";
import { CLI, scratch } from "./support/cli.ts";

const ROOT = resolve(dirname(CLI), "../..");
const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

// A text block straight after an example shows its stdout or, if marked so, its stderr.
// Blocks marked "no-run" need a server, another tool or data that the repository does not hold.
const EXAMPLE = /^```(?<language>sh|ts)\n(?<code>.*?)^```$(\s+```text ?(?<stream>\w+)?\n(?<shown>.*?)^```$)?/gms;
const examplesOf = (page) => [...read(page).matchAll(EXAMPLE)].map((match) => match.groups);

/** An empty folder in which nodevec is installed. */
function project() {
  const folder = scratch();
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/nodevec"));
  writeFileSync(join(folder, "node_modules/.bin/nodevec"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
  return folder;
}

function run({ language, code }, cwd) {
  const PATH = join(cwd, "node_modules/.bin") + delimiter + process.env.PATH;
  const script = () => ts.transpile(code, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 });
  const [program, ...args] =
    language === "sh" ? ["sh", "-ec", code] : [process.execPath, "--input-type=module", "-e", script()];
  return promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH, FORCE_COLOR: undefined } });
}

/**
 * Whether a page shows what was printed. Columns may be aligned differently, and "…" stands for any text. A decimal
 * stands for any number of its sign, because a seed gives other digits on another version of Node.
 */
function shows(shown, printed) {
  const pattern = shown
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\d+\\\.\d+/g, "\\d+(\\.\\d+)?(e-\\d+)?")
    .replace(/[ \t]+/g, "[ \\t]+")
    .replaceAll("…", ".*");
  return new RegExp(`^${pattern}$`, "s").test(printed);
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  const headings = read(page)
    .replace(/^```.*?^```$/gms, "")
    .matchAll(/^#+ (.*)$/gm);
  return Array.from(headings, ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(pages.filter((page) => examplesOf(page).length > 0))("the examples of %s run as shown", async (page) => {
  const cwd = project();
  for (const example of examplesOf(page)) {
    const { code, stream = "stdout", shown } = example;
    const printed = (await run(example, cwd))[stream];
    if (shown) expect(shows(shown, printed), `${code}\nprinted\n${printed}\nand not\n${shown}`).toBe(true);
  }
});

test("only spacing, decimals and what is left out may differ from the output shown", () => {
  const shown = "node  score\ntea   0.99\n…\n2 rows (exact).\n";
  const printed = "node\tscore\ntea\t0.875\nmilk\t-0.5\n2 rows (exact).\n";
  expect(shows(shown, printed)).toBe(true);
  for (const [right, wrong] of [
    ["tea", "salt"],
    ["0.875", "NaN"],
    ["0.875", "-0.875"],
    ["2 rows", "3 rows"],
    [").\n", ").\nmore\n"],
  ]) {
    expect(shows(shown, printed.replace(right, wrong)), wrong).toBe(false);
  }
});

test.each([...pages, "CHANGELOG.md"])("the links of %s lead to files and headings", (page) => {
  const links = Array.from(read(page).matchAll(/\]\((?!https?:)([^)]+)/g), (match) => match[1]);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
});

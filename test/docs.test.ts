import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { expect, test } from "vitest";
import { plantedGraph } from "../src/core/graph/generators.ts";
import { CLI, scratch } from "./support/cli.ts";

const ROOT = resolve(dirname(CLI), "../..");
const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const graph = plantedGraph({ communities: 4, size: 50, degree: 8, mixing: 0.1, seed: 1 });
const blocksOf = (page) => [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(sh|ts)\n(.*?)^```$/gms)];

/** A folder with edges.txt and labels.txt, in which nodevec is installed. */
function project() {
  const folder = scratch({
    "edges.txt": Array.from(graph.edges(), ([u, v]) => `${u} ${v}\n`).join(""),
    "labels.txt": graph.ids.map((id) => `${id} group${Math.floor(id / 50)}\n`).join(""),
  });
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/nodevec"));
  writeFileSync(join(folder, "node_modules/.bin/nodevec"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
  return folder;
}

// Blocks marked "no-run" need a server, a browser or data that the repository does not hold.
test.each(pages.filter((page) => blocksOf(page).length > 0))("the examples of %s run", async (page) => {
  const cwd = project();
  const env = { ...process.env, PATH: join(cwd, "node_modules/.bin") + delimiter + process.env.PATH };
  for (const [, language, code] of blocksOf(page)) {
    const script = () => ts.transpile(code, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 });
    const [program, ...args] =
      language === "sh" ? ["sh", "-ec", code] : [process.execPath, "--input-type=module", "-e", script()];
    await expect(promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 }), code).resolves.toBeDefined();
  }
});

test.each(pages)("the links of %s lead to files", (page) => {
  const targets = [...readFileSync(join(ROOT, page), "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
    (match) => match[1],
  );
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

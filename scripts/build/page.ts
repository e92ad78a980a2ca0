import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "tsdown";
import { notices } from "./notices.ts";

const SOURCES = "src/explorer/page";

/** Writes build/page.js, which exports the parts of the explorer page as strings. */
export async function buildPage(): Promise<void> {
  const [{ chunks }] = await build({
    config: false,
    entry: `${SOURCES}/main.ts`,
    platform: "browser",
    format: "iife",
    target: "es2022",
    deps: { alwaysBundle: [/./], onlyBundle: false },
    minify: true,
    write: false,
    clean: false,
    dts: false,
    logLevel: "warn",
    checks: { pluginTimings: false },
  });
  const [bundle] = chunks.filter((chunk) => chunk.type === "chunk");
  // A browser reads line ends as "\n" before it checks the hash.
  const script = (notices(bundle) + bundle.code).replaceAll("\r\n", "\n");
  const parts = Object.entries({
    script,
    scriptHash: createHash("sha256").update(script).digest("base64"),
    style: readFileSync(`${SOURCES}/style.css`, "utf8").replace(/\/\*.*?\*\/|\n\s*(?=\S)/gs, " "),
    body: readFileSync(`${SOURCES}/body.html`, "utf8").replace(/<!--.*?-->/gs, ""),
  });
  writeFileSync(
    "build/page.js",
    parts.map(([name, text]) => `export const ${name} = ${JSON.stringify(text)};\n`).join(""),
  );
  writeFileSync("build/page.d.ts", parts.map(([name]) => `export const ${name}: string;\n`).join(""));
}

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "tsdown";

const SOURCES = "src/explorer/page";

/** The licences of the packages that the modules `ids` come from, as a comment. */
function notices(ids: string[]): string {
  const folders = new Set(ids.flatMap((id) => id.match(/^.*node_modules[\\/][^\\/]+/) ?? []));
  const holders = new Map<string, string[]>();
  for (const folder of [...folders].sort()) {
    const licence = readFileSync(`${folder}/LICENSE`, "utf8").trim();
    holders.set(licence, [...(holders.get(licence) ?? []), folder.replace(/^.*[\\/]/, "")]);
  }
  return `/*!\n${[...holders].map(([licence, names]) => `${names.join(", ")}\n${licence}`).join("\n\n")}\n*/\n`;
}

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
  });
  const { code, moduleIds } = chunks.filter((chunk) => chunk.type === "chunk")[0];
  // A browser reads line ends as "\n" before it checks the hash.
  const script = (notices(moduleIds) + code).replaceAll("\r\n", "\n");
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

import { resolve } from "node:path";
import { build, type InlineConfig } from "tsdown";
import { notices } from "./notices.ts";
import { buildPage } from "./page.ts";

const WORKERS = { coordinator: "src/jobs/coordinator.ts", helper: "src/runtime/helper.ts" };
const BROWSER_PLATFORM = resolve("src/runtime/platform.browser.ts");
const NOTHING = "\0nothing";
const COMMON: InlineConfig = {
  config: false,
  clean: false,
  dts: false,
  fixedExtension: false,
  logLevel: "warn",
  checks: { pluginTimings: false },
  outputOptions: { banner: notices },
  // Valibot is a large file of which little is used: bundled, it costs nothing at start-up.
  deps: { alwaysBundle: ["valibot"], onlyBundle: false },
};

/** Swaps in the browser's platform, and gives sax, which can do without Node's streams, an empty module for them. */
const browserPlatform = {
  name: "browser-platform",
  resolveId: (id: string): string | null =>
    id.endsWith("/platform.ts") ? BROWSER_PLATFORM : id === "stream" ? NOTHING : null,
  load: (id: string): string | null => (id === NOTHING ? "export {};" : null),
};

function forBrowsers(entry: Record<string, string>, codeSplitting: boolean): InlineConfig {
  return {
    ...COMMON,
    entry,
    platform: "browser",
    outDir: "dist/browser",
    plugins: [browserPlatform],
    outputOptions: { banner: notices, codeSplitting },
    deps: { alwaysBundle: codeSplitting ? ["valibot", "sax"] : [/./], onlyBundle: false },
  };
}

/** Each worker is bundled apart, to load few files. For browsers it is one file, as bundlers need by default. */
export async function buildBundles(): Promise<void> {
  await buildPage();
  const workers = Object.entries(WORKERS).map(([name, file]) => ({ [name]: file }));
  const forNode: Record<string, string>[] = [
    { index: "src/node.ts", shares: "src/shares.ts" },
    { cli: "src/cli/main.ts" },
    ...workers,
  ];
  await Promise.all([
    ...forNode.map((entry) => build({ ...COMMON, entry, platform: "node", outDir: "dist/node" })),
    ...workers.map((entry) => build(forBrowsers(entry, false))),
    build(forBrowsers({ index: "src/index.ts" }, true)),
  ]);
}

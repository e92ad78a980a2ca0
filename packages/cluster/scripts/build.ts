// Builds dist/: the package, the workflows' bundle and, with --types, the declarations.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { build } from "tsdown";

await build({ config: false, entry: "src/index.ts", dts: false, fixedExtension: false, logLevel: "warn" });
// Bundled now, so that no worker runs webpack as it starts. The bundle fits one version of Temporal, which is pinned.
const logger = new DefaultLogger("WARN");
const { code } = await bundleWorkflowCode({ workflowsPath: resolve("src/workflows.ts"), logger });
writeFileSync("dist/workflows.bundle.js", code);
if (process.argv.includes("--types")) execSync("tsc -p tsconfig.types.json", { stdio: "inherit" });

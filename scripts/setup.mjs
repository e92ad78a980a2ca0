// Makes a fresh clone runnable. Plain JavaScript, because it runs before anything is installed. It is called
// from the scripts themselves, since npm skips `pre` hooks under ignore-scripts.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (!modified("node_modules/tsx") || modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts");
}
run("npm run --silent build");

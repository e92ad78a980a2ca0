// Draws the EFGE paper's Figures 2 to 4 from CiteSeer into docs/images. Usage: DATA
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { dataFolder, edgesOf, labelsOf } from "./lib/data.ts";
import { nodevec } from "./lib/run.ts";

const MODELS = "efge-bern,efge-pois,efge-norm";
const FIGURES = {
  dimensions: ["--methods", MODELS, "--grid", "dimensions=32,64,96,128,192"],
  window: ["--methods", MODELS, "--grid", "window-size=2,4,6,8,10"],
  sigma: ["--methods", "efge-norm", "--grid", "sigma=0.5,1,2,4,8,16"],
};

const data = dataFolder();
const folder = fileURLToPath(new URL("../docs/images/", import.meta.url));
const input = [edgesOf(data, "citeseer"), "--labels", labelsOf(data, "citeseer"), "--repeats", 5];
mkdirSync(folder, { recursive: true });
for (const [name, flags] of Object.entries(FIGURES)) {
  console.log(nodevec("compare", ...input, ...flags, "--chart", `${folder}compare-${name}.svg`).stdout);
}

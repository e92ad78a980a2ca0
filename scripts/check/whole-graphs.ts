// Whole-graph accuracy under the defaults: by `evaluate graphs` and by scikit-learn. Usage: whole-graphs.ts DATA
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../lib/data.ts";
import { expectFigure } from "../lib/figures.ts";
import { nodevec, python, scratchFolder } from "../lib/run.ts";

const TARGETS = { mutag: 0.85, ptc_mr: 0.6, proteins: 0.73 };
/** Another classifier on other folds may fall this far short. */
const PEER_MARGIN = 0.02;

const data = dataFolder();
const scratch = scratchFolder();
const [model, placed] = [join(scratch, "model.safetensors"), join(scratch, "placed.emb")];
const direct = join(scratch, "direct.emb");

for (const name of ["mutag", "ptc_mr", "proteins"] as const) {
  const folder = join(data, name);
  nodevec("embed-graphs", folder, "-o", model, "--workers", 2);
  const scored = nodevec("evaluate", "graphs", model, "--labels", folder, "--json");
  expectFigure(`${name}: accuracy`, JSON.parse(scored.stdout).accuracy.mean, "≥", TARGETS[name]);

  nodevec("embed-graphs", folder, "--model", model, "-o", placed);
  nodevec("embed-graphs", folder, "-o", direct, "--workers", 1);
  const differs = !readFileSync(placed).equals(readFileSync(direct));
  expectFigure(`${name}: the model and a run on one thread differ`, Number(differs), "≤", 0);

  const classes = join(folder, `${name.toUpperCase()}_graph_labels.txt`);
  const [logistic, svm] = python(import.meta.url, "whole-graphs.py", direct, classes).stdout.split("\n");
  expectFigure(`${name}: scikit-learn's LogisticRegression`, Number(logistic), "≥", TARGETS[name] - PEER_MARGIN);
  expectFigure(`${name}: scikit-learn's SVC`, Number(svm), "≥", TARGETS[name] - PEER_MARGIN);
}

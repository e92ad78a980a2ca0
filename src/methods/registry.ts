import { auto } from "./auto.ts";
import { deepwalk } from "./deepwalk.ts";
import { efgeBernoulli, efgeNormal, efgePoisson } from "./efge.ts";
import { matrixMethods } from "./matrix-methods.ts";
import { node2vec } from "./node2vec.ts";
import { sampledMethods } from "./sampled-methods.ts";

/** Every method, by the name that `--method` takes. It drives the CLI, the reference and the conformance suite. */
export const methods = {
  auto,
  "efge-bern": efgeBernoulli,
  "efge-pois": efgePoisson,
  "efge-norm": efgeNormal,
  deepwalk,
  node2vec,
  ...sampledMethods,
  ...matrixMethods,
};

export type MethodName = keyof typeof methods;

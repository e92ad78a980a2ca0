import { matrixMethods } from "./matrix-methods.ts";
import { sampledMethods } from "./sampled-methods.ts";

/** Every method, by the name that `--method` takes. It drives the CLI, the reference and the conformance suite. */
export const methods = {
  ...sampledMethods,
  ...matrixMethods,
};

export type MethodName = keyof typeof methods;

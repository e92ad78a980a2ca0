import { harp } from "./harp.ts";
import { line } from "./line.ts";
import { metapath2vec } from "./metapath2vec.ts";
import { struc2vec } from "./struc2vec.ts";

/** The methods that hand the trainer a sampler of their own. */
export const sampledMethods = {
  line,
  struc2vec,
  harp,
  metapath2vec,
};

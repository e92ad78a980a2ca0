import { hope } from "./hope.ts";
import { netmf } from "./netmf.ts";

/** The methods that factorise a matrix or fit one directly. */
export const matrixMethods = {
  hope,
  netmf,
};

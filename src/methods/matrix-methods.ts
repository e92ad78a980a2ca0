import { bigclam } from "./bigclam.ts";
import { hope } from "./hope.ts";
import { netmf } from "./netmf.ts";
import { watchYourStep } from "./watch-your-step.ts";

/** The methods that factorise a matrix or fit one directly. */
export const matrixMethods = {
  hope,
  netmf,
  bigclam,
  "watch-your-step": watchYourStep,
};

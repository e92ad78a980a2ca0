import { type Command, Option as Flag, type OptionValues } from "commander";
import { NodevecError } from "../core/errors.ts";
import { flagOf } from "../core/option-names.ts";
import type { Option, OptionSet } from "../core/options.ts";

/** Text that is no number is passed on as it is, for the option's own check to name it. */
function toNumber(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

/** The value of an option, from its spelling on the command line. */
export function parseValue({ kind }: Option<unknown>, text: string): unknown {
  if (kind === "numbers") return text.split(",").map(toNumber);
  return kind === "number" ? toNumber(text) : text;
}

const PLACEHOLDERS = { number: " <n>", numbers: " <n,n,…>", text: " <text>", texts: " <a,b,…>", flag: "" };

/** Gives `command` a flag for each option. Defaults are shown in the help, and applied by the library. */
export function addFlags(command: Command, set: OptionSet, heading: string = "Options:"): Command {
  for (const [name, option] of Object.entries(set)) {
    // One flag may serve several of a command's inputs.
    if (command.options.some(({ long }) => long === flagOf(name))) continue;
    const choices = option.expects.startsWith("one of") ? `: ${option.expects}` : "";
    const fallback = option.fallback || option.fallback === 0 ? ` (default: ${option.fallback})` : "";
    const flag = new Flag(flagOf(name) + PLACEHOLDERS[option.kind], option.about + choices + fallback);
    if (option.kind === "texts") flag.argParser((text, before: string[] = []) => [...before, ...text.split(",")]);
    else if (option.kind !== "flag") flag.argParser((text) => parseValue(option, text));
    command.addOption(flag.helpGroup(heading));
  }
  return command;
}

/** The flags of `set` that were given. The library checks their values. */
export function pickFlags<Set extends OptionSet>(set: Set, flags: OptionValues): { [Name in keyof Set]?: never } {
  const given = Object.keys(set).filter((name) => flags[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, flags[name]])) as { [Name in keyof Set]?: never };
}

/** Fails if one of the flags `names` was given. `why` follows it in the message. */
export function refuseFlags(flags: OptionValues, names: string[], why: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new NodevecError(`${flagOf(given)} ${why}`);
}

/** Throws an error again with the options of its cures renamed, for an input that has flags of its own. */
export function renamingCures(names: Record<string, string>): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof NodevecError)) throw error;
    const cures = error.cures.map(({ options, effect }) => {
      const renamed = Object.entries(options).map(([name, value]) => [names[name] ?? name, value]);
      return { options: Object.fromEntries(renamed), effect };
    });
    throw new NodevecError(error.reason, { place: error.place, cures });
  };
}

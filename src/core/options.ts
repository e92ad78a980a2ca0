import { distance } from "fastest-levenshtein";
import * as v from "valibot";
import { NodevecError } from "./errors.ts";
import { named } from "./option-names.ts";
import { shown } from "./words.ts";

/** One declaration drives an option's validation, its flag, its help and its row in the reference. */
export interface Option<Value> {
  about: string;
  /** How the command line spells the value. */
  kind: "number" | "numbers" | "text" | "texts" | "flag";
  /** What a valid value is, to follow "must be". */
  expects: string;
  fallback: Value;
  accepts(value: unknown): boolean;
}

export type OptionSet = Record<string, Option<unknown>>;
/** The value of every option of a set. */
export type Settings<Set> = { [Name in keyof Set]: Set[Name] extends Option<infer Value> ? Value : never };
/** An option with no default may be undefined. */
type Or<Value, Fallback> = Fallback extends undefined ? Value | undefined : Value;

function option<Value>(
  kind: Option<Value>["kind"],
  schema: v.GenericSchema,
  expects: string,
  fallback: unknown,
  about: string,
): Option<Value> {
  return { kind, about, expects, fallback: fallback as Value, accepts: (value) => v.is(schema, value) };
}

export function integer<F extends number | undefined>(
  min: number,
  max: number,
  fallback: F,
  about: string,
): Option<Or<number, F>> {
  const schema = v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
  return option("number", schema, `a whole number from ${min} to ${max}`, fallback, about);
}

export function real<F extends number | undefined>(
  min: number,
  max: number,
  fallback: F,
  about: string,
): Option<Or<number, F>> {
  const schema = v.pipe(v.number(), v.minValue(min), v.maxValue(max));
  return option("number", schema, `a number from ${min} to ${max}`, fallback, about);
}

/** A list, separated by commas on the command line. */
export function reals(min: number, max: number, fallback: number[], about: string): Option<number[]> {
  const schema = v.pipe(v.array(v.pipe(v.number(), v.minValue(min), v.maxValue(max))), v.nonEmpty());
  return option("numbers", schema, `a list of numbers from ${min} to ${max}`, fallback, about);
}

export function choice<const Choice extends string, F extends Choice | undefined>(
  choices: readonly Choice[],
  fallback: F,
  about: string,
): Option<Or<Choice, F>> {
  return option("text", v.picklist(choices), `one of ${choices.join(", ")}`, fallback, about);
}

export function text<F extends string | undefined>(fallback: F, about: string): Option<Or<string, F>> {
  return option("text", v.string(), "text", fallback, about);
}

/** A name, or false for none. */
export function textOrFalse(about: string): Option<string | false | undefined> {
  return option("text", v.union([v.string(), v.literal(false)]), "text or false", undefined, about);
}

/** One name or several. On the command line, commas divide them or the flag is repeated. */
export function texts(about: string): Option<string | string[] | undefined> {
  const schema = v.union([v.string(), v.pipe(v.array(v.string()), v.nonEmpty())]);
  return option("texts", schema, "a name or a list of names", undefined, about);
}

export function flag<F extends boolean | undefined>(fallback: F, about: string): Option<Or<boolean, F>> {
  return option("flag", v.boolean(), "true or false", fallback, about);
}

/** The same option with another default. */
export function withDefault<Value>(base: Option<Value>, fallback: NonNullable<Value>): Option<NonNullable<Value>> {
  return { ...base, fallback };
}

/** The options that steer any run, which `splitOptions` takes off before the rest are checked. */
const RUN_OPTIONS = ["workers", "kernelMemory", "signal", "onProgress", "onNote"];

/** The error for an option that `owner` does not have. It suggests the one of `known` that is spelt most like it. */
export function unknownOption(name: string, known: string[], owner: string): NodevecError {
  const gap = (other: string): number => distance(name.toLowerCase().replace(/[-_]/g, ""), other.toLowerCase());
  const [nearest] = [...known, ...RUN_OPTIONS]
    .filter((other) => gap(other) <= name.length / 3)
    .sort((a, b) => gap(a) - gap(b));
  const reason = `${owner} has no option ${named(name)}.`;
  if (!nearest) return new NodevecError(reason, { cures: [{ options: { [name]: undefined }, effect: "go on" }] });
  return new NodevecError(`${reason} Did you mean ${named(nearest)}?`);
}

/** Checks `given` against `set` and fills in the defaults. `owner` is the method or function, for messages. */
export function resolveOptions<Set extends OptionSet>(set: Set, given: object, owner: string): Settings<Set> {
  const settings = Object.fromEntries(Object.entries(set).map(([name, { fallback }]) => [name, fallback]));
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(set, name)) throw unknownOption(name, Object.keys(set), owner);
    if (!set[name].accepts(value)) {
      throw new NodevecError(`${named(name)} must be ${set[name].expects}, not ${shown(value)}.`);
    }
    settings[name] = value;
  }
  return settings as Settings<Set>;
}

export const seedOption = integer(0, 2 ** 32 - 1, undefined, "makes the result the same bytes on any thread count");

/** The seed of every task that is given none, so that it gives the same answer each time. Only embedding draws one. */
export const DEFAULT_SEED = 0;
export const taskSeedOption = { ...withDefault(seedOption, DEFAULT_SEED), about: "picks the random choices" };

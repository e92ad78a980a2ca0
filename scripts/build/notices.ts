import { readdirSync, readFileSync } from "node:fs";

/** A comment to head a bundle, with the licence of every package that is in it. */
export function notices({ moduleIds }: { moduleIds: string[] }): string {
  const folders = new Set(
    moduleIds.flatMap((id) => id.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0] ?? []),
  );
  const holders = new Map<string, string[]>();
  for (const folder of [...folders].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const licence = readFileSync(`${folder}/${file}`, "utf8").trim();
    holders.set(licence, [...(holders.get(licence) ?? []), folder.replace(/^.*node_modules./, "")]);
  }
  const texts = [...holders].map(([licence, names]) => `${names.join(", ")}\n${licence}`);
  return texts.length > 0 ? `/*!\n${texts.join("\n\n")}\n*/\n` : "";
}

import { LIGHT, type Marker } from "./palette.ts";

type Attributes = Record<string, string | number>;

export const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

/** Text for HTML or XML. Control characters, which XML cannot hold even escaped, become U+FFFD. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** A coordinate, to a hundredth of a pixel. */
export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

/** An element. Attribute values are escaped; `content` is markup. */
export function tag(name: string, attributes: Attributes, content: string = ""): string {
  let start = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    start += ` ${key}="${typeof value === "number" ? rounded(value) : escapeMarkup(value)}"`;
  }
  return content ? `${start}>${content}</${name}>` : `${start}/>`;
}

export function textTag(text: string, x: number, y: number, attributes: Attributes = {}): string {
  return tag("text", { x, y, ...attributes }, escapeMarkup(text));
}

export function markerTag({ color, corners }: Marker, x: number, y: number, radius: number): string {
  if (corners.length === 0) return tag("circle", { cx: x, cy: y, r: radius, fill: color });
  const points = corners.map((offset, i) => rounded((i % 2 ? y : x) + offset * radius));
  return tag("polygon", { points: points.join(" "), fill: color });
}

/** A guess at the width of text, on the wide side, for where no font can be measured. */
export function textWidth(text: string, fontSize: number): number {
  const wide = text.match(/[\u2e80-\ud7ffmwMW@]/g)?.length ?? 0;
  return fontSize * (0.6 * text.length + 0.4 * wide);
}

/** A whole SVG file on white. It has no style sheet, so that editors and LaTeX converters draw it as browsers do. */
export function svgFile(width: number, height: number, title: string, parts: string[]): string {
  const frame = { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}`, role: "img" };
  const type = { "font-family": FONT, "font-size": 12, fill: LIGHT.text };
  const head = [tag("title", {}, escapeMarkup(title)), tag("rect", { width, height, fill: LIGHT.background })];
  return `${tag("svg", { ...frame, ...type }, ["", ...head, ...parts, ""].join("\n"))}\n`;
}

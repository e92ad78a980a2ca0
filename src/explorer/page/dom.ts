// Building elements. Users' text only ever becomes a text node or a property, never markup.
import type { Marker } from "../palette.ts";
import { markerTag, tag } from "../svg.ts";

type Child = Node | string;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function swatch(marker: Marker): HTMLElement {
  const innerHTML = tag("svg", { viewBox: "-7 -7 14 14" }, markerTag(marker, 0, 0, 5));
  return element("span", { className: "swatch", ariaHidden: "true", innerHTML });
}

/** The parts of a line in a list: a marker, a name, and a figure at the right. */
export function lineOf(marker: Marker, name: string, figure: string = ""): Child[] {
  return [
    swatch(marker),
    element("span", { className: "name", title: name, dir: "auto" }, name),
    element("span", { className: "figure" }, figure),
  ];
}

/** A set of radio buttons, which the arrow keys move through. */
export function fillChoices(group: HTMLElement, names: string[], choose: (index: number) => void): void {
  group.hidden = names.length < 2;
  const choices = names.map((name, index) => {
    const radio = { type: "radio", name: group.id, checked: index === 0, onchange: () => choose(index) };
    return element("label", {}, element("input", radio), name[0].toUpperCase() + name.slice(1));
  });
  group.querySelector(".choices")?.replaceChildren(...choices);
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}

import { dot, type Marker } from "../palette.ts";
import { OTHER } from "../scene.ts";
import type { Camera } from "./camera.ts";
import { byId, element, lineOf } from "./dom.ts";
import type { State } from "./state.ts";

const MOST_NODES = 8;
const MOST_LABELS = 3;

interface Match {
  marker: Marker;
  text: string;
  kind: string;
  choose(): void;
}

/** A search of `texts`: the exact match first, then those that begin with the query, then those that hold it. */
function finderOf(texts: readonly string[], most: number): (query: string) => number[] {
  let folded: string[] | undefined;
  return (query) => {
    folded ??= texts.map((text) => text.toLowerCase());
    const wanted = query.trim().toLowerCase();
    const ranks: number[][] = [[], [], [], []];
    folded.forEach((text, index) => {
      const at = text.indexOf(wanted);
      if (at < 0) return;
      const rank = ranks[texts[index] === query ? 0 : text === wanted ? 1 : at === 0 ? 2 : 3];
      if (rank.length < most) rank.push(index);
    });
    return ranks.flat().slice(0, most);
  };
}

function matcherOf(state: State, camera: Camera): (query: string) => Match[] {
  const { ids, colorings } = state.scene;
  const labels = colorings.find(({ name }) => name === "label");
  const findNodes = finderOf(ids, MOST_NODES);
  const findLabels = finderOf(labels?.groups ?? [], MOST_LABELS);
  return (query) => [
    ...findNodes(query).map((node) => ({
      marker: state.markerOf(node),
      text: ids[node],
      kind: "",
      choose: () => camera.closeIn(node),
    })),
    ...(labels
      ? findLabels(query).map((group) => ({
          marker: labels === state.coloring ? state.markers[Math.min(group, OTHER)] : dot(state.theme.other),
          text: labels.groups[group],
          kind: "label",
          choose: () => state.selectGroup(labels, group),
        }))
      : []),
  ];
}

export function wireSearch(state: State, camera: Camera): void {
  const input = byId<HTMLInputElement>("search");
  const list = byId("matches");
  const match = matcherOf(state, camera);
  let active = 0;

  const open = (isOpen: boolean): void => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const activate = (index: number): void => {
    active = (index + list.children.length) % list.children.length;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = String(at === active);
    input.setAttribute("aria-activedescendant", `match-${active}`);
  };
  const optionOf = ({ marker, text, kind, choose }: Match, index: number): HTMLElement => {
    const onclick = (): void => {
      open(false);
      choose();
    };
    return element(
      "div",
      { id: `match-${index}`, role: "option", className: "line", onclick },
      ...lineOf(marker, text, kind),
    );
  };
  input.oninput = (): void => {
    open(input.value !== "");
    if (list.hidden) return;
    const options = match(input.value).map(optionOf);
    const none = element("div", { id: "match-0", role: "option", className: "line quiet" }, "No id matches");
    list.replaceChildren(...(options.length > 0 ? options : [none]));
    activate(0);
  };
  input.onkeydown = (event): void => {
    if (event.key === "Escape" && input.value === "") byId("plot").focus();
    if (list.hidden) return;
    if (event.key === "Enter") (list.children[active] as HTMLElement).click();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    activate(active + (event.key === "ArrowDown" ? 1 : -1));
  };
  input.onblur = (): void => open(false);
  // The field keeps the focus, or the list would close before the click lands.
  list.onmousedown = (event): void => event.preventDefault();
}

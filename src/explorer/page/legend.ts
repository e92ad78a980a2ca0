import { legendOf, OTHER } from "../scene.ts";
import { byId, element, grouped, lineOf } from "./dom.ts";
import type { State } from "./state.ts";

/** Each line of the legend is a button that selects its nodes. */
export function wireLegend(state: State): void {
  const legend = byId("legend");
  const pressed = (): number | undefined => (state.selection?.kind === "set" ? state.selection.style : undefined);
  const toggle = (style: number, title: string): void => {
    if (pressed() === style) state.set({ selection: null });
    else if (style < OTHER) state.selectGroup(state.coloring, style);
    else
      state.selectSet(
        state.nodesWhere((node) => state.styles[node] === style),
        { style, title },
      );
  };
  state.watch(["coloring", "dark"], () => {
    const entries = legendOf(state.coloring);
    const lines = entries.map(({ style, text, count }) => {
      const button = { className: "line", value: String(style), onclick: () => toggle(style, text) };
      return element("button", button, ...lineOf(state.markers[style], text, grouped(count)));
    });
    legend.replaceChildren(...lines);
    legend.classList.toggle(
      "paired",
      entries.length > 4 && entries.every(({ style, text }) => style >= OTHER || text.length <= 7),
    );
  });
  state.watch(["coloring", "dark", "selection"], () => {
    for (const line of legend.querySelectorAll("button")) line.ariaPressed = String(Number(line.value) === pressed());
  });
}

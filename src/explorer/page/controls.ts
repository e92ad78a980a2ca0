// What the pointer, the keys and the tool buttons do.
import { pointer } from "d3-selection";
import { contains } from "../geometry.ts";
import { groupsOf } from "../scene.ts";
import { type Camera, startsLasso } from "./camera.ts";
import { byId, element, lineOf } from "./dom.ts";
import { savePicture } from "./downloads.ts";
import type { Plot } from "./plot.ts";
import type { State } from "./state.ts";

const PAN_STEP = 60;
const ZOOM_STEP = 1.6;
/** The least distance between two corners of a lasso. */
const LASSO_STEP = 4;
/** Drawing all edges of a larger graph takes seconds, and shows only grey. */
const DRAWABLE_EDGES = 100_000;

export function wirePointer(state: State, plot: Plot): void {
  const surface = plot.element;
  let lassoed = false;
  surface.onpointerdown = (event): void => {
    lassoed = false;
    if (event.button !== 0 || !startsLasso(state, event)) return;
    surface.setPointerCapture(event.pointerId);
    plot.loop = [pointer(event, surface)];
  };
  surface.onpointermove = (event): void => {
    const place = pointer(event, surface);
    const last = plot.loop.at(-1);
    if (last && Math.hypot(place[0] - last[0], place[1] - last[1]) >= LASSO_STEP) plot.loop.push(place);
    if (last) plot.redraw();
    state.set({ hovered: event.buttons ? null : plot.nodeAt(place) });
  };
  surface.onlostpointercapture = (): void => {
    lassoed = plot.loop.length > 2;
    if (lassoed) state.selectSet(plot.nodesWithin(plot.loop));
    plot.loop = [];
    plot.redraw();
  };
  surface.onpointerleave = (): void => state.set({ hovered: null });
  surface.onclick = (event): void => {
    if (lassoed) return;
    const node = plot.nodeAt(pointer(event, surface));
    if (node === null) state.set({ selection: null });
    else state.selectNode(node);
  };
}

export function wireTooltip(state: State, plot: Plot): void {
  const tip = byId("tooltip");
  state.watch(["hovered"], () => {
    const { hovered: node, coloring } = state;
    plot.element.classList.toggle("over-node", node !== null);
    tip.hidden = node === null || !contains(plot.frame, ...plot.placeOf(node));
    if (node === null) return;
    const groups = Array.from(groupsOf(coloring, node), (group) => coloring.groups[group]).join(", ");
    tip.replaceChildren(
      element("div", { className: "line" }, ...lineOf(state.markerOf(node), state.scene.ids[node])),
      element("div", { className: "quiet name" }, groups ? `${coloring.name} ${groups}` : `no ${coloring.name}`),
    );
    const [x, y] = plot.placeOf(node);
    const left = Math.max(4, Math.min(x + 14, plot.frame.right - tip.offsetWidth - 4));
    const top = y + 18 + tip.offsetHeight > plot.frame.bottom ? y - 14 - tip.offsetHeight : y + 14;
    tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  });
}

export function wireTools(state: State, plot: Plot, camera: Camera): void {
  const actions: Record<string, () => void> = {
    lasso: () => state.set({ lasso: !state.lasso }),
    edges: () => state.set({ showEdges: !state.showEdges }),
    "zoom-in": () => camera.magnify(ZOOM_STEP),
    "zoom-out": () => camera.magnify(1 / ZOOM_STEP),
    "show-all": () => camera.showAll(),
    picture: () => savePicture(state, plot),
    theme: () => state.set({ dark: !state.dark }),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("edges").hidden = (state.scene.edges?.count ?? Infinity) > DRAWABLE_EDGES;
  state.watch(["lasso", "showEdges"], () => {
    byId("lasso").ariaPressed = String(state.lasso);
    byId("edges").ariaPressed = String(state.showEdges);
    plot.element.classList.toggle("lassoing", state.lasso);
  });
}

export function wireKeys(state: State, plot: Plot, camera: Camera): void {
  const onPlot: Record<string, () => void> = {
    ArrowLeft: () => camera.pan(PAN_STEP, 0),
    ArrowRight: () => camera.pan(-PAN_STEP, 0),
    ArrowUp: () => camera.pan(0, PAN_STEP),
    ArrowDown: () => camera.pan(0, -PAN_STEP),
    "+": () => camera.magnify(ZOOM_STEP),
    "=": () => camera.magnify(ZOOM_STEP),
    "-": () => camera.magnify(1 / ZOOM_STEP),
    "0": () => camera.showAll(),
    Enter: () => state.selectNode(plot.nodeAt(camera.centre, Infinity) as number),
    a: () => state.selectSet(state.nodesWhere((node) => contains(plot.frame, ...plot.placeOf(node)))),
  };
  const anywhere: Record<string, () => void> = {
    "/": () => byId("search").focus(),
    Escape: () => state.set({ selection: null, lasso: false }),
  };
  document.onkeydown = (event): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
    const action = anywhere[event.key] ?? (event.target === plot.element ? onPlot[event.key] : undefined);
    if (!action) return;
    event.preventDefault();
    action();
  };
}

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { boundsOf, contains } from "../geometry.ts";
import type { Point } from "./marks.ts";
import type { Plot } from "./plot.ts";
import type { State } from "./state.ts";

const MAX_ZOOM = 4000;

export function startsLasso(state: State, event: MouseEvent): boolean {
  return state.lasso || event.shiftKey;
}

/** Moves the view, by wheel, drag and pinch, or when told to. */
export class Camera {
  private readonly behaviour = zoom<HTMLElement, unknown>().scaleExtent([0.5, MAX_ZOOM]).clickDistance(4);
  private readonly surface;

  constructor(
    private readonly plot: Plot,
    private readonly state: State,
  ) {
    this.surface = select(plot.element);
    this.behaviour
      .filter((event: MouseEvent) => event.type === "wheel" || !(event.button || startsLasso(state, event)))
      .on("zoom end", ({ type, transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        plot.moveTo(transform, type === "zoom" && /move$/.test(sourceEvent?.type));
        state.set({ hovered: null });
      });
    this.surface.call(this.behaviour);
    state.watch(["layout"], () => this.showAll());
  }

  get centre(): Point {
    return [this.plot.frame.right / 2, this.plot.frame.bottom / 2];
  }

  pan(x: number, y: number): void {
    this.behaviour.translateBy(this.surface, x / this.plot.view.k, y / this.plot.view.k);
  }

  magnify(factor: number): void {
    this.behaviour.scaleBy(this.surface, factor);
  }

  showAll(): void {
    if (this.plot.view !== zoomIdentity) this.behaviour.transform(this.surface, zoomIdentity);
  }

  /** Selects a node, and brings it into view if it is not. */
  visit(node: number): void {
    const { pixels, frame, placeOf } = this.plot;
    this.state.selectNode(node);
    if (contains(frame, ...placeOf(node))) return;
    this.behaviour.translateTo(this.surface, pixels[2 * node], pixels[2 * node + 1]);
  }

  /** Selects a node and centres on it, close enough to tell its nearest neighbours apart. */
  closeIn(node: number): void {
    const { pixels, frame } = this.plot;
    const near = [node, ...this.state.selectNode(node).slice(0, 5)];
    const { left, top, right, bottom } = boundsOf(near.flatMap((row) => [pixels[2 * row], pixels[2 * row + 1]]));
    const fitting = 0.4 * Math.min(frame.right / (right - left), frame.bottom / (bottom - top));
    this.behaviour.scaleTo(this.surface, Math.max(1, Math.min(fitting, Math.sqrt(pixels.length) / 6)));
    this.behaviour.translateTo(this.surface, pixels[2 * node], pixels[2 * node + 1]);
  }
}

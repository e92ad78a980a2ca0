import { polygonContains } from "d3-polygon";
import { zoomIdentity } from "d3-zoom";
import { type Box, boundsOf, contains, fitted, pointRadius } from "../geometry.ts";
import { drawingOrder } from "../scene.ts";
import { byId } from "./dom.ts";
import { drawEdges, drawMarks, type Point, type Screen } from "./marks.ts";
import { painterOf, type View } from "./painters.ts";
import { drawSprites } from "./sprites.ts";
import type { State } from "./state.ts";

/** If painting takes longer than this, the last picture slides while the view moves, and is painted again at rest. */
const SMOOTH_MS = 20;
const REST_MS = 140;
/** How far from a point's rim the pointer may be. */
const REACH = 8;

/** The picture: edges, points and marks, each on a canvas of its own. */
export class Plot implements Screen {
  readonly element = byId("plot");
  readonly canvases = [...this.element.querySelectorAll("canvas")];
  frame: Box = { left: 0, top: 0, right: 0, bottom: 0 };
  view: View = zoomIdentity;
  /** The lasso being drawn. */
  loop: Point[] = [];

  /** Where each node is when the whole is in view. */
  pixels: Float32Array = new Float32Array();
  private painter = painterOf(this.canvases[1]);
  private order: Uint32Array = new Uint32Array();
  /** The view that the edges and points show; null if they are out of date. */
  private painted: View | null = null;
  private paintMs = 0;
  private pixelRatio = 0;
  private frameRequest = 0;
  private restTimer = 0;

  constructor(private readonly state: State) {
    state.watch(["coloring"], () => {
      this.order = drawingOrder(state.coloring, state.styles);
    });
    state.watch(["layout"], () => this.fit());
    state.watch(["coloring", "selection", "dark", "showEdges"], () => this.load());
    state.watch(["hovered"], () => this.redraw());
    new ResizeObserver(() => {
      if (this.element.clientWidth !== this.frame.right || this.element.clientHeight !== this.frame.bottom) this.fit();
    }).observe(this.element);
    this.canvases[1].addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvases[1].addEventListener("webglcontextrestored", () => {
      this.painter = painterOf(this.canvases[1]);
      this.load();
    });
  }

  get radius(): number {
    return pointRadius(this.order.length, this.frame.right * this.frame.bottom * this.view.k ** 2);
  }

  placeOf = (node: number): Point => {
    const { pixels, view } = this;
    return [view.k * pixels[2 * node] + view.x, view.k * pixels[2 * node + 1] + view.y];
  };

  /** The node nearest to a place on the screen, if one is within `reach`. */
  nodeAt(place: Point, reach: number = this.radius + REACH): number | null {
    const { pixels } = this;
    const [x, y] = this.unzoomed(place);
    let best: number | null = null;
    for (let node = 0, least = (reach / this.view.k) ** 2; 2 * node < pixels.length; node++) {
      const square = (pixels[2 * node] - x) ** 2 + (pixels[2 * node + 1] - y) ** 2;
      if (square < least) [best, least] = [node, square];
    }
    return best;
  }

  nodesWithin(loop: Point[]): number[] {
    const { pixels } = this;
    const polygon = loop.map((place) => this.unzoomed(place));
    const bounds = boundsOf(polygon.flat());
    return this.state.nodesWhere((node) => {
      const point: Point = [pixels[2 * node], pixels[2 * node + 1]];
      return contains(bounds, point[0], point[1]) && polygonContains(polygon, point);
    });
  }

  /** Changes the view. `held` says that a drag is still under way. */
  moveTo(view: View, held: boolean): void {
    this.view = view;
    clearTimeout(this.restTimer);
    if (!held) this.restTimer = window.setTimeout(() => this.paintAndTime(), REST_MS);
    this.redraw();
  }

  /** Brings the picture up to date at the next frame. */
  redraw(): void {
    this.frameRequest ||= requestAnimationFrame(() => {
      this.frameRequest = 0;
      if (this.pixelRatio !== devicePixelRatio) this.fit();
      if (this.painted === null) this.paintAndTime();
      else if (this.painted !== this.view) this.follow(this.painted);
      drawMarks(this.canvases[2], this.state, this, this.loop);
    });
  }

  /** Brings the picture up to date now. */
  flush(): void {
    this.paint();
    drawMarks(this.canvases[2], this.state, this, this.loop);
  }

  private unzoomed([x, y]: Point): Point {
    return [(x - this.view.x) / this.view.k, (y - this.view.y) / this.view.k];
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.pixelRatio = devicePixelRatio;
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    for (const canvas of this.canvases) Object.assign(canvas, size);
    this.frame = { left: 0, top: 0, right: width, bottom: height };
    // The top margin leaves room for the tools.
    const side = Math.min(48, width / 16);
    this.pixels = fitted(this.state.layout.points, { left: side, top: 66, right: width - side, bottom: height - side });
    this.load();
  }

  /** Hands the points to the painter. Beside a selection, the rest are faded and lie behind. */
  private load(): void {
    const { selection, styles, markers } = this.state;
    const chosen = new Uint8Array(styles.length).fill(selection ? 0 : 1);
    for (const node of selection?.nodes ?? []) chosen[node] = 1;
    const points = new Float32Array(3 * styles.length);
    const next = [0, selection ? 3 * (styles.length - selection.nodes.length) : 0];
    for (const node of this.order) {
      const at = next[chosen[node]];
      next[chosen[node]] += 3;
      points[at] = this.pixels[2 * node];
      points[at + 1] = this.pixels[2 * node + 1];
      points[at + 2] = styles[node] + (chosen[node] ? 0 : markers.length);
    }
    this.painter.load(points);
    this.painted = null;
    this.redraw();
  }

  private follow(painted: View): void {
    if (this.paintMs < SMOOTH_MS) this.paint();
    else {
      const { k, x, y } = this.view;
      const scale = k / painted.k;
      this.slide(`translate(${x - scale * painted.x}px, ${y - scale * painted.y}px) scale(${scale})`);
    }
  }

  private slide(transform: string): void {
    for (const canvas of this.canvases.slice(0, 2)) canvas.style.transform = transform;
  }

  private paint(): void {
    drawEdges(this.canvases[0], this.state, this);
    this.painter.paint(this.view, drawSprites(this.state.markers, this.state.theme, this.radius));
    this.painted = this.view;
    this.slide("");
  }

  private paintAndTime(): void {
    const start = performance.now();
    this.paint();
    this.painter.finish();
    this.paintMs = performance.now() - start;
  }
}

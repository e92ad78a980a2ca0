// What is drawn around the points: edges beneath them; the selection, names and the lasso above.
import { type Box, contains, edgeOpacity, NAME_SIZE, placeNames, READABLE_NAMES } from "../geometry.ts";
import { eachEdge } from "../scene.ts";
import { FONT } from "../svg.ts";
import { traceMarker } from "./sprites.ts";
import type { NodeSelection, State } from "./state.ts";

export type Point = [x: number, y: number];
type Pen = CanvasRenderingContext2D;

/** Where things are on the screen just now, in CSS pixels. */
export interface Screen {
  frame: Box;
  radius: number;
  placeOf(node: number): Point;
}

/** A cleared canvas that is drawn on in CSS pixels. */
function penOf(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d") as Pen;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function strokeLine(pen: Pen, from: Point, to: Point): void {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

export function drawEdges(canvas: HTMLCanvasElement, state: State, { placeOf }: Screen): void {
  const { edges } = state.scene;
  const pen = penOf(canvas);
  canvas.hidden = !state.showEdges;
  if (!edges || !state.showEdges) return;
  const globalAlpha = edgeOpacity(edges.count) * (state.selection ? 0.4 : 1);
  Object.assign(pen, { strokeStyle: state.theme.muted, lineWidth: 0.8, globalAlpha });
  eachEdge(edges, (source, target) => strokeLine(pen, placeOf(source), placeOf(target)));
}

function drawRinged(pen: Pen, state: State, node: number, [x, y]: Point, radius: number, lineWidth: number): void {
  traceMarker(pen, state.markerOf(node), x, y, radius);
  Object.assign(pen, { strokeStyle: state.theme.text, lineWidth: 2 * lineWidth + 2 }).stroke();
  Object.assign(pen, { strokeStyle: state.theme.background, lineWidth: 2 }).stroke();
  pen.fill();
}

function drawSelectedNode(pen: Pen, state: State, selection: NodeSelection, { placeOf, radius }: Screen): void {
  const { node, nearest, outgoing, incoming } = selection;
  const linked = [...outgoing, ...incoming];
  Object.assign(pen, {
    strokeStyle: state.theme.text,
    lineWidth: 1,
    globalAlpha: 1.5 * edgeOpacity(10 * linked.length),
  });
  for (const other of linked) strokeLine(pen, placeOf(node), placeOf(other));
  pen.globalAlpha = 1;
  for (const other of linked) {
    traceMarker(pen, state.markerOf(other), ...placeOf(other), Math.max(radius, 3));
    pen.fill();
  }
  for (const other of nearest) drawRinged(pen, state, other, placeOf(other), Math.max(radius, 3), 1);
  drawRinged(pen, state, node, placeOf(node), Math.max(radius + 1, 6), 2.5);
}

/** The nodes in view that are named: the selected ones, or else all, if they are few. */
function namedNodes({ scene, selection }: State, { frame, placeOf }: Screen): number[] {
  const named: number[] = [];
  for (const node of selection?.nodes ?? scene.ids.keys()) {
    if (!contains(frame, ...placeOf(node))) continue;
    if (named.push(node) > READABLE_NAMES) return selection?.kind === "node" ? named.slice(0, 11) : [];
  }
  return named;
}

function drawNames(pen: Pen, state: State, screen: Screen): void {
  const wanted = namedNodes(state, screen).map((node) => {
    const [x, y] = screen.placeOf(node);
    return { text: state.scene.ids[node], x, y };
  });
  const { text: fillStyle, background: strokeStyle } = state.theme;
  Object.assign(pen, { font: `${NAME_SIZE}px ${FONT}`, fillStyle, strokeStyle, lineWidth: 3, lineJoin: "round" });
  const clearance = state.selection?.kind === "node" ? Math.max(screen.radius, 5) + 2 : screen.radius;
  for (const { text, x, y } of placeNames(wanted, clearance, screen.frame, (name) => pen.measureText(name).width)) {
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}

function drawLasso(pen: Pen, state: State, loop: Point[]): void {
  pen.beginPath();
  for (const point of loop) pen.lineTo(...point);
  pen.closePath();
  pen.setLineDash([5, 4]);
  Object.assign(pen, { strokeStyle: state.theme.text, lineWidth: 1.5 }).stroke();
  Object.assign(pen, { fillStyle: state.theme.text, globalAlpha: 0.07 }).fill("evenodd");
}

export function drawMarks(canvas: HTMLCanvasElement, state: State, screen: Screen, loop: Point[]): void {
  const { selection, hovered } = state;
  const pen = penOf(canvas);
  if (selection?.kind === "node") drawSelectedNode(pen, state, selection, screen);
  drawNames(pen, state, screen);
  if (hovered !== null) drawRinged(pen, state, hovered, screen.placeOf(hovered), Math.max(screen.radius + 1, 5), 1.5);
  drawLasso(pen, state, loop);
}

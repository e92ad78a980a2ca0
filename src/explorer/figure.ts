// A scene as a static SVG figure.
import {
  type Box,
  boundsOf,
  edgeOpacity,
  fitted,
  NAME_SIZE,
  placeNames,
  pointRadius,
  READABLE_NAMES,
  shortened,
} from "./geometry.ts";
import { LIGHT, type Marker } from "./palette.ts";
import {
  type Coloring,
  drawingOrder,
  type Edges,
  eachEdge,
  legendOf,
  markersOf,
  READABLE_EDGES,
  type Scene,
  stylesOf,
} from "./scene.ts";
import { markerTag, rounded, svgFile, tag, textTag, textWidth } from "./svg.ts";

export interface FigureStyle {
  width: number;
  height?: number;
  names?: boolean;
  edges?: boolean;
}

const MARGIN = 24;
const LINE = 20;

function edgeTag(edges: Edges, pixels: Float32Array): string {
  const at = (node: number): string => `${rounded(pixels[2 * node])} ${rounded(pixels[2 * node + 1])}`;
  const lines: string[] = [];
  eachEdge(edges, (source, target) => lines.push(tag("path", { d: `M${at(source)}L${at(target)}` })));
  const stroke = { stroke: LIGHT.muted, "stroke-opacity": edgeOpacity(edges.count), "stroke-width": 0.8 };
  return tag("g", { id: "edges", fill: "none", ...stroke }, lines.join("\n"));
}

function pointTags(coloring: Coloring, markers: Marker[], pixels: Float32Array, radius: number): string {
  const styles = stylesOf(coloring);
  const points = Array.from(drawingOrder(coloring, styles), (node) =>
    markerTag(markers[styles[node]], pixels[2 * node], pixels[2 * node + 1], radius),
  );
  const outline = { stroke: radius > 3 ? LIGHT.background : "none", "stroke-width": 0.8 };
  return tag("g", { id: "nodes", ...outline }, points.join("\n"));
}

function nameTags(ids: readonly string[], pixels: Float32Array, radius: number, frame: Box): string {
  const wanted = ids.map((text, node) => ({ text, x: pixels[2 * node], y: pixels[2 * node + 1] }));
  const names = placeNames(wanted, radius, frame, (text) => textWidth(text, NAME_SIZE));
  return tag(
    "g",
    { id: "names", "font-size": NAME_SIZE },
    names.map(({ text, x, y }) => textTag(text, x, y)).join("\n"),
  );
}

/** The legend, flowing in lines from the baseline `top`, and its last baseline. */
function legendTags(coloring: Coloring, markers: Marker[], top: number, width: number): [markup: string, end: number] {
  const parts = [textTag(coloring.name, MARGIN, top, { fill: LIGHT.muted })];
  const indent = MARGIN + textWidth(coloring.name, 12) + 12;
  let [x, y] = [indent, top];
  for (const entry of legendOf(coloring)) {
    const text = shortened(entry.text);
    const room = 14 + textWidth(text, 12);
    if (x > indent && x + room > width - MARGIN) [x, y] = [indent, y + LINE];
    parts.push(markerTag(markers[entry.style], x + 5, y - 4, 4.5), textTag(text, x + 14, y));
    x += room + 14;
  }
  return [tag("g", { id: "legend" }, parts.join("\n")), y];
}

export function figureOf({ title, ids, layouts, colorings, edges }: Scene, style: FigureStyle): string {
  const [{ name, points }, coloring, { width }] = [layouts[0], colorings[0], style];
  const { left, top, right, bottom } = boundsOf(points);
  const side = width - 2 * MARGIN;
  const plotHeight =
    style.height ?? Math.round(side * Math.min(1, Math.max(0.4, (bottom - top) / (right - left) || 0)));
  const plotTop = title ? 2 * MARGIN + 8 : MARGIN;
  const plotBottom = plotTop + plotHeight;
  const pixels = fitted(points, { left: MARGIN, top: plotTop, right: width - MARGIN, bottom: plotBottom });
  const radius = Math.min(5.5, pointRadius(ids.length, side * plotHeight));
  const markers = markersOf(coloring, LIGHT);
  const [legend, end] = legendTags(coloring, markers, plotBottom + MARGIN + 14, width);
  const frame = { left: 2, top: plotTop - LINE, right: width - 2, bottom: plotBottom + MARGIN };
  const parts = [
    title && textTag(title, MARGIN, MARGIN + 4, { "font-size": 15, "font-weight": 600 }),
    edges && (style.edges ?? edges.count <= READABLE_EDGES) && edgeTag(edges, pixels),
    pointTags(coloring, markers, pixels, radius),
    (style.names ?? ids.length <= READABLE_NAMES) && nameTags(ids, pixels, radius, frame),
    legend,
  ];
  const description = title || `Embedding (${name}), coloured by ${coloring.name}`;
  return svgFile(width, end + LINE, description, parts.filter(Boolean) as string[]);
}

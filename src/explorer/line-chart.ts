// Lines with error bars, in panels side by side that share their axes and legend.
import { LIGHT, MARKER_COUNT, type Marker, seriesMarker } from "./palette.ts";
import { markerTag, rounded, svgFile, tag, textTag, textWidth } from "./svg.ts";

export interface Point {
  mean: number;
  spread: number;
}

export interface LineChart {
  title: string;
  /** The places along the x axis, evenly spaced. */
  steps: string[];
  xLabel: string;
  yLabel: string;
  /** Whether the steps have an order, so that a line may join them. */
  joined: boolean;
  series: string[];
  /** For each series, a point at each step, if it has one. */
  panels: { title: string; lines: (Point | undefined)[][] }[];
}

const FRAME = { left: 64, top: 64, height: 240, bottom: 52, gap: 20, legendRow: 20 };
const CENTRED = { "text-anchor": "middle" };

/** Round values that cover every point and its bar. */
export function ticksFor(points: Point[]): number[] {
  const low = Math.min(...points.map(({ mean, spread }) => mean - spread));
  const high = Math.max(...points.map(({ mean, spread }) => mean + spread));
  const step = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1].find((size) => (high - low) / size <= 6) ?? 0.2;
  const first = Math.ceil(low / step) - 1;
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, i) => (first + i) * step);
}

function markerOf(series: number): Marker {
  return seriesMarker(LIGHT, series % MARKER_COUNT);
}

function drawLine(points: { x: number; y: number; reach: number }[], marker: Marker, joined: boolean): string[] {
  const stroke = { stroke: marker.color, fill: "none" };
  const path = points.map(({ x, y }) => `${rounded(x)},${rounded(y)}`).join(" ");
  return [
    ...(joined ? [tag("polyline", { points: path, "stroke-width": 1.8, ...stroke })] : []),
    ...points.map(({ x, y, reach }) => tag("line", { x1: x, x2: x, y1: y - reach, y2: y + reach, ...stroke })),
    ...points.map(({ x, y }) => markerTag(marker, x, y, 3.5)),
  ];
}

function drawPanel(chart: LineChart, index: number, width: number, ticks: number[]): string[] {
  const { title, lines } = chart.panels[index];
  const left = FRAME.left + index * (width + FRAME.gap);
  const bottom = FRAME.top + FRAME.height;
  const scale = FRAME.height / (ticks[ticks.length - 1] - ticks[0]);
  const yOf = (value: number): number => bottom - (value - ticks[0]) * scale;
  const xOf = (step: number): number => left + ((step + 0.5) * width) / chart.steps.length;
  const digits = ticks[1] - ticks[0] < 0.009 ? 3 : 2;
  const tickText = { "text-anchor": "end", fill: LIGHT.muted };
  // Series stand a little apart, so that their bars do not hide each other.
  const shiftOf = (series: number): number => (series - (lines.length - 1) / 2) * Math.min(3, 18 / lines.length);
  return [
    ...ticks.map((tick) =>
      tag("line", { x1: left, x2: left + width, y1: yOf(tick), y2: yOf(tick), stroke: LIGHT.faint }),
    ),
    ...(index > 0 ? [] : ticks.map((tick) => textTag(tick.toFixed(digits), left - 8, yOf(tick) + 4, tickText))),
    ...chart.steps.map((step, i) => textTag(step, xOf(i), bottom + 18, { ...CENTRED, fill: LIGHT.muted })),
    textTag(title, left + width / 2, FRAME.top - 12, CENTRED),
    textTag(chart.xLabel, left + width / 2, bottom + 38, CENTRED),
    ...lines.flatMap((line, series) => {
      const points = line.flatMap((point, step) =>
        point ? [{ x: xOf(step) + shiftOf(series), y: yOf(point.mean), reach: point.spread * scale }] : [],
      );
      return drawLine(points, markerOf(series), chart.joined);
    }),
  ];
}

export function lineChart(chart: LineChart): string {
  const { title, steps, panels } = chart;
  const series = chart.series.filter(Boolean);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => textWidth(text, 12)));
  const panelWidth = Math.max(panels.length > 1 ? 240 : 420, steps.length * (widest(steps) + 10));
  const legendLeft = FRAME.left + panels.length * (panelWidth + FRAME.gap);
  const ticks = ticksFor(panels.flatMap(({ lines }) => lines.flat().filter((point) => point !== undefined)));
  const middle = FRAME.top + FRAME.height / 2;
  const legend = series.flatMap((name, i) => {
    const y = FRAME.top + 8 + i * FRAME.legendRow;
    return [markerTag(markerOf(i), legendLeft + 5, y - 4, 4.5), textTag(name, legendLeft + 16, y)];
  });
  const width = Math.ceil(Math.max(legendLeft + widest(series) + 28, FRAME.left + textWidth(title, 14)));
  const height = FRAME.top + Math.max(FRAME.height + FRAME.bottom, (series.length + 1) * FRAME.legendRow);
  return svgFile(width, height, title, [
    textTag(title, FRAME.left, 26, { "font-size": 14, "font-weight": 600 }),
    textTag(chart.yLabel, 16, middle, { ...CENTRED, transform: `rotate(-90 16 ${middle})` }),
    ...panels.flatMap((_, index) => drawPanel(chart, index, panelWidth, ticks)),
    ...legend,
  ]);
}

// Scores against time on a logarithmic axis, with a panel for each graph.
import { ticksFor } from "../../src/explorer/line-chart.ts";
import { LIGHT, seriesMarker } from "../../src/explorer/palette.ts";
import { markerTag, svgFile, tag, textTag } from "../../src/explorer/svg.ts";

export interface ChartPoint {
  name: string;
  seconds: number;
  score: number;
  isPeer: boolean;
}

interface Panel {
  title: string;
  measure: string;
  points: ChartPoint[];
}

const FRAME = { left: 60, top: 44, width: 350, height: 230, right: 20, bottom: 76 };
const PANEL_WIDTH = FRAME.left + FRAME.width + FRAME.right;
const CENTRED = { "text-anchor": "middle" };
const LEGEND = ["nodevec, from file to file", "others, their computation alone"];

function drawPanel({ title, measure, points }: Panel, index: number): string[] {
  const [left, bottom] = [index * PANEL_WIDTH + FRAME.left, FRAME.top + FRAME.height];
  const logs = points.map(({ seconds }) => Math.log10(seconds));
  // The margin on the right is for a name.
  const [least, most] = [Math.min(...logs) - 0.25, Math.max(...logs) + 0.5];
  const decades = Array.from({ length: Math.floor(most) - Math.ceil(least) + 1 }, (_, at) => Math.ceil(least) + at);
  const ticks = ticksFor(points.map(({ score }) => ({ mean: score, spread: 0.004 })));
  const xOf = (log: number): number => left + (FRAME.width * (log - least)) / (most - least);
  const yOf = (score: number): number =>
    bottom - (FRAME.height * (score - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);
  const [middle, grid] = [FRAME.top + FRAME.height / 2, { stroke: LIGHT.faint }];
  return [
    textTag(title, left, FRAME.top - 18, { "font-size": 13, "font-weight": 600 }),
    textTag(measure, left - 44, middle, { ...CENTRED, transform: `rotate(-90 ${left - 44} ${middle})` }),
    textTag("seconds on 2 cores", left + FRAME.width / 2, bottom + 36, CENTRED),
    ...ticks.flatMap((tick) => [
      tag("line", { x1: left, x2: left + FRAME.width, y1: yOf(tick), y2: yOf(tick), ...grid }),
      textTag(tick.toFixed(2), left - 8, yOf(tick) + 4, { "text-anchor": "end", fill: LIGHT.muted }),
    ]),
    ...decades.flatMap((decade) => [
      tag("line", { x1: xOf(decade), x2: xOf(decade), y1: FRAME.top, y2: bottom, ...grid }),
      textTag(String(10 ** decade), xOf(decade), bottom + 17, { ...CENTRED, fill: LIGHT.muted }),
    ]),
    ...points.flatMap(({ name, score, isPeer }, at) => [
      markerTag(seriesMarker(LIGHT, Number(isPeer)), xOf(logs[at]), yOf(score), 5),
      textTag(name, xOf(logs[at]) + 9, yOf(score) + 4, { "font-weight": isPeer ? 400 : 600 }),
    ]),
  ];
}

export function accuracyChart(panels: Panel[]): string {
  const height = FRAME.top + FRAME.height + FRAME.bottom;
  const legend = LEGEND.flatMap((words, series) => [
    markerTag(seriesMarker(LIGHT, series), FRAME.left + 5 + 200 * series, height - 18, 5),
    textTag(words, FRAME.left + 16 + 200 * series, height - 14),
  ]);
  return svgFile(panels.length * PANEL_WIDTH, height, "Accuracy against time", [
    ...panels.flatMap(drawPanel),
    ...legend,
  ]);
}

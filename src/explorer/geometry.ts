// Where points and names go in a picture. All lengths are in pixels.

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Name {
  text: string;
  x: number;
  y: number;
}

export const NAME_SIZE = 11;
/** With more nodes in view than this, their names would hide them. */
export const READABLE_NAMES = 120;
const LONGEST_NAME = 32;

export function boundsOf(points: ArrayLike<number>): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (let at = 0; at < points.length; at += 2) {
    box.left = Math.min(box.left, points[at]);
    box.right = Math.max(box.right, points[at]);
    box.top = Math.min(box.top, points[at + 1]);
    box.bottom = Math.max(box.bottom, points[at + 1]);
  }
  return box;
}

export function contains({ left, top, right, bottom }: Box, x: number, y: number): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** `points` centred in `frame` and as large as fits, with y upward and one scale for both axes. */
export function fitted(points: Float32Array, frame: Box): Float32Array {
  const { left, top, right, bottom } = boundsOf(points);
  const shrink =
    Math.max((right - left) / (frame.right - frame.left), (bottom - top) / (frame.bottom - frame.top)) || 1;
  const pixels = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 2) {
    pixels[at] = (frame.left + frame.right) / 2 + (points[at] - (left + right) / 2) / shrink;
    pixels[at + 1] = (frame.top + frame.bottom) / 2 - (points[at + 1] - (top + bottom) / 2) / shrink;
  }
  return pixels;
}

/** The radius at which `count` points spread over `area` are distinct but easy to see. */
export function pointRadius(count: number, area: number): number {
  return Math.min(6.5, Math.max(0.7, 0.46 * (area / count) ** 0.31));
}

/** How strongly to draw each of `count` edges. */
export function edgeOpacity(count: number): number {
  return Math.min(0.35, Math.max(0.06, 7 / Math.sqrt(count)));
}

export function shortened(text: string): string {
  const letters = [...text];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : text;
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Moves each name from its point to the start of a baseline beside it. Earlier ones choose first; some find no room. */
export function placeNames(names: Name[], radius: number, frame: Box, widthOf: (text: string) => number): Name[] {
  const taken = names.map(({ x, y }) => ({ left: x - radius, top: y - radius, right: x + radius, bottom: y + radius }));
  const gap = radius + 3;
  return names.flatMap(({ text: whole, x, y }) => {
    const text = shortened(whole);
    const width = widthOf(text);
    const corners = [
      [x + gap, y - NAME_SIZE / 2],
      [x - gap - width, y - NAME_SIZE / 2],
      [x - width / 2, y - gap - NAME_SIZE],
      [x - width / 2, y + gap],
    ];
    const box = corners
      .map(([left, top]) => ({ left, top, right: left + width, bottom: top + NAME_SIZE }))
      .filter(({ left, top, right, bottom }) => contains(frame, left, top) && contains(frame, right, bottom))
      .find((candidate) => !taken.some((other) => overlap(candidate, other)));
    if (!box) return [];
    taken.push(box);
    return [{ text, x: box.left, y: box.bottom - 0.15 * NAME_SIZE }];
  });
}

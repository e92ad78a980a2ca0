import { type Coloring, coloringOf, markersOf, OTHER, PICKED, stylesOf } from "../coloring.ts";
import { DARK, LIGHT, type Marker, type Theme } from "../palette.ts";
import type { Column, Layout, Scene } from "../scene.ts";
import { type Choices, firstChoices, type Point, type Target, type View } from "./choices.ts";
import { placesOf, type Selection, selectionOf } from "./selection.ts";

/** What passes too quickly, or is too much this machine's own, to belong in a link. */
interface Transient {
  prefersDark: boolean;
  /** Whether a drag draws a lasso. */
  lasso: boolean;
  /** The lasso being drawn, in pixels. */
  loop: Point[];
  hovered: number | null;
}

type Settable = Choices & Transient;
type Key = keyof Settable;

/** What decides the marker of a node. */
export const MARKER_KEYS: Key[] = ["color", "target", "scheme", "prefersDark"];

/** The one state of the page. Controls only set it, and each part watches what it shows. */
export class State implements Settable {
  layout!: Layout;
  color!: Column;
  target!: Target | null;
  view!: View;
  showEdges!: boolean;
  scheme!: Choices["scheme"];
  prefersDark = false;
  lasso = false;
  loop: Point[] = [];
  hovered: number | null = null;

  // These follow from the above.
  places!: Float32Array;
  coloring!: Coloring;
  selection!: Selection | null;
  /** The members of a selected group all have its style. */
  styles!: Uint8Array;
  markers!: Marker[];
  private readonly watchers: [keys: Key[], react: () => void][] = [];

  constructor(readonly scene: Scene) {
    Object.assign(this, firstChoices(scene));
    this.watch(["layout"], () => {
      this.places = placesOf(this.layout);
    });
    this.watch(["color"], () => {
      this.coloring = coloringOf(this.color);
    });
    this.watch(["target"], () => {
      this.selection = this.target && selectionOf(scene, this.target);
    });
    this.watch(MARKER_KEYS, () => {
      const { pickedStyle } = this;
      this.markers = markersOf(this.coloring, this.theme);
      this.styles = stylesOf(this.coloring);
      if (pickedStyle !== null) for (const node of this.selection?.nodes ?? []) this.styles[node] = pickedStyle;
    });
  }

  get theme(): Theme {
    return (this.scheme ? this.scheme === "dark" : this.prefersDark) ? DARK : LIGHT;
  }

  /** The style of the selection, if that is a line of the legend. */
  get pickedStyle(): number | null {
    const { target } = this;
    if (!target || !("column" in target) || target.column !== this.color) return null;
    return target.kind === "rest" ? target.style : target.group < OTHER ? target.group : PICKED;
  }

  markerOf(node: number): Marker {
    return this.markers[this.styles[node]];
  }

  /** Calls `react` now, and whenever one of `keys` changes. */
  watch(keys: Key[], react: () => void): void {
    this.watchers.push([keys, react]);
    react();
  }

  set(changes: Partial<Settable>): void {
    const changed = (Object.keys(changes) as Key[]).filter((key) => changes[key] !== this[key]);
    Object.assign(this, changes);
    for (const [keys, react] of this.watchers) if (keys.some((key) => changed.includes(key))) react();
  }

  /** Selects a group, in the colours of its column. */
  selectGroup(column: Column, group: number): void {
    this.set({ color: column, target: { kind: "group", column, group } });
  }
}

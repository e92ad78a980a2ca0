import { nearestOf } from "../nearest.ts";
import { DARK, LIGHT, type Marker, type Theme } from "../palette.ts";
import { type Coloring, groupsOf, markersOf, OTHER, READABLE_EDGES, type Scene, stylesOf } from "../scene.ts";

export interface NodeSelection {
  kind: "node";
  node: number;
  nearest: number[];
  cosines: number[];
  /** The other ends of its edges; of its arcs, if the graph is directed. */
  outgoing: number[];
  incoming: number[];
  /** All of the above, once each. */
  nodes: number[];
}

export interface SetSelection {
  kind: "set";
  nodes: number[];
  /** The line of the legend that made it. */
  style?: number;
  title?: string;
}

type Choices = Pick<State, "layout" | "coloring" | "dark" | "showEdges" | "lasso" | "selection" | "hovered">;

/** What the user has chosen. Each part of the page watches the choices that it shows. */
export class State {
  layout: Scene["layouts"][number];
  coloring: Coloring;
  dark = matchMedia("(prefers-color-scheme: dark)").matches;
  showEdges: boolean;
  lasso = false;
  selection: NodeSelection | SetSelection | null = null;
  hovered: number | null = null;
  styles!: Uint8Array;
  markers!: Marker[];
  private readonly watchers: [keys: (keyof Choices)[], react: () => void][] = [];

  constructor(readonly scene: Scene) {
    this.layout = scene.layouts[0];
    this.coloring = scene.colorings[0];
    this.showEdges = scene.edges !== null && scene.edges.count <= READABLE_EDGES;
    this.watch(["coloring", "dark"], () => {
      this.styles = stylesOf(this.coloring);
      this.markers = markersOf(this.coloring, this.theme);
    });
  }

  get theme(): Theme {
    return this.dark ? DARK : LIGHT;
  }

  markerOf(node: number): Marker {
    return this.markers[this.styles[node]];
  }

  /** Calls `react` now, and whenever one of `keys` changes. */
  watch(keys: (keyof Choices)[], react: () => void): void {
    this.watchers.push([keys, react]);
    react();
  }

  set(changes: Partial<Choices>): void {
    const changed = (Object.keys(changes) as (keyof Choices)[]).filter((key) => changes[key] !== this[key]);
    Object.assign(this, changes);
    for (const [keys, react] of this.watchers) if (keys.some((key) => changed.includes(key))) react();
  }

  nodesWhere(test: (node: number) => boolean): number[] {
    const nodes: number[] = [];
    for (let node = 0; node < this.scene.ids.length; node++) if (test(node)) nodes.push(node);
    return nodes;
  }

  /** Returns the node's nearest neighbours. */
  selectNode(node: number): number[] {
    const { nearness, edges } = this.scene;
    const targetsOf = (source: number): Uint32Array =>
      edges?.targets.subarray(edges.offsets[source], edges.offsets[source + 1]) ?? new Uint32Array();
    const found = nearness ? nearestOf(nearness, node) : [];
    const nearest = found.map((neighbour) => neighbour.node);
    const cosines = found.map(({ cosine }) => cosine);
    const outgoing = [...targetsOf(node)];
    const incoming = edges?.directed ? this.nodesWhere((source) => targetsOf(source).includes(node)) : [];
    const nodes = [...new Set([node, ...nearest, ...outgoing, ...incoming])];
    this.set({ selection: { kind: "node", node, nearest, cosines, outgoing, incoming, nodes } });
    return nearest;
  }

  selectSet(nodes: number[], about: Pick<SetSelection, "style" | "title"> = {}): void {
    this.set({ selection: nodes.length > 0 ? { kind: "set", nodes, ...about } : null });
  }

  selectGroup(coloring: Coloring, group: number): void {
    const style = coloring === this.coloring && group < OTHER ? group : undefined;
    const nodes = this.nodesWhere((node) => groupsOf(coloring, node).includes(group));
    this.selectSet(nodes, { style, title: `${coloring.name} ${coloring.groups[group]}` });
  }
}

import {
  type Embedding,
  type EmbedOptions,
  embed,
  encodeEmbedding,
  explore,
  type Graph,
  parseGraph,
  project,
  type RunOptions,
} from "nodevec";
import { sampleFile } from "./sample.ts";
import { Scatter } from "./scatter.ts";

function find<Type extends HTMLElement>(selector: string): Type {
  return document.querySelector(selector) as Type;
}

const scatter = new Scatter(find("canvas"));
const picker = find<HTMLInputElement>("#file");
const progress = find<HTMLProgressElement>("progress");
let running = new AbortController();

function say(text: string, failed: boolean = false): void {
  find("#status").textContent = text;
  find("#status").classList.toggle("failed", failed);
}

/** Runs `task` in place of any other, with a progress bar and a button that stops it. */
async function perform(task: (run: RunOptions) => Promise<void>): Promise<void> {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  progress.hidden = find("#stop").hidden = false;
  progress.removeAttribute("value");
  try {
    await task({ signal, onProgress: ({ fraction }) => progress.setAttribute("value", String(fraction)) });
  } catch (error) {
    if (signal === running.signal) say(signal.aborted ? "Stopped." : (error as Error).message, !signal.aborted);
  }
  if (signal === running.signal) progress.hidden = find("#stop").hidden = true;
}

/** Shows snapshots by PCA, skipping those that arrive while one is being projected. */
function previewer(signal: AbortSignal): (snapshot: Embedding) => Promise<void> {
  let busy = false;
  return async (snapshot) => {
    if (busy) return;
    busy = true;
    const plane = await project(snapshot, { layout: "pca", workers: 1, signal }).catch(() => null);
    if (plane && !signal.aborted) scatter.moveTo(plane.vectors);
    busy = false;
  };
}

function download(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function downloadVectors(embedding: Embedding, run: RunOptions): Promise<void> {
  const [{ name, chunks }] = await encodeEmbedding(embedding, "vectors.csv", run);
  const parts: Blob[] = [];
  for (const chunk of chunks) {
    parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    // Lets the page draw between chunks.
    await new Promise((resume) => setTimeout(resume));
  }
  download(name, parts);
}

function offer(embedding: Embedding, graph: Graph, title: string): void {
  find("#vectors").hidden = find("#page").hidden = false;
  find("#vectors").onclick = (): Promise<void> => perform((run) => downloadVectors(embedding, run));
  find("#page").onclick = (): Promise<void> =>
    perform(async (run) => download("explorer.html", [await explore(embedding, { graph, title, ...run })]));
}

async function embedFile(file: File, run: RunOptions): Promise<void> {
  find("#invitation").hidden = find("#vectors").hidden = find("#page").hidden = true;
  scatter.clear();
  say(`Reading ${file.name}…`);
  const graph = await parseGraph(file, { name: file.name, signal: run.signal });
  const size = `${graph.nodeCount.toLocaleString()} nodes and ${graph.edgeCount.toLocaleString()} edges`;
  say(`Embedding ${size}…`);

  const began = performance.now();
  const previews = new AbortController();
  const method = find<HTMLSelectElement>("#method").value as EmbedOptions["method"];
  const options = { method, seed: 1, onSnapshot: previewer(previews.signal), ...run };
  const embedding = await embed(graph, options).finally(() => previews.abort());
  const seconds = ((performance.now() - began) / 1000).toFixed(1);

  say(`Laying out ${size}…`);
  scatter.moveTo((await project(embedding, run)).vectors);
  say(`Embedded ${size} in ${seconds} s.`);
  offer(embedding, graph, file.name);
}

function open(file: File | undefined): void {
  if (file) perform((run) => embedFile(file, run));
}

find("#threads").textContent = crossOriginIsolated
  ? `on up to ${navigator.hardwareConcurrency} threads`
  : "on one thread";
find("#choose").onclick = (): void => picker.click();
find("#sample").onclick = (): void => open(sampleFile());
find("#stop").onclick = (): void => running.abort();
picker.onchange = (): void => {
  open(picker.files?.[0]);
  picker.value = "";
};
for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") open(event.dataTransfer?.files[0]);
  });
}

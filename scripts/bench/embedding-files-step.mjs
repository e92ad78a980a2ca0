// One timed write or read through the built library, for embedding-files.ts. Plain JavaScript, so that no loader runs.
import { Embedding, readEmbedding, writeEmbedding } from "../../dist/node/index.js";

const [action, path, rows, dimensions] = process.argv.slice(2).map((text, index) => (index < 2 ? text : Number(text)));
const idle = process.memoryUsage.rss();

/** Bell-shaped values of the size that training gives. */
function randomEmbedding() {
  const vectors = new Float32Array(rows * dimensions);
  for (let at = 0; at < vectors.length; at++) vectors[at] = (Math.random() - Math.random()) / 2;
  return new Embedding({ ids: Array.from({ length: rows }, (_, row) => String(row)), vectors, dimensions });
}

const embedding = action === "write" ? randomEmbedding() : undefined;
const began = performance.now();
if (embedding) await writeEmbedding(embedding, path);
else if ((await readEmbedding(path)).size !== rows) throw new Error(`${path} does not have ${rows} rows.`);
const seconds = (performance.now() - began) / 1000;
console.log(JSON.stringify({ seconds, bytes: process.resourceUsage().maxRSS * 1024 - idle }));

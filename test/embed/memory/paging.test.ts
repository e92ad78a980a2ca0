import { describe, expect, test } from "vitest";
import { HostMatrix } from "../../../src/compute/linalg/host-matrix.ts";
import { Matrix } from "../../../src/compute/linalg/matrix.ts";
import { compileKernels } from "../../../src/compute/runtime/platform.ts";
import { MEMORY_LIMIT, Runtime } from "../../../src/compute/runtime/runtime.ts";
import { Embedding } from "../../../src/core/embedding.ts";
import { plantedGraph } from "../../../src/core/graph/generators.ts";
import { Graph } from "../../../src/core/graph/graph.ts";
import { Random } from "../../../src/core/random.ts";
import { embed, embedWalks } from "../../../src/embed/embed.ts";
import { estimate } from "../../../src/embed/estimate.ts";
import { fitMethod } from "../../../src/embed/fit.ts";
import { footprintOf } from "../../../src/embed/memory/footprint.ts";
import { memoryRefusal } from "../../../src/embed/memory/limits.ts";
import { workloadOf } from "../../../src/embed/memory/workload.ts";
import { resolveConfig } from "../../../src/embed/methods/config.ts";
import { postProcess } from "../../../src/embed/post-process.ts";
import { Pager } from "../../../src/embed/trainer/pager.ts";
import { similar, similarToEach } from "../../../src/tasks/similar/similar.ts";
import { nodevec, scratch } from "../../support/cli.ts";

const SIZE = 100;
// 60 columns are padded to 64. The model takes 5 MB, and the budget holds about a fifth of it.
const graph = plantedGraph({ communities: 200, size: SIZE, degree: 10, mixing: 0.1, seed: 1 });
const options = { method: "efge-pois", dimensions: 60, numWalks: 6, seed: 1 };
const kernelMemory = 5;
const bytesOf = ({ vectors }) => Buffer.from(vectors.buffer, vectors.byteOffset, vectors.byteLength);

async function withRuntime(threads, limit, body) {
  const runtime = await Runtime.start(await compileKernels(), threads, limit);
  return Promise.resolve(body(runtime)).finally(() => runtime.stop());
}

/** The share of nearest neighbours that lie in the node's own community. */
async function purity(embedding) {
  const found = [
    ...(await similarToEach(
      embedding,
      embedding.ids.filter((id) => id % 97 === 0),
      { top: 5 },
    )),
  ];
  const same = found.flatMap(({ id, neighbours }) =>
    neighbours.map((other) => Math.floor(other.id / SIZE) === Math.floor(id / SIZE)),
  );
  return same.filter(Boolean).length / same.length;
}

describe("paging", () => {
  test("learns as well as a model held whole, and gives the same bytes on any thread count", async () => {
    const notes = [];
    const paged = await embed(graph, { ...options, kernelMemory, onNote: (text) => notes.push(text) });
    const whole = await embed(graph, options);
    expect(notes.join()).toMatch(/paged/);
    expect(await purity(whole)).toBeGreaterThan(0.5);
    expect(await purity(paged)).toBeGreaterThan((await purity(whole)) - 0.05);
    expect(paged.model.details.loss / whole.model.details.loss).toBeCloseTo(1, 1);
    const kept = await embed(graph, { ...options, kernelMemory, workers: 1, keepModel: true });
    expect(bytesOf(kept).equals(bytesOf(paged))).toBe(true);
    const { center, context } = kept.model.tensors;
    expect(bytesOf({ vectors: center.data }).equals(bytesOf(paged))).toBe(true);
    expect(context.data.length).toBe(paged.vectors.length);
    expect(context.data.slice(0, 60)).not.toEqual(center.data.slice(0, 60));
  });

  test("serves auto, with its start and its degree column, and given walks", async () => {
    const finished = await embed(graph, { dimensions: 40, kernelMemory });
    const whole = await embed(graph, { dimensions: 40 });
    expect(finished.model.details).toMatchObject({ paged: true, ran: whole.model.details.ran });
    const sparse = plantedGraph({ communities: 20, size: 1000, degree: 3, mixing: 0.05, seed: 1 });
    const lossWith = async (more) => (await embed(sparse, { dimensions: 40, ...more })).model.details.loss;
    expect((await lossWith({ kernelMemory })) / (await lossWith({}))).toBeCloseTo(1, 1);
    for (const id of ["7", "19999"]) expect(finished.get(id)[39]).toBe(whole.get(id)[39]);
    expect(await purity(finished)).toBeGreaterThan(0.9);
    const notes = [];
    const walks = graph.ids.map((id) => [id, ...graph.neighbours(id).slice(0, id % 7)]);
    const given = await embedWalks(walks, { dimensions: 60, kernelMemory, onNote: (text) => notes.push(text) });
    expect(notes.join()).toMatch(/paged/);
    expect(given.size).toBe(graph.nodeCount);
  });

  test("a block sees its own nodes' rows, changes reach the model, and negatives follow visits^power", () =>
    withRuntime(2, 4e6, (runtime) => {
      const [rows, random] = [50_000, new Random(1)];
      const model = new HostMatrix(runtime, rows, 32);
      for (let node = 0; node < rows; node++) model.data[32 * node] = node;
      const visits = new Float32Array(rows).map((_, node) => (node % 2 ? 16 : 1));
      const pager = new Pager(model, 10, visits, { negativePower: 0.75, windowSize: 10 });
      const { data } = pager.parameters.matrix;
      expect(pager.parameters.matrix.rows).toBeLessThan(rows / 2);
      const expected = new Float32Array(rows);
      for (let round = 0; round < 3; round++) {
        const walk = new Uint32Array(4000).map(() => random.below(rows));
        pager.block.count = 0;
        pager.block.push(walk);
        for (const node of walk) expected[node]++;
        pager.use(({ nodes, aliases }) => {
          expect(Uint32Array.from(walk, (_, place) => data[32 * nodes[place]])).toEqual(walk);
          const keeps = new Float32Array(aliases.buffer, aliases.byteOffset, aliases.length);
          let odd = 0;
          for (let place = 0; place < walk.length; place++) {
            data[32 * nodes[place] + 1]++;
            const keep = Math.min(1, keeps[2 * place]);
            odd += keep * (walk[place] % 2) + (1 - keep) * (walk[aliases[2 * place + 1]] % 2);
          }
          // Odd and even nodes are equally common in this block, and 16^(0.75 − 1) is a half.
          expect(Math.abs(odd / walk.length - 1 / 3)).toBeLessThan(0.03);
        });
      }
      const settled = pager.flush();
      expect(expected.every((count, node) => settled[32 * node + 1] === count)).toBe(true);
    }));

  test("post-processing in strips gives the same bytes as on the whole matrix", async () => {
    const { nodeCount } = graph.csr;
    const [start, mean, wanted] = await withRuntime(1, MEMORY_LIMIT, (runtime) => {
      const matrix = new Matrix(runtime, nodeCount, 44).randomise(1, 3);
      return [matrix.data.slice(), postProcess(matrix, graph.csr, 2), matrix.toArray()];
    });
    await withRuntime(2, 5e6, (runtime) => {
      const [outside, strips] = [new HostMatrix(runtime, nodeCount, 44, start), []];
      expect(postProcess(outside, graph.csr, 2, (done) => strips.push(done))).toEqual(mean);
      expect(strips.length).toBeGreaterThan(3);
      expect(Buffer.from(outside.intoBuffer(), 0, wanted.byteLength).equals(Buffer.from(wanted.buffer))).toBe(true);
    });
  });

  test("similar streams an embedding that is larger than kernel memory", async () => {
    const random = new Random(2);
    const vectors = new Float32Array(graph.nodeCount * 60).map(() => random.uniform() - 0.5);
    const embedding = new Embedding({ ids: graph.idTable, vectors, dimensions: 60 });
    const nodes = graph.ids.filter((id) => id % 20 === 0);
    const found = [...(await similarToEach(embedding, nodes, { top: 3, kernelMemory }))];
    for (const { id, neighbours } of [found[0], found[500], found.at(-1)]) {
      expect(neighbours.map((one) => one.id)).toEqual((await similar(embedding, id, { top: 3 })).map((one) => one.id));
    }
  });
});

describe("estimates", () => {
  const huge = { nodes: 1e7, arcs: 1e8, weighted: false, directed: false };
  const roomy = { kernel: MEMORY_LIMIT, total: 64e9 };

  test("a method that cannot page is refused at once, and what is offered runs", async () => {
    const progress = [];
    const line = { method: "line", samples: 1, kernelMemory: 8 };
    const error = await embed(graph, { ...line, onProgress: (step) => progress.push(step) }).catch((thrown) => thrown);
    expect(error.message).toMatch(/^line on 20,000 nodes .* needs \d+ MB of WebAssembly memory, which ends at 8 MB/);
    expect(progress).toEqual([]);
    const dimensions = error.cures[0].options.dimensions;
    expect((await embed(graph, { ...line, dimensions })).dimensions).toBe(dimensions);
  });

  test("names the machine's memory, the array limit, and the options that would fit", () => {
    const config = resolveConfig({ method: "deepwalk" });
    expect(memoryRefusal(huge, config, roomy)).toBeUndefined();
    expect(memoryRefusal(huge, config, { ...roomy, total: 8e9 }).message).toMatch(
      /allows 8.0 GB.*dimensions: \d+.*kernelMemory/,
    );
    expect(memoryRefusal({ ...huge, keepModel: true }, config, { ...roomy, total: 12e9 }).message).toMatch(
      /other than .safetensors/,
    );
    expect(memoryRefusal({ ...huge, nodes: 4e7 }, config, roomy).message).toMatch(/in one array.*dimensions: 104/);
    expect(memoryRefusal(huge, resolveConfig({ method: "netmf" }), roomy).message).toMatch(
      /WebAssembly.*method: "efge-pois/,
    );
  });

  test.each([
    ["efge-pois", { numWalks: 1, smooth: 1 }],
    ["line", { samples: 1 }],
    ["hope", {}],
    ["netmf", { landmarks: 128, windowSize: 2 }],
    ["watch-your-step", { epochs: 1 }],
    ["bigclam", {}],
    ["struc2vec", { numWalks: 1, walkLength: 4, layers: 2 }],
  ])("the kernel memory of %s is estimated within a factor of two", async (method, own) => {
    const { csr } = plantedGraph({ communities: 50, size: SIZE, degree: 8, mixing: 0.1, seed: 1 });
    const config = resolveConfig({ method, dimensions: 64, ...own });
    const peak = await withRuntime(1, 2e7, async (runtime) => {
      await fitMethod({ runtime, progress() {}, note() {} }, csr, config);
      return runtime.touched;
    });
    expect(Math.abs(Math.log2(footprintOf(workloadOf(csr), config, 2e7).kernel / peak))).toBeLessThan(1);
  });

  test("info gives the estimate of the options that it is passed", async () => {
    const folder = scratch({ "edges.txt": "a b\nb c\n" });
    const flags = ["info", "edges.txt", "--method", "deepwalk", "--num-walks", "100000", "--workers", "1"];
    const wanted = await estimate(
      Graph.fromEdges([
        ["a", "b"],
        ["b", "c"],
      ]),
      { method: "deepwalk", numWalks: 1e5, workers: 1 },
    );
    expect(JSON.parse(nodevec(folder, [...flags, "--json"]).stdout).estimate).toEqual(wanted);
    expect(wanted.seconds).toBeGreaterThan(1);
    expect(nodevec(folder, flags).stdout).toMatch(/memory +about \d+ MB\ntime +about [\d.]+ s on 1 thread/);
  });
});

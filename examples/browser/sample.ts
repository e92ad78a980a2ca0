const NODES = 6000;
const EDGES_PER_NODE = 4;

/** A network on a ring, where most edges are short and a few go anywhere. Its embedding should find the ring. */
export function sampleFile(): File {
  const lines = Array.from({ length: NODES * EDGES_PER_NODE }, (_, edge) => {
    const node = edge % NODES;
    const reach = Math.random() < 0.02 ? NODES - 1 : 300;
    return `${node} ${(node + 1 + Math.floor(Math.random() * reach)) % NODES}\n`;
  });
  return new File(lines, "ring.txt");
}

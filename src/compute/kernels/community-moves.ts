// The two passes over all members' edges that embed/communities/mergers.ts needs. Communities come as sparse rows:
// `starts` gives where each begins in `members`, and a third array has a value for each member.
import { f32At, f64At, setF32, setF64, setU32, u32At } from "./lib/memory";

/** Adds to a community's entry in `sums`. If that was zero it joins `met`, whose new length is returned. */
function accumulate(community: u32, value: f32, sums: usize, met: usize, count: u32): u32 {
  if (value <= 0) return count;
  const before = f32At(sums, community);
  setF32(sums, community, before + value);
  if (before > 0) return count;
  setU32(met, count, community);
  return count + 1;
}

/**
 * For each community, the other with which it has most edges in common for their `volumes`, or -1. That counts edges to
 * the other's `main` members, and also shared members, since a duplicate may be nobody's main community.
 * `explained` has each member's edges, and the `shared` arrays are the same by node. `common` is scratch with a zero for
 * each community, and `met` has a word for each.
 */
export function closestCommunities(
  start: u32,
  end: u32,
  _thread: u32,
  offsets: usize,
  targets: usize,
  starts: usize,
  members: usize,
  explained: usize,
  sharedStarts: usize,
  sharedCommunities: usize,
  sharedEdges: usize,
  main: usize,
  volumes: usize,
  common: usize,
  met: usize,
  partners: usize,
  closeness: usize,
): void {
  for (let community = start; community < end; community++) {
    let count: u32 = 0;
    for (let member = u32At(starts, community); member < u32At(starts, community + 1); member++) {
      const node = u32At(members, member);
      const edges = f32At(explained, member);
      const share = edges / <f32>(u32At(offsets, node + 1) - u32At(offsets, node));
      for (let arc = u32At(offsets, node); arc < u32At(offsets, node + 1); arc++) {
        const other = <i32>u32At(main, u32At(targets, arc));
        if (other >= 0) count = accumulate(other, share, common, met, count);
      }
      for (let at = u32At(sharedStarts, node); at < u32At(sharedStarts, node + 1); at++) {
        count = accumulate(u32At(sharedCommunities, at), min(edges, f32At(sharedEdges, at)), common, met, count);
      }
    }
    let partner: i32 = -1;
    let best: f64 = 0;
    for (let i: u32 = 0; i < count; i++) {
      const other = u32At(met, i);
      const score = <f64>f32At(common, other) / Math.sqrt(f64At(volumes, other) * f64At(volumes, community));
      setF32(common, other, 0);
      if (other === community || score <= best) continue;
      partner = other;
      best = score;
    }
    setU32(partners, community, partner);
    setF64(closeness, community, best);
  }
}

/** Writes a community's strengths, times `factor`, into one of the three columns of `dense`. */
function scatter(
  community: u32,
  starts: usize,
  members: usize,
  strengths: usize,
  dense: usize,
  column: u32,
  factor: f32,
): void {
  for (let member = u32At(starts, community); member < u32At(starts, community + 1); member++) {
    setF32(dense, 3 * u32At(members, member) + column, factor * f32At(strengths, member));
  }
}

/** How much Σ log(exp(rate) − 1) falls over the edges from `node` to lower nodes, when column 2 replaces 0 and 1. */
function nodeLoss(node: u32, offsets: usize, targets: usize, rates: usize, background: f64, dense: usize): f64 {
  const first = <f64>f32At(dense, 3 * node);
  const second = <f64>f32At(dense, 3 * node + 1);
  const merged = <f64>f32At(dense, 3 * node + 2);
  let loss: f64 = 0;
  for (let arc = u32At(offsets, node); arc < u32At(offsets, node + 1) && u32At(targets, arc) < node; arc++) {
    const at = 3 * u32At(targets, arc);
    const change = merged * f32At(dense, at + 2) - first * f32At(dense, at) - second * f32At(dense, at + 1);
    if (change === 0) continue;
    const before = <f64>f32At(rates, arc);
    const after = max(background, before + change);
    loss += before - after + Math.log(Math.expm1(-before) / Math.expm1(-after));
  }
  return loss;
}

/**
 * How much Σ log(exp(rate) − 1) over the edges falls with each of `moves`. A move is three communities: two that go, and
 * the one that replaces them. In a removal the last two are empty. `dense` is scratch with three zeros for each node.
 */
export function moveLosses(
  start: u32,
  end: u32,
  _thread: u32,
  offsets: usize,
  targets: usize,
  rates: usize,
  background: f64,
  starts: usize,
  members: usize,
  strengths: usize,
  moves: usize,
  dense: usize,
  losses: usize,
): void {
  for (let move = start; move < end; move++) {
    for (let column: u32 = 0; column < 3; column++)
      scatter(u32At(moves, 3 * move + column), starts, members, strengths, dense, column, 1);
    const merged = u32At(moves, 3 * move + 2);
    const touched = u32At(starts, merged + 1) > u32At(starts, merged) ? merged : u32At(moves, 3 * move);
    let loss: f64 = 0;
    for (let member = u32At(starts, touched); member < u32At(starts, touched + 1); member++) {
      loss += nodeLoss(u32At(members, member), offsets, targets, rates, background, dense);
    }
    setF64(losses, move, loss);
    for (let column: u32 = 0; column < 3; column++)
      scatter(u32At(moves, 3 * move + column), starts, members, strengths, dense, column, 0);
  }
}

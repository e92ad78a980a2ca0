// Operations on float32 rows. A row is padded with zeros to `stride`, a multiple of 8 floats.

/** sum + a × b. Never fused, so that every processor and engine gives the same bytes. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function sumLanes(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function dot(a: usize, b: usize, stride: u32): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < (<usize>stride) << 2; at += 32) {
    low = addProduct(low, v128.load(a + at), v128.load(b + at));
    high = addProduct(high, v128.load(a + at, 16), v128.load(b + at, 16));
  }
  return sumLanes(f32x4.add(low, high));
}

/** out = keep × out + factor × row. */
export function blend(out: usize, keep: f32, row: usize, factor: f32, stride: u32): void {
  const keeps = f32x4.splat(keep);
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < (<usize>stride) << 2; at += 16) {
    v128.store(out + at, addProduct(f32x4.mul(keeps, v128.load(out + at)), factors, v128.load(row + at)));
  }
}

/** A loop, because memory.copy on shared memory leaves WebAssembly and goes byte by byte. */
export function copyRow(out: usize, row: usize, stride: u32): void {
  for (let at: usize = 0; at < (<usize>stride) << 2; at += 16) v128.store(out + at, v128.load(row + at));
}

/** The nearest int32 to each small float. Adding 1.5 × 2^23 leaves it in the low bits, in fewer instructions than a conversion. */
export function rounded(values: v128): v128 {
  const shift = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(values, shift), shift);
}

// The concepts. They are numbered from the top down, and derived only when asked for.

async function unpack(text, Kind) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Kind(await new Response(stream).arrayBuffer());
}

async function unpackIntegers(text) {
  const values = await unpack(text, Int32Array);
  for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
  return values;
}

class Lists {
  constructor(starts, items) {
    Object.assign(this, { starts, items });
  }

  static async unpack(texts) {
    return new Lists(...(await Promise.all(texts.map(unpackIntegers))));
  }

  of(row) {
    return this.items.subarray(this.starts[row], this.starts[row + 1]);
  }

  transposed(width) {
    const starts = new Int32Array(width + 1), items = new Int32Array(this.items.length);
    for (const item of this.items) starts[item + 1]++;
    for (let i = 0; i < width; i++) starts[i + 1] += starts[i];
    const next = starts.slice();
    for (let row = 0; row + 1 < this.starts.length; row++) {
      for (const item of this.of(row)) items[next[item]++] = row;
    }
    return new Lists(starts, items);
  }

  reachable(origin) {
    const found = new Set([origin]);
    for (const row of found) for (const item of this.of(row)) found.add(item);
    return found;
  }
}

class Lattice {
  least = 0; // concepts with fewer objects are pruned

  static async unpack(data) {
    const lattice = Object.assign(new Lattice(), data);
    lattice.names = { object: data.objects, attribute: data.attributes };
    for (const name of ["columns", "own", "lower"]) lattice[name] = await Lists.unpack(data[name]);
    lattice.supports = await unpackIntegers(data.supports);
    for (const [name, text] of Object.entries(data.measures)) {
      lattice.measures[name] = await unpack(text, Float64Array);
    }
    lattice.size = lattice.supports.length;
    lattice.upper = lattice.lower.transposed(lattice.size);
    return lattice;
  }

  shows(node) {
    return this.supports[node] >= this.least;
  }

  // The covers that are not pruned, the largest first. `side` is "upper" or "lower".
  covers(node, side) {
    const covers = [...this[side].of(node)].filter((cover) => this.shows(cover));
    return covers.sort((a, b) => this.supports[b] - this.supports[a]);
  }

  intent(node) {
    const attributes = [...this.upper.reachable(node)].flatMap((each) => [...this.own.of(each)]);
    return [...new Set(attributes)].sort((a, b) => a - b);
  }

  // The attributes that one of two comparable concepts has and the other lacks.
  difference(one, other) {
    const broader = new Set(this.intent(Math.min(one, other)));
    return this.intent(Math.max(one, other)).filter((each) => !broader.has(each));
  }

  extent(node) {
    const intent = this.intent(node), counts = new Int32Array(this.objects.length), extent = [];
    for (const attribute of intent) for (const object of this.columns.of(attribute)) counts[object]++;
    counts.forEach((count, object) => count === intent.length && extent.push(object));
    return extent;
  }

  // The broadest concept with an attribute, or the narrowest with an object; -1 if there is none.
  conceptOf(kind, item) {
    if (kind === "attribute") return this.supports.findIndex((_, node) => this.own.of(node).includes(item));
    const has = this.attributes.map((_, attribute) => this.columns.of(attribute).includes(item));
    const holds = new Uint8Array(this.size);
    let narrowest = -1;
    for (let node = 0; node < this.size; node++) {
      holds[node] = this.upper.of(node).every((upper) => holds[upper]) && this.own.of(node).every((each) => has[each]);
      if (holds[node] && (narrowest < 0 || this.supports[node] < this.supports[narrowest])) narrowest = node;
    }
    return narrowest;
  }
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// The whole diagram, as it was exported, with the current concept's filter and ideal lit.

class WholeView {
  start = null;

  constructor(lattice, canvas) {
    Object.assign(this, { lattice, canvas });
    this.nodes = [...canvas.svg.querySelectorAll(".node")].map((element) => {
      const { e: x, f: y } = element.transform.baseVal[0].matrix;
      const radius = element.querySelector("circle").r.baseVal.value;
      element.append(shape("circle", { class: "target", r: radius + 7, fill: "transparent" }));
      return { element, x, y, radius };
    });
    const uppers = this.nodes.flatMap((_, node) => Array.from(lattice.lower.of(node), () => node));
    this.edges = [...canvas.svg.querySelectorAll("[data-edge]")].map((element) => ({
      element,
      upper: uppers[element.dataset.edge],
      lower: lattice.lower.items[element.dataset.edge],
      plain: { stroke: element.getAttribute("stroke"), "stroke-width": element.getAttribute("stroke-width") },
    }));
    this.ring = shape("circle", { fill: "none", stroke: COLOURS.accent, "stroke-width": 2.5 });
    if (lattice.movable) canvas.onDrag = (node, dx, dy) => this.move(node, dx, dy);
  }

  show(current) {
    const { lattice } = this, chosen = current !== null;
    const filter = chosen ? lattice.upper.reachable(current) : new Set();
    const ideal = chosen ? lattice.lower.reachable(current) : new Set();
    const state = (lowest, lit) => ({
      display: lattice.shows(lowest) ? null : "none",
      opacity: chosen && !lit ? 0.25 : null,
    });
    this.nodes.forEach(({ element }, node) => setAttributes(element, state(node, filter.has(node) || ideal.has(node))));
    for (const { element, upper, lower, plain } of this.edges) {
      const stroke = filter.has(lower) ? COLOURS.blue : ideal.has(upper) ? COLOURS.green : null;
      setAttributes(element, { ...state(lower, stroke), ...(stroke ? { stroke, "stroke-width": 2 } : plain) });
    }
    if (!chosen) return this.ring.remove();
    this.nodes[current].element.append(setAttributes(this.ring, { r: this.nodes[current].radius + 4 }));
  }

  reveal(node, leastScale) {
    this.canvas.reveal(this.nodes[node], leastScale);
  }

  inOrder(nodes) {
    return nodes.sort((a, b) => this.nodes[a].x - this.nodes[b].x);
  }

  firstChoice(choices, from) {
    const distance = (node) => Math.abs(this.nodes[node].x - this.nodes[from].x);
    return choices.reduce((best, node) => (distance(node) < distance(best) ? node : best));
  }

  // A node stays below its upper covers and above its lower ones.
  move(node, dx, dy) {
    const place = this.nodes[node];
    const heights = (side) => Array.from(this.lattice[side].of(node), (cover) => this.nodes[cover].y);
    const highest = Math.min(Math.max(...heights("upper")) + 16, place.y);
    const lowest = Math.max(Math.min(...heights("lower")) - 16, place.y);
    place.x += dx;
    place.y = Math.min(Math.max(place.y + dy, highest), lowest);
    place.element.setAttribute("transform", `translate(${place.x} ${place.y})`);
    for (const { element, upper, lower } of this.edges) {
      if (upper === node) setAttributes(element, { x1: place.x, y1: place.y });
      if (lower === node) setAttributes(element, { x2: place.x, y2: place.y });
    }
  }

  layout() {
    const nodes = this.nodes.map(({ x, y }, node) => ({
      intent: this.lattice.intent(node).map((each) => this.lattice.attributes[each]),
      x: +x.toFixed(2),
      y: +y.toFixed(2),
    }));
    return JSON.stringify({ version: 1, nodes }, null, 1);
  }
}

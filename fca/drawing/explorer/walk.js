// For a lattice too large to show whole: the current concept between its covers.

const CARD = { width: 132, pitch: 142, line: 15, picture: 38, drop: 120 };

class WalkView {
  constructor(lattice, canvas) {
    Object.assign(this, { lattice, canvas });
    this.start = lattice.highlighted[0] ?? 0;
  }

  show(current) {
    if (current !== this.current) this.pages = { upper: 0, lower: 0 };
    this.current = current;
    const centre = this.card(current, this.lattice.intent(current), "", 10, 2 * CARD.width);
    setAttributes(centre.element, { transform: `translate(0 ${-centre.height / 2})` });
    setAttributes(centre.element.firstChild, { stroke: COLOURS.accent, "stroke-width": 2.5 });
    this.canvas.svg.replaceChildren(...this.row("upper", centre), ...this.row("lower", centre), centre.element);
    this.canvas.fit();
  }

  row(side, centre) {
    const covers = this.lattice.covers(this.current, side), sign = side === "upper" ? -1 : 1;
    const room = Math.max(3, Math.floor(this.canvas.frame.clientWidth / (0.75 * CARD.pitch)));
    const first = (this.pages[side] % Math.ceil(covers.length / room)) * room;
    const shown = covers.slice(first, first + room), near = sign * (centre.height / 2 + CARD.drop);
    const stroke = sign < 0 ? COLOURS.blue : COLOURS.green;
    let far = 0;
    const parts = shown.flatMap((cover, place) => {
      const x = (place - (shown.length - 1) / 2) * CARD.pitch;
      const changed = this.lattice.difference(this.current, cover);
      const { element, height } = this.card(cover, changed, sign < 0 ? "− " : "+ ", 4, CARD.width);
      far = Math.max(far, height);
      setAttributes(element, { transform: `translate(${x} ${sign < 0 ? near - height : near})` });
      return [shape("line", { x1: 0, y1: (sign * centre.height) / 2, x2: x, y2: near, stroke, "stroke-width": 1.5 }), element];
    });
    if (covers.length <= room) return parts;
    const words = `${first + 1}–${first + shown.length} of ${covers.length} ${sign < 0 ? "broader" : "narrower"} · show the next`;
    const look = { y: near + sign * (far + 22) + 4, fill: COLOURS.muted, "font-size": 13, "text-decoration": "underline" };
    return [...parts, shape("text", { class: "turn", "data-side": side, ...look }, words)];
  }

  turn(side) {
    this.pages[side]++;
    this.show(this.current);
  }

  card(node, attributes, prefix, most, width) {
    const { lattice } = this, letters = Math.floor(width / 7), parts = [];
    const names = attributes.map((each) => prefix + lattice.attributes[each]);
    const lines = names.length > most ? [...names.slice(0, most - 1), `and ${names.length - most + 1} more`] : names;
    let y = 6;
    const write = (line, look) => {
      const signs = [...line], fitting = signs.length > letters ? signs.slice(0, letters - 1).join("") + "…" : line;
      y += CARD.line;
      parts.push(shape("text", { y: y - 3, "font-size": 12, ...look }, fitting));
    };
    const picture = (kind, items) => {
      const found = items.map((each) => lattice.pictures[kind][each]).filter(Boolean);
      found.slice(0, Math.floor((width - 8) / CARD.picture)).forEach((href, place, row) => {
        const x = (place - row.length / 2) * CARD.picture + 1;
        parts.push(shape("image", { href, x, y: y + 1, width: CARD.picture - 2, height: CARD.picture - 2 }));
      });
      if (found.length) y += CARD.picture;
    };
    picture("attribute", attributes);
    for (const line of lines) write(line, { fill: COLOURS.blue });
    if (lattice.pictures.object[0]) picture("object", lattice.extent(node));
    write(counted(lattice.supports[node], "object"), { fill: COLOURS.ink, "font-style": "italic" });
    const height = y + 6, fill = lattice.highlighted.includes(node) ? COLOURS.glow : COLOURS.frame;
    const frame = shape("rect", { x: -width / 2, width, height, rx: 7, fill, stroke: COLOURS.faint });
    const element = shape("g", { class: "node", "data-node": node }, frame, ...parts, shape("title", {}, names.join("\n")));
    return { element, height };
  }

  reveal() {}

  inOrder(nodes) {
    return nodes;
  }

  firstChoice(choices) {
    return choices[0];
  }
}

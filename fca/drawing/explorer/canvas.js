// An SVG that pans and zooms, and that reports clicks and drags on its nodes.

const COLOURS = {
  paper: "#ffffff", ink: "#22272e", edge: "#7d8590", faint: "#c9ced6", blue: "#1a56a8",
  green: "#18794e", accent: "#d9480f", glow: "#ffe0c7", muted: "#59616b", frame: "#f5f7fa",
};

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  return element;
}

// Children that are strings become text, never markup.
function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return setAttributes(element, attributes);
}

class Canvas {
  onClick = () => {};
  onDrag = null;

  constructor(frame) {
    this.frame = frame;
    this.svg = frame.querySelector("svg") ?? frame.appendChild(
      shape("svg", { "font-family": "Helvetica, Arial, sans-serif", "text-anchor": "middle" }));
    this.svg.querySelector(".paper")?.remove();
    this.fit();
    new ResizeObserver(() => (this.fitted ? this.fit() : this.show())).observe(frame);
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.follow(event));
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels / (event.ctrlKey ? 120 : 500)), this.pointOf(event));
    }, { passive: false });
  }

  bounds() {
    const { x, y, width, height } = this.svg.getBBox();
    return { x: x - 16, y: y - 16, width: width + 32, height: height + 32 };
  }

  fit() {
    const { x, y, width, height } = this.bounds();
    this.centre = { x: x + width / 2, y: y + height / 2 };
    this.scale = Math.min(this.frame.clientWidth / width, this.frame.clientHeight / height, 1.6) || 1;
    this.show(true);
  }

  show(fitted = false) {
    this.fitted = fitted;
    const width = this.frame.clientWidth / this.scale, height = this.frame.clientHeight / this.scale;
    this.svg.setAttribute("viewBox", [this.centre.x - width / 2, this.centre.y - height / 2, width, height].join(" "));
  }

  zoom(factor, fixed = this.centre) {
    const scale = Math.min(Math.max(this.scale * factor, 0.01), 12), kept = this.scale / scale;
    this.centre = { x: fixed.x + (this.centre.x - fixed.x) * kept, y: fixed.y + (this.centre.y - fixed.y) * kept };
    this.scale = scale;
    this.show();
  }

  pan(dx, dy) {
    this.centre = { x: this.centre.x + dx / this.scale, y: this.centre.y + dy / this.scale };
    this.show();
  }

  // Bring a point into view, at a scale of at least `least`.
  reveal({ x, y }, least = 0) {
    const view = this.svg.viewBox.baseVal;
    if (this.scale >= least && x > view.x && x < view.x + view.width && y > view.y && y < view.y + view.height) return;
    this.centre = { x, y };
    this.scale = Math.max(this.scale, least);
    this.show();
  }

  pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  follow(down) {
    const stop = new AbortController(), node = down.target.closest(".node")?.dataset.node;
    const listen = (type, listener) =>
      addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), { signal: stop.signal });
    let last = down;
    listen("pointermove", (event) => {
      const dx = event.clientX - last.clientX, dy = event.clientY - last.clientY;
      if (last === down && Math.hypot(dx, dy) < 4) return;
      last = event;
      if (node && this.onDrag) this.onDrag(+node, dx / this.scale, dy / this.scale);
      else this.pan(-dx, -dy);
    });
    listen("pointercancel", () => stop.abort());
    listen("pointerup", () => {
      stop.abort();
      if (last === down) this.onClick(node ? +node : null, down.target);
    });
  }

  // The diagram as it now is, cropped, on white paper.
  markup() {
    const copy = this.svg.cloneNode(true), box = this.bounds();
    for (const unseen of copy.querySelectorAll('[display="none"], .target')) unseen.remove();
    copy.prepend(shape("rect", { ...box, fill: COLOURS.paper }));
    setAttributes(copy, { viewBox: Object.values(box).join(" "), width: box.width, height: box.height });
    return new XMLSerializer().serializeToString(copy);
  }
}

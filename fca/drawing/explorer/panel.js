// The current concept in words: its measures, intent, extent and covers.

function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A heading and a list that grows on request.
function section(title, items, render, first) {
  const list = html("ul", { id: title.toLowerCase() });
  const extend = (from, to) => {
    list.append(...items.slice(from, to).map(render));
    if (to >= items.length) return;
    const more = html("li", {}, html("button", {}, `${(items.length - to).toLocaleString("en")} more`));
    more.onclick = () => {
      more.remove();
      extend(to, to + 1000);
      // The keyboard goes on from here, and not from the start of the page.
      Object.assign(list.children[to], { tabIndex: -1 }).focus();
    };
    list.append(more);
  };
  extend(0, first);
  return [html("h2", {}, title, html("span", { className: "count" }, items.length.toLocaleString("en"))), list];
}

function describe(lattice, node, go) {
  const support = lattice.supports[node], share = (100 * support) / (lattice.objects.length || 1);
  const facts = [["support", `${counted(support, "object")}, ${+share.toPrecision(3)}%`]];
  for (const [name, values] of Object.entries(lattice.measures)) {
    const notation = Math.abs(values[node]) >= 1e9 ? "scientific" : "standard";
    facts.push([name, values[node].toLocaleString("en", { maximumSignificantDigits: 3, notation })]);
  }
  if (node in lattice.notes) facts.push(["note", lattice.notes[node]]);
  const named = (kind) => (item) => {
    const src = lattice.pictures[kind][item], picture = src ? [html("img", { src, alt: "" })] : [];
    return html("li", { className: kind }, ...picture, lattice.names[kind][item]);
  };
  const step = (sign) => (cover) => {
    const names = lattice.difference(node, cover).map((each) => lattice.attributes[each]);
    const words = `${sign} ${names.slice(0, 3).join(", ")}${names.length > 3 ? ", …" : ""}`;
    const count = html("span", { className: "count" }, lattice.supports[cover].toLocaleString("en"));
    return html("li", {}, html("button", { onclick: () => go(cover) }, words, count));
  };
  return [
    html("h2", {}, `Concept ${node}`),
    html("dl", {}, ...facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])),
    ...section("Intent", lattice.intent(node), named("attribute"), 40),
    ...section("Extent", lattice.extent(node), named("object"), 40),
    ...section("Broader", lattice.covers(node, "upper"), step("−"), 30),
    ...section("Narrower", lattice.covers(node, "lower"), step("+"), 30),
  ];
}

// Finding an object or an attribute by a part of its name.

function connectSearch(lattice, input, list, go) {
  const folded = (name) => name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  let names, matches = [], active = 0;

  function find(query) {
    names ??= ["attribute", "object"].flatMap((kind) =>
      lattice.names[kind].map((name, item) => ({ kind, item, name, key: folded(name) })));
    const found = names.filter(({ key }) => key.includes(query));
    const rank = ({ key }) => (key === query ? 0 : key.startsWith(query) ? 1 : 2);
    return found.sort((a, b) => rank(a) - rank(b)).slice(0, 12);
  }

  function show(message = "") {
    const rows = matches.map((match, place) => {
      const row = html("li", { id: `match-${place}`, role: "option", ariaSelected: place === active },
        html("span", { className: match.kind }, match.name), html("small", {}, match.kind));
      row.onmousedown = (event) => {
        event.preventDefault();
        choose(match);
      };
      return row;
    });
    list.replaceChildren(...(message ? [html("li", {}, message)] : rows));
    list.hidden = !list.children.length;
    setAttributes(input, { "aria-expanded": !list.hidden, "aria-activedescendant": rows[active]?.id ?? null });
  }

  function choose({ kind, item }) {
    const node = lattice.conceptOf(kind, item);
    if (node < 0) show("No concept that is drawn has it.");
    else go(node);
  }

  input.oninput = input.onfocus = () => {
    const query = folded(input.value.trim());
    [matches, active] = [query ? find(query) : [], 0];
    show(query && !matches.length ? "Nothing that is drawn has that name." : "");
  };
  input.onblur = () => {
    matches = [];
    show();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (!matches.length) return;
    if (event.key === "Enter") choose(matches[active]);
    if (step === undefined) return;
    event.preventDefault();
    active = (active + step) % matches.length;
    show();
  };
}

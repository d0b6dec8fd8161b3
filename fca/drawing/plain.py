"""A layered diagram with reduced labels, as SVG and DOT."""

from html import escape

from fca.lattice import Lattice


def _labels(lattice: Lattice) -> list[tuple[str, str]]:
    labels = []
    for concept in lattice:
        attributes, objects = concept.intent_bits, concept.extent_bits
        for upper in lattice.upper_covers(concept):
            attributes = attributes & ~upper.intent_bits
        for lower in lattice.lower_covers(concept):
            objects = objects & ~lower.extent_bits
        context = lattice.context
        sides = context.attribute_names.of(attributes), context.object_names.of(objects)
        above, below = (", ".join(names[:2]) + ", …" * (len(names) > 2) for names in sides)
        labels.append((above, below))
    return labels


def dot(lattice: Lattice) -> str:
    import graphviz

    graph = graphviz.Digraph(edge_attr={"dir": "none"})
    for number, sides in enumerate(_labels(lattice)):
        graph.node(str(number), graphviz.nohtml("\\n".join(map(graphviz.escape, sides))))
    graph.edges((str(upper), str(lower)) for upper, lower in lattice.edges.tolist())
    return graph.source


def svg(lattice: Lattice) -> str:
    labels, edges = _labels(lattice), lattice.edges.tolist()
    depth, x = [0] * len(lattice), [0.0] * len(lattice)
    for upper, lower in edges:
        depth[lower] = max(depth[lower], depth[upper] + 1)
    for level in range(max(depth, default=0) + 1):
        layer = [node for node in range(len(lattice)) if depth[node] == level]
        layer.sort(
            key=lambda n: sum(x[u] for u in lattice.upper[n]) / max(len(lattice.upper[n]), 1)
        )
        widths = [30 + 7 * max(map(len, labels[node])) for node in layer]
        left = -sum(widths) / 2
        for node, width in zip(layer, widths, strict=True):
            x[node], left = left + width / 2, left + width
    half = max(map(abs, x), default=0) + 150
    y = [40 + 90 * level for level in depth]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-half} 0 {2 * half} '
        f'{max(y, default=0) + 40}" font-family="sans-serif" font-size="12" text-anchor="middle">'
    ]
    parts += [f'<path d="M{x[a]} {y[a]}L{x[b]} {y[b]}" stroke="#999"/>' for a, b in edges]
    for node, (above, below) in enumerate(labels):
        parts.append(f'<circle cx="{x[node]}" cy="{y[node]}" r="5" fill="#fff" stroke="#222"/>')
        for text, shift in (above, -10), (below, 19):
            if text:
                parts.append(f'<text x="{x[node]}" y="{y[node] + shift}">{escape(text)}</text>')
    return "\n".join([*parts, "</svg>\n"])

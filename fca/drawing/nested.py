"""Nested line diagrams: a copy of one attribute group's lattice in each node of the other's.

Each concept lies at the pair of its projections; the other pairs are drawn faintly.
(Ganter and Wille, Formal Concept Analysis)
"""

from collections.abc import Callable, Sequence

import numpy as np

from fca.context import Context
from fca.drawing.diagram import Diagram
from fca.drawing.labels import Label
from fca.drawing.layouts import arrange
from fca.drawing.layouts.figure import Boxes
from fca.drawing.marks import Mark, Offset, boxes_of
from fca.drawing.placing import place_labels
from fca.drawing.plan import Plan, edge_lines
from fca.drawing.shapes import EDGE, FAINT, FRAME, Disc, Shape, moved
from fca.errors import InputError, LimitError
from fca.incidence import Indices, indices_from_bits
from fca.names import Selection

MAX_PART, MAX_PAIRS = 200, 5000


class _Part:
    """The lattice of some attributes, and the node in it of each concept of the diagram."""

    def __init__(self, whole: Diagram, attributes: Indices) -> None:
        context = Context(whole.context.columns.take(attributes).transposed)
        try:
            lattice = context.lattice(int(whole.supports.min()), max_concepts=MAX_PART)
        except LimitError:
            raise _too_large() from None
        self.diagram = Diagram(lattice)
        self.own_attributes = [attributes[own] for own in self.diagram.own_attributes]
        self.nodes = [
            lattice.index(context.concept_of_attributes(each.intent_bits[attributes.tolist()]))
            for each in whole.concepts
        ]


def nested_plan(
    diagram: Diagram,
    marks: Sequence[Mark],
    outer_names: Selection,
    layout: str,
    label_of: Callable[[Indices], Label],
) -> Plan:
    """Place `marks`, which have no attribute labels: `label_of` makes those for the two parts."""
    chosen = diagram.context.attribute_names.bits(outer_names)
    if chosen.all() or not chosen.any():
        raise InputError("A nested diagram needs some attributes outside and some inside.")
    outer, inner = (_Part(diagram, indices_from_bits(bits)) for bits in (chosen, ~chosen))
    if len(outer.diagram) * len(inner.diagram) > MAX_PAIRS:
        raise _too_large()

    # Copies differ in their labels, and share a layout that has room for all.
    copies = [[Mark(2.5, [])] * len(inner.diagram) for _ in range(len(outer.diagram))]
    for mark, copy, place in zip(marks, outer.nodes, inner.nodes, strict=True):
        copies[copy][place] = mark
    for place, mark in enumerate(copies[0]):
        if label := label_of(inner.own_attributes[place]):
            copies[0][place] = mark._replace(labels=[*mark.labels, label])
    room = Boxes(*np.max([boxes_of(copy) for copy in copies], axis=0))
    within = arrange(layout, room, inner.diagram.edges, 32)
    corners = np.vstack(
        [
            within + np.column_stack([side * room.half_width, height])
            for side in (-1, 1)
            for height in (-room.above, room.below)
        ]
    )
    middle = np.rint((corners.min(axis=0) + corners.max(axis=0)) / 2)
    within, radius = within - middle, float(np.hypot(*(corners - middle).T).max() + 4)

    frames = [Mark(radius, [*filter(None, [label_of(own)])]) for own in outer.own_attributes]
    centres = arrange(layout, boxes_of(frames), outer.diagram.edges, 2 * radius + 16)
    backdrop: list[Shape] = [*edge_lines(centres, outer.diagram.edges, EDGE, 2)]
    offsets: dict[tuple[int, int], list[Offset]] = {}
    realised = set(zip(outer.nodes, inner.nodes, strict=True))
    frame_offsets = place_labels(frames, centres, outer.diagram.edges)
    for copy, (frame, centre) in enumerate(zip(frames, centres, strict=True)):
        shapes: list[Shape] = [Disc(0, 0, radius, FRAME, EDGE)]
        for label, offset in zip(frame.labels, frame_offsets[copy], strict=True):
            shapes += moved(label.shapes(), *offset)
        shapes += edge_lines(within, inner.diagram.edges, EDGE, 0.8)
        for place, found in enumerate(place_labels(copies[copy], within, inner.diagram.edges)):
            offsets[copy, place] = found
            labels = copies[copy][place].labels
            if copy == 0 and labels and labels[-1].kind == "attribute":
                shapes += moved(labels[-1].shapes(), *(within[place] + found.pop()))
            if (copy, place) not in realised:
                shapes.append(Disc(within[place, 0], within[place, 1], 2.5, FAINT))
        backdrop += moved(shapes, *centre)
    pairs = zip(outer.nodes, inner.nodes, strict=True)
    points = centres[outer.nodes] + within[inner.nodes]
    return Plan(points, marks, [offsets[pair] for pair in pairs], backdrop)


def _too_large() -> LimitError:
    return LimitError(
        f"A nested diagram takes {MAX_PART} concepts in each part and {MAX_PAIRS:,} pairs of them; "
        "split the attributes more evenly, or use --min-support."
    )

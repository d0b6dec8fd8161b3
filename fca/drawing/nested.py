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
from fca.drawing.marks import Mark, boxes_of
from fca.drawing.placing import place_labels
from fca.drawing.plan import Plan, corners, edge_lines
from fca.drawing.shapes import EDGE, FAINT, Disc, Shape, moved
from fca.errors import InputError, LimitError
from fca.incidence import Indices, indices_from_bits
from fca.names import Selection

MAX_PART, MAX_PAIRS = 200, 5000
_UNREALISED = 3  # the radius of a pair that is no concept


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
    copies = [[Mark(_UNREALISED, [])] * len(inner.diagram) for _ in range(len(outer.diagram))]
    for mark, copy, place in zip(marks, outer.nodes, inner.nodes, strict=True):
        copies[copy][place] = mark
    for place, mark in enumerate(copies[0]):
        if label := label_of(inner.own_attributes[place]):
            copies[0][place] = mark._replace(labels=[*mark.labels, label])
    room = Boxes(*np.max([boxes_of(copy) for copy in copies], axis=0))
    within = arrange(layout, room, inner.diagram.edges, 36)
    offsets = [place_labels(copy, within, inner.diagram.edges) for copy in copies]
    drawn = [
        shape
        for copy, found in zip(copies, offsets, strict=True)
        for mark, point, labels_at in zip(copy, within, found, strict=True)
        for shape in moved(mark.shapes(labels_at), *point)
    ]
    outline = corners(drawn)
    middle = np.rint((outline.min(axis=0) + outline.max(axis=0)) / 2)
    within, radius = within - middle, float(np.ceil(np.hypot(*(outline - middle).T).max() + 4))

    frames = [Mark(radius, [*filter(None, [label_of(own)])]) for own in outer.own_attributes]
    centres = arrange(layout, boxes_of(frames), outer.diagram.edges, 2 * radius + 24)
    backdrop: list[Shape] = [*edge_lines(centres, outer.diagram.edges, EDGE, 2)]
    lattice: list[Shape] = [*edge_lines(within, inner.diagram.edges, EDGE, 0.8)]
    lattice += [Disc(x, y, _UNREALISED, FAINT) for x, y in within.tolist()]
    frame_offsets = place_labels(frames, centres, outer.diagram.edges)
    for frame, centre, labels_at in zip(frames, centres, frame_offsets, strict=True):
        backdrop += moved(frame.shapes(labels_at) + lattice, *centre)
    # The inner attributes belong to the top copy, whether or not a concept lies there.
    for mark, point, labels_at in zip(copies[0], centres[0] + within, offsets[0], strict=True):
        if mark.labels and mark.labels[-1].kind == "attribute":
            backdrop += moved(mark.labels[-1].shapes(*labels_at.pop()), *point)
    placed = [offsets[copy][place] for copy, place in zip(outer.nodes, inner.nodes, strict=True)]
    return Plan(centres[outer.nodes] + within[inner.nodes], marks, placed, backdrop)


def _too_large() -> LimitError:
    return LimitError(
        f"A nested diagram takes {MAX_PART} concepts in each part and {MAX_PAIRS:,} pairs of them; "
        "split the attributes more evenly, or use --min-support."
    )

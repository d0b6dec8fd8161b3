"""A diagram with its options applied. Each part is worked out when a format first needs it."""

from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from fca.concept import Concept
from fca.drawing import text
from fca.drawing.diagram import Diagram, Source, neighbourhood
from fca.drawing.formats import MAX_LAID_OUT, check_size, format_of, too_large
from fca.drawing.labels import Label, label
from fca.drawing.layouts import arrange
from fca.drawing.marks import Mark, boxes_of
from fca.drawing.options import LAYOUTS, Options
from fca.drawing.pictures import Thumbnails
from fca.drawing.placing import place_labels
from fca.drawing.plan import Plan, compose
from fca.drawing.scales import Scale, legend
from fca.drawing.shapes import MUTED, Scene, Text
from fca.errors import InputError
from fca.files import StrPath, replacing
from fca.incidence import Indices, indices_from_bits
from fca.lattice import Lattice

_MANY_OBJECTS, _MANY_REPEATS = 30, 3


def draw(source: Source, **options: Any) -> "Drawing":
    """Draw a lattice, an AOC-poset, or any concepts of one context. See `Options`.

    A list of concepts is drawn with the order among them, and no lattice is built. Its reduced
    labels are relative: a node shows the attributes that it adds to the nodes drawn above it, and
    the objects that none drawn below it keeps.
    """
    chosen = Options(**options)
    if chosen.around is not None:
        if not isinstance(source, Lattice):
            raise InputError("`around` needs a lattice; on a context, draw its `neighbourhood`.")
        centre, *marked = (
            each if isinstance(each, Concept) else source[each]
            for each in (chosen.around, *chosen.highlight)
        )
        lattice, source = source, neighbourhood(source, centre, chosen.steps)
        measured: dict[str, Any] = {
            name: [values[lattice.index(each)] for each in source]
            for name, values in (("size_by", chosen.size_by), ("colour_by", chosen.colour_by))
            if values is not None and not isinstance(values, str)
        }
        chosen = replace(chosen, around=None, highlight=[centre, *marked], **measured)
    return Drawing(Diagram(source), chosen)


def export(source: Source, path: StrPath, **options: Any) -> None:
    """`draw`, and write the format that the file's suffix names."""
    format_of(path)
    draw(source, **options).export(path)


class Drawing:
    """Made by `draw`. It shows itself in Jupyter, and lays itself out once for all exports."""

    def __init__(self, diagram: Diagram, options: Options) -> None:
        self.diagram, self.options = diagram, options
        self.highlighted = {diagram.node_of(each) for each in options.highlight}
        self.notes = {diagram.node_of(each): note for each, note in options.notes.items()}
        context = diagram.context
        self.thumbnails = {
            "object": Thumbnails(options.object_pictures, context.object_names),
            "attribute": Thumbnails(options.attribute_pictures, context.attribute_names),
        }

    def export(self, path: StrPath) -> None:
        """Write the format that the file's suffix names, whole or not at all."""
        check_size(path, len(self.diagram))
        writer = import_module(f"fca.drawing.writers.{format_of(path).writer}")
        with replacing(path) as stream:
            writer.write(self, stream)

    def to_svg(self) -> str:
        """The diagram as SVG markup."""
        from fca.drawing.writers.svg import markup

        return markup(self.scene)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<Drawing of {len(self.diagram):,} concepts>"

    @property
    def has_layout(self) -> bool:
        return len(self.diagram) <= MAX_LAID_OUT

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """The measures behind "size" and "colour", where they were asked for."""
        scales, diagram = {}, self.diagram
        for role, choice in ("size", self.options.size_by), ("colour", self.options.colour_by):
            if isinstance(choice, str):
                scales[role] = Scale(choice, diagram.measure(choice))
            elif choice is not None:
                if len(choice) != len(diagram.given):
                    raise InputError(
                        f"Give {role}_by one number per concept: "
                        f"{len(diagram.given)}, not {len(choice)}."
                    )
                values = np.empty(len(diagram))
                values[[diagram.node_of(each) for each in range(len(choice))]] = choice
                scales[role] = Scale(f"{role} value", values)
        return scales

    @cached_property
    def marks(self) -> list[Mark]:
        if not self.has_layout:
            raise too_large("A picture", MAX_LAID_OUT)
        return [self._mark(node) for node in range(len(self.diagram))]

    @cached_property
    def plan(self) -> Plan:
        marks, edges, layout = self.marks, self.diagram.edges, self.options.layout
        if self.options.nested is not None and marks:
            from fca.drawing.nested import nested_plan

            bare = [
                mark._replace(labels=[each for each in mark.labels if each.kind != "attribute"])
                for mark in marks
            ]
            return nested_plan(
                self.diagram, bare, self.options.nested, str(layout), self._attributes
            )
        if layout in LAYOUTS:
            spacing = 50 if len(marks) <= 40 else 40 if len(marks) <= 150 else 32
            points = arrange(str(layout), boxes_of(marks), edges, spacing)
            points -= points.min(axis=0, initial=np.inf)
        else:
            from fca.drawing.layouts.saved import saved

            points = saved(layout, self.diagram)
        return Plan(points, marks, place_labels(marks, points, edges))

    @cached_property
    def scene(self) -> Scene:
        plan = self.plan
        if not plan.marks:
            plan = plan._replace(backdrop=[Text(0, 0, "No concept has this support.", MUTED, 12)])
        names = {role: scale.name for role, scale in self.scales.items()}
        legends = [
            legend(scale, sizes=names.get("size") == name, colours=names.get("colour") == name)
            for name, scale in {scale.name: scale for scale in self.scales.values()}.items()
        ]
        tooltips = [self._tooltip(node) for node in range(len(self.diagram))]
        return compose(plan, self.diagram.edges, tooltips, self.options.title, legends)

    def without_pictures(self) -> "Drawing":
        """The same drawing with names, for the formats that hold no images."""
        if self.options.object_pictures is None and self.options.attribute_pictures is None:
            return self
        options = replace(
            self.options,
            object_pictures=None,
            attribute_pictures=None,
            highlight=[self.diagram.concepts[node] for node in self.highlighted],
        )
        return Drawing(self.diagram, options)

    def _mark(self, node: int) -> Mark:
        diagram, options = self.diagram, self.options
        attributes, objects = diagram.own_attributes[node], diagram.own_objects[node]
        if self._supports_replace_objects:
            objects = objects[:0]
        halves = len(attributes) > 0, len(objects) > 0
        counted = diagram.is_iceberg if options.supports is None else options.supports
        if options.labels == "full":
            concept = diagram.concepts[node]
            attributes, objects = map(indices_from_bits, (concept.intent_bits, concept.extent_bits))
        notes = [f"{diagram.supports[node]:,}"] if counted else []
        if node in self.notes:
            notes += map(text.one_line, str(self.notes[node]).splitlines())
        labels = [
            self._attributes(attributes),
            self._label("object", objects),
            Label("note", notes),
        ]
        size, colour = self.scales.get("size"), self.scales.get("colour")
        return Mark(
            size.radius(size.values[node]) if size else 6 if len(diagram) <= 150 else 5,
            [each for each in labels if each],
            colour.colour(colour.values[node]) if colour else None,
            halves,
            node in self.highlighted,
        )

    @cached_property
    def _supports_replace_objects(self) -> bool:
        """In an iceberg of many objects, a support says more than a few of their names."""
        options = self.options
        if (
            not self.diagram.is_iceberg
            or options.supports is False
            or options.object_pictures is not None
        ):
            return False
        sizes = [len(own) for own in self.diagram.own_objects]
        repetitive = sum(sizes) > _MANY_REPEATS * self.diagram.context.shape[0]
        return max(sizes) > self._most and (repetitive or max(sizes) > _MANY_OBJECTS)

    @property
    def _most(self) -> int:
        return self.options.max_names or (12 if self.options.labels == "full" else 6)

    def _attributes(self, members: Indices) -> Label:
        return self._label("attribute", members)

    def _label(self, kind: str, members: Indices) -> Label:
        if self.options.labels == "none":
            return Label(kind)
        context, full = self.diagram.context, self.options.labels == "full"
        names = context.object_names if kind == "object" else context.attribute_names
        return label(names, members, self.thumbnails[kind], self._most, full)

    def _tooltip(self, node: int) -> str:
        values = {scale.name: scale.values[node] for scale in self.scales.values()}
        values = {"support": self.diagram.supports[node]} | values
        return "\n".join(f"{name} {text.number(value)}" for name, value in values.items())

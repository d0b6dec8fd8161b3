"""The options of a drawing, which are the same for every format."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fca.errors import InputError
from fca.files import StrPath

if TYPE_CHECKING:
    from fca.concept import Concept
    from fca.concepts import ConceptLike

LAYOUTS = ("layered", "additive", "dot")
LABELS = ("reduced", "full", "none")

Pictures = Mapping[str, Any] | Sequence[Any]
"""Images by name, or one for each object or attribute in the context's order.

An image is a file's path, a Pillow image, or a grey, RGB or RGBA array of bytes or of numbers
from 0 to 1. A name that is missing, or `None`, shows as text. A picture is looked up only when it
is shown (the explorer shows up to 3,000 of each kind), so a mapping may make them on demand.
"""


@dataclass(frozen=True, kw_only=True)
class Options:
    layout: StrPath = "layered"
    """One of `LAYOUTS`, or a .json file with a saved one."""
    labels: str = "reduced"
    """Write each name once, at every concept that has it ("full"), or nowhere ("none")."""
    max_names: int | None = None
    """The most names in a label: 6 when reduced and 12 when full, unless given."""
    supports: bool | None = None
    """Write the number of objects beside each node. Icebergs do, unless this is false."""
    size_by: str | Sequence[float] | None = None
    """A name from `fca.measures.MEASURES`, or one number for each of the given concepts."""
    colour_by: str | Sequence[float] | None = None
    """Like `size_by`."""
    highlight: Iterable[ConceptLike] = ()
    """Concepts to mark, with the edges between them: a path, a filter, an ideal."""
    notes: Mapping[Concept, str] = field(default_factory=dict)
    """A short text to write beside some concepts."""
    nested: str | Iterable[str] | None = None
    """The attributes of a nested diagram's outer part. All others form the inner part."""
    around: ConceptLike | None = None
    """Draw only the neighbourhood of this concept of a lattice."""
    steps: int = 1
    """How many edges up and down the neighbourhood reaches."""
    object_pictures: Pictures | None = None
    attribute_pictures: Pictures | None = None
    title: str = ""

    def __post_init__(self) -> None:
        if self.labels not in LABELS:
            raise InputError(f"labels must be one of {', '.join(LABELS)}, not {self.labels!r}.")
        if self.max_names is not None and self.max_names < 1:
            raise InputError(f"max_names must be 1 or more, not {self.max_names}.")
        if self.layout in LAYOUTS:
            return
        if not str(self.layout).lower().endswith(".json"):
            raise InputError(
                f"There is no layout {str(self.layout)!r}; "
                f"use {', '.join(LAYOUTS)} or a saved .json file."
            )
        if self.nested is not None:
            raise InputError("A nested diagram cannot use a saved layout; leave one of them out.")

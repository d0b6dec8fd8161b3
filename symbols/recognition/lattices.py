"""A model's lattice with pictures: thumbnails for the symbols and patches for the words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from fca.context import Context
from fca.errors import InputError
from fca.incidence import Incidence
from fca.names import Names
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.filtering import tabulate
from symbols.recognition.judge import row_names
from symbols.recognition.pictures import Gallery, OnDemand
from symbols.recognition.selection import USUAL_THETA


class PicturedContext(NamedTuple):
    context: Context
    pictures: dict[str, Any]
    """Options for `Lattice.export` and `fca.drawing.draw`."""


def pictured_context(
    classifier: GaloisLatticeClassifier,
    classes: Iterable[Any] | None = None,
    *,
    by_class: bool = False,
) -> PicturedContext:
    """The model's context, or the rows of some `classes`, without the words that no row has.

    `by_class` gives a summary in place of the model's own rows: one row per class, with the
    words that a quarter of its drawings contain.
    """
    model = classifier.model_
    table = tabulate(model.bags, "class", "dgl", USUAL_THETA) if by_class else model.judge.table
    rows = np.arange(len(table.classes))
    if classes is not None:
        known = Names("class", model.labels, len(model.labels))
        rows = rows[np.isin(table.classes, [known.position(label) for label in classes])]
        if not len(rows):
            raise InputError("Name one class or more.")
    crosses = table.crosses.take(rows)
    words, columns = np.unique(crosses.items, return_inverse=True)
    context = Context(
        Incidence(crosses.starts, columns, len(words)),
        row_names([str(model.labels[number]) for number in table.classes[rows]]),
        np.take(model.vocabulary.names, words),
    )
    gallery, drawings = Gallery(model), table.drawings[rows].tolist()
    shown = np.unique(table.classes[rows])
    pictures = {
        "object_pictures": OnDemand(context.objects, lambda row: gallery.symbol(*drawings[row])),
        "attribute_pictures": OnDemand(
            context.attributes, lambda at: gallery.word(words[at], shown)
        ),
    }
    return PicturedContext(context, pictures)

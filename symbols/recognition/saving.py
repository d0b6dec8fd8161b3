"""The stored form of a model."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca import storage
from fca.files import StrPath
from fca.incidence import Incidence, offsets
from symbols.codebook import Codebook
from symbols.recognition.calibration import Calibration
from symbols.recognition.examples import Examples
from symbols.recognition.filtering import Table
from symbols.recognition.model import Model
from symbols.recognition.selection import Choice
from symbols.recognition.settings import Settings
from symbols.recognition.training import Bags
from symbols.recognition.vocabulary import Channel, Vocabulary

_KIND = "symbol model"
_VERSION = 1


def save(path: StrPath, model: Model) -> None:
    examples, table, bags = model.examples, model.judge.table, model.bags
    fields = {
        "asked": _plain(model.asked),
        "chosen": _plain(model.settings),
        "calibration": model.calibration._asdict(),
        "labels": examples.labels.tolist(),
        "channels": len(model.vocabulary.channels),
    }
    arrays: dict[str, NDArray[Any]] = {
        "glyphs": np.frombuffer(b"".join(examples.glyphs), np.uint8),
        "glyph_starts": offsets(np.array([len(glyph) for glyph in examples.glyphs])),
        "drawings": bags.drawings,
        "drawing_starts": bags.words.starts,
        "drawing_words": bags.words.items.astype(np.uint16),
        "row_drawings": table.drawings,
        "row_starts": table.crosses.starts,
        "row_words": table.crosses.items.astype(np.uint16),
    }
    if model.settings.rule == "vote":
        arrays["votes"] = model.judge.votes
    for number, (axes, codebook) in enumerate(model.vocabulary.channels):
        arrays |= {f"axes_{number}": axes, f"centres_{number}": codebook.centres}
    storage.save(path, _KIND, _VERSION, fields, arrays)


def load(path: StrPath) -> Model:
    with storage.opened(path, _KIND, _VERSION) as (_, fields, mapped):
        # Copied, so that the file may be replaced while the model is in use.
        arrays = {name: np.array(array) for name, array in mapped.items()}
        asked, chosen = Settings(**fields["asked"]), Settings(**fields["chosen"])
        channels = [
            Channel(arrays[f"axes_{number}"], Codebook(arrays[f"centres_{number}"]))
            for number in range(fields["channels"])
        ]
        vocabulary = Vocabulary(channels, asked)
        ends = pairwise(arrays["glyph_starts"])
        glyphs = [arrays["glyphs"][start:end].tobytes() for start, end in ends]
        examples = Examples(glyphs, np.array(fields["labels"]))
        drawings, rows, classes = arrays["drawings"], arrays["row_drawings"], examples.class_numbers
        bags = Bags(_words(arrays, "drawing", len(vocabulary)), drawings, classes[drawings[:, 0]])
        table = Table(_words(arrays, "row", len(vocabulary)), classes[rows[:, 0]], rows)
        shape = len(rows), len(examples.classes)
        votes = arrays["votes"].reshape(shape) if chosen.rule == "vote" else None
        if len(table.crosses) != len(rows) or (np.diff(table.classes) < 0).any():
            raise ValueError("the rows and their classes do not agree")
        choice = Choice(chosen, Calibration(**fields["calibration"]))
        return Model(examples, vocabulary, asked, choice, table, bags, votes)


def _plain(settings: Settings) -> dict[str, Any]:
    """A parameter grid may have given numpy's numbers, which JSON does not take."""
    return {name: np.asarray(value).item() for name, value in asdict(settings).items()}


def _words(arrays: dict[str, NDArray[Any]], owner: str, width: int) -> Incidence:
    """Checked, because the kernels trust their indices."""
    words = Incidence(arrays[f"{owner}_starts"], arrays[f"{owner}_words"], width)
    is_ordered = words.starts[0] == 0 and words.sizes.min() >= 0
    is_known = words.items.min() >= 0 and words.items.max() < width
    if not (is_ordered and is_known and words.starts[-1] == len(words.items)):
        raise ValueError("the lists of words are out of bounds")
    return words

"""The stored form of a model: its settings and labels, codebooks and word frequencies."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca import storage
from fca.files import StrPath
from symbols.codebook import Codebook
from symbols.descriptors.grid import CHANNELS
from symbols.recognition.training import Frequencies
from symbols.recognition.vocabulary import Vocabulary

_KIND = "symbol model"
_VERSION = 1


def save(
    path: StrPath, settings: dict[str, Any], labels: NDArray[Any], frequencies: Frequencies
) -> None:
    vocabulary, shares, row_classes = frequencies
    fields = {
        "settings": {name: np.asarray(value).item() for name, value in settings.items()},
        "labels": labels.tolist(),
        "upright": vocabulary.upright,
        "neighbours": vocabulary.neighbours,
    }
    seen = np.flatnonzero(shares)
    arrays: dict[str, NDArray[Any]] = {
        "row_classes": row_classes,
        "seen": seen,
        "shares": shares.ravel()[seen],
    }
    for channel, codebook in zip(CHANNELS, vocabulary.codebooks, strict=True):
        arrays[channel] = codebook.centres
    storage.save(path, _KIND, _VERSION, fields, arrays)


@contextmanager
def opened(path: StrPath) -> Iterator[tuple[dict[str, Any], NDArray[Any], Frequencies]]:
    """What `save` was given. An error inside the block is reported as damage to the file."""
    with storage.opened(path, _KIND, _VERSION) as (_, fields, arrays):
        codebooks = [Codebook(arrays[channel]) for channel in CHANNELS]
        vocabulary = Vocabulary(codebooks, fields["upright"], fields["neighbours"])
        row_classes = np.array(arrays["row_classes"])
        shares = np.zeros((len(row_classes), len(vocabulary)))
        shares.put(arrays["seen"], arrays["shares"])
        labels = np.array(fields["labels"])
        yield fields["settings"], labels, Frequencies(vocabulary, shares, row_classes)

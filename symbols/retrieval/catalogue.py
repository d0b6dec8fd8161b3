"""The catalogue of an index: the one file that says which pages are in which shards."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from fca import storage
from fca.errors import InputError
from symbols.retrieval.features import Vocabulary
from symbols.retrieval.kernels.cells import PATCH
from symbols.retrieval.kernels.lanes import DIMENSIONS
from symbols.retrieval.kernels.records import WORDS
from symbols.retrieval.shards import Shard

FILE_NAME = "catalogue"
_KIND, _VERSION = "page index", 1


class Page(NamedTuple):
    """A page of an index."""

    file: str
    """The path within the collection's folder, with forward slashes."""
    number: int
    """From 1, within the file."""
    height: int
    width: int
    working_height: int
    working_width: int
    stamp: str
    """Changes when the file does."""


@dataclass
class Catalogue:
    folder: Path
    source: Path
    """The folder that the pages' names start from."""
    max_side: int
    vocabulary: Vocabulary
    shards: dict[str, list[Page]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / FILE_NAME).is_file():
            raise InputError(f"{folder} is not a page index; make one with fca spot index.")
        with storage.opened(folder / FILE_NAME, _KIND, _VERSION) as (_, fields, arrays):
            vocabulary = Vocabulary(*(np.array(arrays[name]) for name in Vocabulary._fields))
            shapes = [(PATCH, DIMENSIONS), (DIMENSIONS,), (WORDS, DIMENSIONS), (WORDS,)]
            shards = {name: [Page(*row) for row in rows] for name, rows in fields["shards"].items()}
            if [each.shape for each in vocabulary] != shapes or not all(
                name == Path(name).name and min(min(page[1:6]) for page in pages) > 0
                for name, pages in shards.items()
            ):
                raise ValueError("the kernels trust these shapes and sizes")
            source = Path(fields["source"])
            # Absolute, because a task may run in another working folder.
            return cls(folder.resolve(), source, fields["max_side"], vocabulary, shards)

    def write(self) -> None:
        fields = {"source": str(self.source), "max_side": self.max_side, "shards": self.shards}
        storage.save(self.folder / FILE_NAME, _KIND, _VERSION, fields, self.vocabulary._asdict())

    @property
    def pages(self) -> list[Page]:
        """In the order of the shards, by which a search numbers them."""
        return [page for pages in self.shards.values() for page in pages]

    def shard(self, name: str) -> Shard:
        sizes = [(page.working_height, page.working_width) for page in self.shards[name]]
        return Shard.of(self.folder / name, sizes)

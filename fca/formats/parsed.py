"""What every reader returns."""

from collections.abc import Sequence
from typing import NamedTuple

from fca.incidence import Incidence


class Parsed(NamedTuple):
    rows: Incidence
    objects: Sequence[object] | None
    attributes: Sequence[object] | None

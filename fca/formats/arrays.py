"""Tables that are already in memory."""

from typing import Any

import numpy as np

from fca.formats.parsed import Parsed
from fca.incidence import Incidence


def parse_array(table: Any) -> Parsed:
    return Parsed(Incidence.from_array(np.asarray(table, bool)), None, None)

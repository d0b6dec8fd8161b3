"""Groups of images, such as one patient's, that must stay together in a fold."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fca.errors import InputError
from fca.files import StrPath
from symbols.images import Pixels


def groups_by_name(images: Sequence[Path], folder: StrPath, pattern: str) -> list[str]:
    """What the regular expression, or its first bracket, finds in each path below `folder`.

    >>> groups_by_name([Path("scans/healthy/p07-left.png")], "scans", "p([0-9]+)")
    ['07']
    """
    try:
        expression = re.compile(pattern)
    except re.error as error:
        raise InputError(f"{pattern!r} is not a regular expression: {error}.") from error
    groups = []
    for image in images:
        found = expression.search(image.relative_to(folder).as_posix())
        if not (group := found and found[min(expression.groups, 1)]):
            raise InputError(f"{image} has no group {pattern!r}; rename it, or change the pattern.")
        groups.append(group)
    return groups


def fingerprint(grey: Pixels) -> int:
    return zlib.crc32(grey.tobytes())


def joined_groups(fingerprints: Sequence[int], groups: ArrayLike | None) -> NDArray[Any]:
    """Number the groups, joining those that hold copies of one image."""
    count = len(fingerprints)
    if groups is not None and np.shape(groups) != (count,):
        raise InputError(f"Give one group per image: {count}, not {np.size(groups)}.")
    copies = np.unique(fingerprints, return_inverse=True)[1]
    named = copies if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    links = coo_array((np.ones(count), (named, count + copies)), shape=(2 * count, 2 * count))
    return connected_components(links, directed=False)[1][named]

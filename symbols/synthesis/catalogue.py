"""The built-in symbols by name, and seeded samples of them."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from symbols.synthesis.architectural import ARCHITECTURAL
from symbols.synthesis.degradation import Degradation
from symbols.synthesis.electrical import ELECTRICAL
from symbols.synthesis.rendering import render
from symbols.synthesis.shapes import Model

FAMILIES = {"architectural": ARCHITECTURAL, "electrical": ELECTRICAL}
MODELS: Mapping[str, Model] = MappingProxyType(ARCHITECTURAL | ELECTRICAL)


def select(names: Iterable[str] | None = None) -> list[str]:
    """The symbols that `names` stand for, once each; a name may be a family's, and None is all.

    >>> select(["Zener diode", "door", "DOOR"])
    ['zener-diode', 'door']
    """
    if names is None:
        return list(MODELS)
    chosen: list[str] = []
    for typed in [names] if isinstance(names, str) else names:
        name = "-".join(typed.lower().replace("_", " ").split())
        if name not in MODELS and name not in FAMILIES:
            close = difflib.get_close_matches(name, [*MODELS, *FAMILIES], n=1)
            remedy = f"did you mean {close[0]}?" if close else f"choose from {', '.join(MODELS)}."
            raise InputError(f"No built-in symbol is called {typed!r}; {remedy}")
        chosen += FAMILIES.get(name, [name])
    return list(dict.fromkeys(chosen))


def samples(
    names: Iterable[str] | None = None,
    per_class: int = 1,
    degradation: Degradation | str = "clean",
    seed: int = 0,
    size: int = 256,
) -> Iterator[tuple[str, NDArray[np.uint8]]]:
    """Yield (name, image) `per_class` times for each symbol, class by class.

    An image depends on the seed, its symbol and its number, so asking for more symbols or more
    images leaves the others as they were.
    """
    require_countable(per_class, seed)
    for name in select(names):
        for number in range(per_class):
            yield name, sample(name, number, degradation, seed, size)


def require_countable(per_class: int, seed: int) -> None:
    if per_class < 0 or seed < 0:
        raise InputError("The number of images per class and the seed must be 0 or more.")


def sample(
    name: str, number: int, degradation: Degradation | str, seed: int, size: int
) -> NDArray[np.uint8]:
    stream = np.random.SeedSequence(seed, spawn_key=(number, *name.encode()))
    return render(MODELS[name], size, degradation, np.random.default_rng(stream))

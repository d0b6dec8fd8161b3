"""From the images that a user gives to one result for each."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from fca.errors import InputError
from fca.progress import Progress, silent
from symbols.images import Pixels, Source, as_sources, load
from symbols.parallel import map_threads

Result = TypeVar("Result")

MIN_SIDE = 24


def map_images(
    function: Callable[[Pixels], Result],
    images: Iterable[Source],
    n_jobs: int | None,
    progress: Progress = silent,
    window: int | None = None,
) -> list[Result]:
    """Apply `function` to each image's grey pixels, which must hold a `window`."""
    sources, least = as_sources(images), window or MIN_SIDE
    if not sources:
        raise InputError("Give at least one image.")
    if least < MIN_SIDE:
        raise InputError(f"A window must be at least {MIN_SIDE} pixels wide, not {least}.")

    def apply(position: int) -> Result:
        source = sources[position]
        grey = load(source)
        if min(grey.shape) < least:
            name = source if isinstance(source, str | os.PathLike) else f"Image {position}"
            remedy = "give a larger image" + (", or train with a smaller window" if window else "")
            raise InputError(
                f"{name} has {grey.shape[1]} × {grey.shape[0]} pixels, under the "
                f"{least} × {least} needed; {remedy}."
            )
        return function(grey)

    return map_threads(apply, range(len(sources)), n_jobs, progress, "Describing images")

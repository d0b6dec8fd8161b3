"""Writing samples as one folder per class, whole or not at all."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.parallel import map_batches
from symbols.synthesis.catalogue import require_countable, sample, select
from symbols.synthesis.degradation import Degradation


def write_samples(
    folder: StrPath,
    names: Iterable[str] | None = None,
    per_class: int = 1,
    degradation: Degradation | str = "clean",
    seed: int = 0,
    size: int = 256,
    progress: Progress = silent,
    n_jobs: int | None = -1,
) -> None:
    """Write `samples` as `folder/NAME/001.png` and so on. The folder must be new or empty."""
    names = select(names)
    digits = max(3, len(str(per_class)))
    require_countable(per_class, seed)

    def write(index: int) -> None:
        name, number = names[index // per_class], index % per_class
        path = draft / name / f"{number + 1:0{digits}}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(_png(sample(name, number, degradation, seed, size)))

    with filling(Path(folder)) as draft:
        indices = range(len(names) * per_class)
        map_batches(lambda batch: map(write, batch), indices, n_jobs, progress, "Drawing symbols")


def _png(image: NDArray[np.uint8]) -> bytes:
    one_bit = not ((image > 0) & (image < 255)).any()
    return cv2.imencode(".png", image, [cv2.IMWRITE_PNG_BILEVEL, int(one_bit)])[1].tobytes()


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A hidden draft whose content becomes that of `folder` once the block has succeeded."""
    target = folder.resolve()
    _require_unused(folder)
    nearest = next(place for place in (target, *target.parents) if place.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".fca-", suffix=".tmp", dir=nearest) as hidden:
            draft = Path(hidden, "draft")  # `hidden` itself is readable by its owner alone
            draft.mkdir()
            yield draft
            _require_unused(folder, apart_from=Path(hidden).name)
            if target.exists():
                # Keep the folder itself: it may be a mount point, or the shell may be in it.
                for child in list(draft.iterdir()):
                    child.rename(target / child.name)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error


def _require_unused(folder: Path, apart_from: str = "") -> None:
    target = folder.resolve()
    if not target.exists():
        return
    if not target.is_dir():
        raise InputError(f"{folder} is a file; name a new or empty folder.")
    for child in target.iterdir():
        if child.name != apart_from:
            raise InputError(f"{folder} already holds {child.name}; name a new or empty folder.")

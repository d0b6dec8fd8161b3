"""Finding images in folders, and their labels in the names of the folders."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from fca.errors import InputError
from fca.files import StrPath

# Some of these cannot be read, but they must be reported and not passed over as stray files.
_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".heic", ".heif", ".avif"),
}
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def find_images(path: StrPath, also: tuple[str, ...] = ()) -> list[Path]:
    """The images in and below a folder, by name; any other path is taken to be an image.

    `also` names further suffixes to accept, in lower case.
    """
    path = Path(path)
    if not path.is_dir():
        return [path]
    if images := list(_images_below(path, also)):
        return images
    raise InputError(f"{path} holds no images; put PNG, JPEG, TIFF or BMP files in it.")


def labelled_images(folder: StrPath) -> tuple[list[Path], list[str]]:
    """The images and labels of a folder that has one folder per class."""
    entries = _entries(Path(folder))
    classes = [entry for entry in entries if entry.is_dir()]
    if not classes:
        raise InputError(
            f"{folder} holds no class folders; put the images of each class in a folder named "
            "after it."
        )
    if loose := [entry for entry in entries if _is_image(entry)]:
        raise InputError(f"{loose[0]} has no class; move it into a class folder or elsewhere.")
    images: list[Path] = []
    labels: list[str] = []
    for class_folder in classes:
        found = find_images(class_folder)
        images += found
        # macOS spells accents as separate characters, other systems as one.
        labels += [unicodedata.normalize("NFC", class_folder.name)] * len(found)
    return images, labels


def _images_below(
    folder: Path, also: tuple[str, ...], above: tuple[Path, ...] = ()
) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link that leads in a circle
        return
    for entry in _entries(folder):
        if entry.is_dir():
            yield from _images_below(entry, also, (*above, real))
        elif _is_image(entry) or entry.suffix.lower() in also:
            yield entry


def _entries(folder: Path) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".") and entry.name not in _SYSTEM_FOLDERS
    )


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.is_dir()

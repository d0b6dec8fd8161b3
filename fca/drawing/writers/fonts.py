"""The installed fonts that together have every letter of a text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from fca.drawing.text import FONTS


def families_for(text: str) -> tuple[list[str], set[str]]:
    """The families in order of preference, and the letters that none has."""
    families: list[str] = []
    missing = set(text) | {"a"}
    for font in _fonts():
        face = FT2Font(font.fname)
        found = {letter for letter in missing if face.get_char_index(ord(letter))}
        if found and face.scalable:
            families.append(font.name)
            missing -= found
        if not missing:
            break
    return families, missing


def has_italics(text: str, families: Iterable[str]) -> bool:
    """An italic face may lack letters that its upright one has, as DejaVu's lacks Arabic."""
    wanted = (font_manager.FontProperties(family=[each], style="italic") for each in families)
    faces = [font_manager.get_font(font_manager.findfont(font)) for font in wanted]
    return all(any(face.get_char_index(ord(letter)) for face in faces) for letter in text)


def _fonts() -> Iterator[font_manager.FontEntry]:
    manager = font_manager.fontManager
    yield from _ranked(manager.ttflist)
    # matplotlib's list is from its first run, and lacks the fonts installed since.
    known = len(manager.ttflist)
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, NotImplementedError):  # bitmap fonts
            manager.addfont(path)
    yield from _ranked(manager.ttflist[known:])


def _ranked(fonts: list[font_manager.FontEntry]) -> list[font_manager.FontEntry]:
    def rank(font: font_manager.FontEntry) -> tuple[int, bool, str]:
        place = FONTS.index(font.name) if font.name in FONTS else len(FONTS)
        return place, "Sans" not in font.name, font.name

    upright = (font for font in fonts if font.style == "normal" and font.weight in (400, 500))
    usable = (font for font in upright if Path(font.fname).exists())
    return sorted((font for font in usable if "Last Resort" not in font.name), key=rank)

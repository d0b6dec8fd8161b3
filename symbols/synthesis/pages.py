"""Aged colour pages of invented script, with motifs planted at known places."""

import csv
from collections import Counter
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.parallel import map_threads
from symbols.synthesis.distortion import distort
from symbols.synthesis.folders import filling
from symbols.synthesis.motifs import MOTIFS, Motif

Canvas = NDArray[np.float32]

_PIGMENTS = np.array([(178, 44, 32), (42, 66, 150), (48, 108, 70), (176, 130, 34)], np.float32)
_INK, _PARCHMENT = np.array([(66, 44, 30), (228, 210, 172)], np.float32)
_LINE, _MARGIN = 22, 40
_FINE = 4  # motifs and letters are drawn this many times too large, then shrunk
_QUERIES_PER_MOTIF = 4


class Planted(NamedTuple):
    label: str
    x: int
    y: int
    width: int
    height: int


class AgedPage(NamedTuple):
    pixels: NDArray[np.uint8]
    motifs: list[Planted]


def aged_page(seed: int, width: int = 600, height: int = 900, motifs: int = 6) -> AgedPage:
    """A page with up to `motifs` motifs, which vary in size, angle, shape and colour.

    >>> aged_page(1).pixels.shape
    (900, 600, 3)
    """
    random = np.random.default_rng(seed)
    shape = height, width
    page = np.full((*shape, 3), _PARCHMENT * random.uniform(0.88, 1.05), np.float32)
    wear = (0.85 + 0.15 * _clouds(shape, 5, random)).clip(0, 1) * random.uniform(0.75, 1)
    text = _script(shape, random)
    _paint(page, 0.13 * cv2.blur(text[::-1, ::-1], (3, 3)), _INK)  # the other side shows through
    planted: list[Planted] = []
    for label in random.choice(list(MOTIFS), motifs):
        body, trim = _draw(MOTIFS[label], random)
        rows, columns = body.shape
        x, y = (
            int(random.integers(4, max(room - 4, 5))) for room in (width - columns, height - rows)
        )
        if (
            x + columns > width
            or y + rows > height
            or any(
                -columns - 4 < x - other.x < other.width + 4
                and -rows - 4 < y - other.y < other.height + 4
                for other in planted
            )
        ):
            continue
        area = np.s_[y : y + rows, x : x + columns]
        text[max(y - 2, 0) : y + rows + 2, max(x - 2, 0) : x + columns + 2] = 0
        for cover, pigment in zip((trim, body), random.permutation(_PIGMENTS), strict=False):
            _paint(page[area], cover * wear[area], pigment)
        planted.append(Planted(str(label), x, y, columns, rows))
    _paint(page, text * wear, _INK)
    stains = (3 * (_clouds(shape, 90, random) + 0.2 * _clouds(shape, 12, random) - 1.2)).clip(0, 1)
    page *= 1 - stains[..., None] * np.array([0.16, 0.24, 0.36], np.float32)
    page *= (1 + 0.05 * _clouds(shape, 300, random) + 0.015 * _clouds(shape, 2, random))[..., None]
    return AgedPage(cv2.GaussianBlur(page, (3, 3), 0.5).clip(0, 255).astype(np.uint8), planted)


def write_pages(
    folder: StrPath,
    count: int,
    seed: int = 0,
    width: int = 600,
    height: int = 900,
    progress: Progress = silent,
    n_jobs: int | None = -1,
) -> None:
    """Write `pages/`, `boxes.csv` and `queries.csv` into a new or empty folder."""
    seeds = np.random.default_rng(seed).integers(2**62, size=count)

    def write(number: int) -> list[tuple[str | int, ...]]:
        name = f"{number + 1:0{max(3, len(str(count)))}}.jpg"
        page = aged_page(seeds[number], width, height)
        Image.fromarray(page.pixels).save(draft / "pages" / name, quality=75)
        return [(name, *motif) for motif in page.motifs]

    with filling(Path(folder)) as draft:
        (draft / "pages").mkdir()
        boxes = [*chain(*map_threads(write, range(count), n_jobs, progress, "Drawing pages"))]
        queries = []
        for label, total in Counter(box[1] for box in boxes).items():
            if total > 1:
                queries += [box for box in boxes if box[1] == label][:_QUERIES_PER_MOTIF]
        for name, rows in (("boxes.csv", boxes), ("queries.csv", queries)):
            with (draft / name).open("w", newline="") as stream:
                csv.writer(stream, lineterminator="\n").writerows(
                    [("page", *Planted._fields), *rows]
                )


def _paint(page: Canvas, cover: Canvas, colour: Canvas) -> None:
    page += cover[..., None] * (colour - page)


def _clouds(shape: tuple[int, int], grain: int, random: Generator) -> Canvas:
    """Smooth noise with a deviation of about 1, in blots of about `grain` pixels."""
    coarse = random.standard_normal((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))


def _draw(motif: Motif, random: Generator) -> list[Canvas]:
    """How much of each pixel the body and the trim of one occurrence cover."""
    whole = motif.body + motif.trim
    radius = np.abs(whole.points).max()
    pixels = motif.width * random.lognormal(0, 0.1) * _FINE / np.ptp(whole.points[:, 0]) * radius
    whole = distort(whole.scaled(1 / radius), 0.025, random).turned(random.normal(0, 3))
    whole = whole.mapped(lambda points: points * (pixels, -pixels))
    pen = max(_FINE, round(pixels * random.uniform(1.8, 2.6) / radius))
    whole = whole.moved(*(_FINE - whole.points.min(axis=0)))
    columns, rows = (whole.points.max(axis=0) // _FINE + 2).astype(int)
    split = len(motif.body.strokes)
    covers: list[Canvas] = []
    for part, thickness in (whole.strokes[:split], pen), (whole.strokes[split:], _FINE + 1):
        sheet = np.zeros((rows * _FINE, columns * _FINE), np.float32)
        for points, filled in part:
            if filled:
                cv2.fillPoly(sheet, [points.astype(np.int32)], 1)
            cv2.polylines(
                sheet, [points.astype(np.int32)], False, 1, _FINE if filled else thickness
            )
        covers.append(
            np.asarray(cv2.resize(sheet, (columns, rows), interpolation=cv2.INTER_AREA), np.float32)
        )
    return covers


def _script(shape: tuple[int, int], random: Generator) -> Canvas:
    """How much of each pixel is covered by lines of invented words."""
    cover = np.zeros(shape, np.float32)
    letters = _alphabet()
    for top in range(_MARGIN, shape[0] - _MARGIN - _LINE, _LINE):
        x = _MARGIN
        while x < shape[1] - _MARGIN - 12:
            letter, y = letters[random.integers(len(letters))], top + random.integers(2)
            cover[y : y + _LINE, x : x + letter.shape[1]] += letter
            x += letter.shape[1] - 2 + 6 * (random.random() < 0.2)
    return cover.clip(0, 1)


@cache
def _alphabet() -> list[Canvas]:
    """Letters of upright strokes and joins, written with a broad, slanted nib."""
    random = np.random.default_rng(0)
    letters: list[Canvas] = []
    for stems in random.choice([1, 2, 2, 2, 3], 60):
        sheet = np.zeros((_LINE * _FINE, (4 * stems + 3) * _FINE), np.float32)
        for x in range(14, 16 * stems, 16):
            top = random.choice([30, 30, 30, 30, 10]) + random.integers(4)
            foot = random.choice([62, 62, 62, 62, 62, 78])
            join = random.choice([30, 46, 62])
            paths = [[(x - 5, top), (x, top + 5), (x, foot - 4), (x + 5, foot)]]
            paths += [[(x, join + 3), (x + 10, join - 3)]] * int(random.random() < 0.8)
            cv2.polylines(sheet, [np.array(path, np.int32) for path in paths], False, 1, 2)
        sheet = np.asarray(cv2.dilate(sheet, np.eye(7, dtype=np.uint8)[::-1]))
        letters.append(
            np.asarray(cv2.resize(sheet, None, None, 0.25, 0.25, cv2.INTER_AREA), np.float32)
        )
    return letters

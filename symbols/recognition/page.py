"""An explanation as one HTML page, which needs no other file."""

import io
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from jinja2 import Environment, StrictUndefined
from PIL import Image

from fca.drawing.writers.svg import data_url
from fca.files import StrPath, write_text
from symbols.descriptors.grid import CROSSINGS
from symbols.glyphs import SIDE
from symbols.images import Pixels, load
from symbols.recognition.explanation import Explanation, Word

WORDS_SHOWN = 8
_VOTES_SHOWN = 4
_LARGEST_SIDE = 700
_SHIFTS = 1.1 * np.array([(0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, 1), (1, 1)])


def write_page(explanation: Explanation, path: StrPath) -> None:
    model, gallery, image = explanation.model, explanation.gallery, explanation.image
    drawings, objects = model.judge.table.drawings.tolist(), model.judge.context.object_names
    reaches, glyph = model.vocabulary.reaches, explanation.reading.glyph

    def card(word: Word, places: Any, zoom: float = 1, picture: Any = None) -> dict[str, Any]:
        return {
            "word": word,
            "picture": _url(explanation.picture_of(word.position) if picture is None else picture),
            "places": places.round(1).tolist(),
            "reach": reaches[word.position] * zoom,
        }

    pixels, zoom = load(image, "rgb"), float(np.diag(glyph.to_image).mean())
    deciding = [word for word in explanation.words if word.weight > 0][:WORDS_SHOWN]
    against = [word for word in explanation.words[::-1] if word.weight < 0][: WORDS_SHOWN // 2]
    example = drawings[explanation.winner.row]
    canvas, expected = gallery.canvas(*example), gallery.occurrences(*example)
    # Those that the pictured drawing has come first, because they can be pointed at.
    missing = sorted(explanation.missing, key=lambda word: word.position not in expected.words)
    votes = explanation.votes
    if len(votes) > 2 * _VOTES_SHOWN:
        votes = votes[:_VOTES_SHOWN] + votes[-_VOTES_SHOWN:]
    source = (files("symbols.recognition") / "page.html").read_text("utf-8")
    page = (
        Environment(autoescape=True, undefined=StrictUndefined)
        .from_string(source)
        .render(
            explanation=explanation,
            name=Path(image).name if isinstance(image, str | os.PathLike) else "The image",
            settings=model.settings,
            query={"url": _url(pixels), "width": pixels.shape[1], "height": pixels.shape[0]},
            query_view=_view(glyph.in_image(_corners(glyph.canvas))),
            example_view=_view(_corners(canvas)),
            side=SIDE,
            has_crossings=any(name.startswith(CROSSINGS) for name in model.vocabulary.names),
            badges=_badges,
            example=_url(255 - canvas),
            pictures=[_url(gallery.symbol(*drawings[side.row])) for side in explanation.sides],
            deciding=[card(word, word.places, zoom) for word in deciding],
            against=[card(word, word.places, zoom) for word in against],
            missing=[
                card(
                    word,
                    expected.points[expected.words == word.position],
                    picture=gallery.patch(canvas, expected, word.position),
                )
                for word in missing[:WORDS_SHOWN]
            ],
            votes=[
                (name, weight, _url(gallery.symbol(*drawings[objects.position(name)])))
                for name, weight in votes
            ],
            diagram=explanation.draw().to_svg(),
        )
    )
    # A file's name may hold bytes that are no text.
    write_text(path, page.encode(errors="replace").decode())


def _badges(cards: list[dict[str, Any]], width: float) -> list[tuple[int, Any, Any]]:
    """Each word's number, where that stands clear of the others, and the place that it marks."""
    badges: list[tuple[int, Any, Any]] = []
    for number, card in enumerate(cards, 1):
        for place in card["places"][:1]:
            clear = (
                spot
                for spot in place + width * _SHIFTS
                if all(np.hypot(*(spot - other)) >= width for _, other, _ in badges)
            )
            badges.append((number, next(clear, place), place))
    return badges[::-1]  # so that no line crosses an earlier number


def _corners(canvas: Pixels) -> Any:
    left, top, width, height = cv2.boundingRect(canvas)
    return np.array([[left, top], [left + width, top + height]])


def _view(corners: Any) -> list[float]:
    """A square around two corners, as SVG's `viewBox` wants it."""
    side = 1.15 * float(np.ptp(corners, axis=0).max())
    return [*(corners.mean(axis=0) - side / 2).tolist(), side, side]


def _url(pixels: Pixels | None) -> str:
    if pixels is None:
        return ""
    picture, stream = Image.fromarray(pixels), io.BytesIO()
    picture.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    picture.save(stream, "PNG")
    return data_url(stream.getvalue())

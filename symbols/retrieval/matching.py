"""The second stage of a search: looking closely at the pixels of promising places."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.retrieval.features import UNIT, Descriptors, Vocabulary, unit
from symbols.retrieval.kernels.align import align
from symbols.retrieval.kernels.cells import CELL
from symbols.retrieval.kernels.records import cut_windows
from symbols.retrieval.patterns import Pattern
from symbols.retrieval.places import Places
from symbols.retrieval.shards import Shard, locate

_SLIP = 0.1  # what a patch pays to move a cell, as a share of a perfect match
_BEND = 0.08  # likewise for a strip
_BATCH = 64


class Matches(NamedTuple):
    places: Places
    """Moved and stretched to where the template fits."""
    vectors: Descriptors
    """For each place, the descriptors that the template's patches came to rest on."""


def cut(
    shards: Sequence[Shard],
    pattern: Pattern,
    places: Places,
    shape: tuple[int, int],
    executor: Executor,
) -> tuple[Pixels, Pixels]:
    """A window of `shape` at each place, and the chroma under each of its patches."""
    owners, rows = locate(shards, places["page"])
    frames = np.column_stack([places[name] for name in ("x", "y", "scale", "angle", "widening")])
    frames[:, 2] /= pattern.zoom
    task = partial(cut_shard, shape, pattern.grid)
    jobs = []
    for owner in np.unique(owners):
        own = np.flatnonzero(owners == owner)
        jobs.append((own, executor.submit(task, shards[owner], rows[own], frames[own])))
    windows, colours = _blank(len(places), shape, pattern.grid)
    for own, job in jobs:
        windows[own], colours[own] = job.result()
    return windows, colours


def cut_shard(
    shape: tuple[int, int],
    grid: tuple[int, int],
    shard: Shard,
    pages: NDArray[np.int64],
    frames: NDArray[np.float64],
) -> tuple[Pixels, Pixels]:
    """Task: cut windows from the pages of one shard."""
    windows, colours = _blank(len(pages), shape, grid)
    cut_windows(shard.mapped(), shard.pages[pages], frames, windows, colours)
    return windows, colours


def template_of(pattern: Pattern, vocabulary: Vocabulary) -> Descriptors:
    """The pattern's own descriptors, as strips across its longer side."""
    (down, across), described = pattern.slack, vocabulary.describe(pattern.window()[None])
    return _in_strips(pattern, described[:, down:-down:2, across:-across:2])[0]


def match(
    pattern: Pattern,
    template: Descriptors,
    vocabulary: Vocabulary,
    places: Places,
    windows: Pixels,
    executor: Executor,
) -> Matches:
    batches = [slice(start, start + _BATCH) for start in range(0, len(places) or 1, _BATCH)]
    task = partial(match_batch, pattern, template, vocabulary)
    parts = executor.map(task, (places[i] for i in batches), (windows[i] for i in batches))
    return Matches(*map(np.concatenate, zip(*parts, strict=True)))


def match_batch(
    pattern: Pattern, template: Descriptors, vocabulary: Vocabulary, places: Places, windows: Pixels
) -> Matches:
    """Task: align the template in each window, and score the fit by its cosine."""
    strips, patches, _ = template.shape
    matched = np.empty((len(places), *template.shape), np.int8)
    shifts = np.empty((len(places), strips, 2), np.int64)
    energies = (template.astype(np.float32) ** 2).sum(axis=2)
    strength = float(energies.mean() ** 0.5 * UNIT)
    described = _in_strips(pattern, vocabulary.describe(windows))
    align(template, described, _SLIP * strength, _BEND * patches * strength, matched, shifts)
    vectors = matched.reshape(len(places), template.size)

    # A line through the strips' shifts says how the box moves and stretches.
    moves = (shifts - (max(pattern.slack), min(pattern.slack))) * CELL / pattern.zoom
    weights = energies.sum(axis=1) + 1
    along, across = np.average(moves, axis=1, weights=weights).T
    positions = (np.arange(strips) - (strips - 1) / 2) * 2 * CELL / pattern.zoom
    mean = np.average(positions, weights=weights)
    leverage = weights * (positions - mean)
    stretch = moves[..., 0] @ leverage / (leverage @ positions or 1)
    along -= stretch * mean
    right, down = (along, across) if pattern.is_wide else (across, along)
    wider = np.sqrt(places["widening"])
    move = (right * wider + 1j * down / wider) * places["scale"] * np.exp(1j * places["angle"])
    places = places.copy()
    places["score"] = unit(vectors) @ unit(template.ravel())
    places["x"] += move.real
    places["y"] += move.imag
    places["width" if pattern.is_wide else "height"] *= 1 + stretch
    return Matches(places, vectors)


def _in_strips(pattern: Pattern, described: Descriptors) -> Descriptors:
    return np.ascontiguousarray(described.swapaxes(1, 2) if pattern.is_wide else described)


def _blank(count: int, shape: tuple[int, int], grid: tuple[int, int]) -> tuple[Pixels, Pixels]:
    return np.empty((count, *shape), np.uint8), np.empty((count, *grid, 2), np.uint8)

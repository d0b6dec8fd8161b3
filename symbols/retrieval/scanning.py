"""The first stage of a search: scoring every place of every page by table look-ups.

A page is a grid of visual words. For each patch of the template, a table holds its likeness to
each word, in up to 16 poses side by side, so that one vector addition serves them all.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.retrieval.features import UNIT, Vocabulary, unit
from symbols.retrieval.kernels.cells import CELL
from symbols.retrieval.kernels.lanes import DIMENSIONS, LANES
from symbols.retrieval.kernels.records import LEVELS, find_peaks
from symbols.retrieval.patterns import Pattern, warp
from symbols.retrieval.places import PLACE, Places, best_first
from symbols.retrieval.shards import Shard, locate

_LARGEST_AREA = 6000  # of a template, in pixels of its level
_LONGEST_SIDE = 400
_DENSE_AREA = 700  # a smaller template takes every cell, and is tried at every cell
_MARGIN = 6  # pixels; the paper around a pattern is part of its shape
_MOST_CELLS = 250  # more could overflow a 16-bit total
# A share of the cells, their least number, and how much of their due they must bring.
_TRIALS = np.array([(0.04, 2, 0.7), (0.12, 4, 0.8), (0.3, 8, 0.85)])
_POWER = 0.85
_TINY_AREA, _DOUBT = 300, 0.3
_RARITY = -0.45  # a word counts by this power of its share of the ink
_TASKS_PER_WORKER = 4
# Where a patch may rest, down and along a wide pattern, and how much it counts there.
_SLIPS = np.array([(0, 0, 1), (0, -1, 0.9), (0, 1, 0.9), (-1, 0, 0.8), (1, 0, 0.8)])


class Examples(NamedTuple):
    """Windows that show a pattern, and how much each counts."""

    windows: Pixels
    weights: NDArray[np.float32]


class Sweep(NamedTuple):
    """Some poses of a pattern, ready to be scanned for on one level."""

    level: int
    poses: NDArray[np.float64]
    """A row for each lane, as for `prepare`."""
    table: NDArray[np.int8]
    cells: NDArray[np.int64]
    """Offsets from the centre, the most telling first."""
    step: int
    worth: float
    """The score that 1 in the table stands for."""
    trials: NDArray[np.float64]
    """Rows of a number of cells, and the share of the score to beat that they must reach."""


def plan(
    pattern: Pattern,
    examples: Examples,
    vocabulary: Vocabulary,
    poses: NDArray[np.float64],
    executor: Executor,
) -> list[Sweep]:
    """Share poses out among sweeps. As many as fit one sweep stay together, on one level."""
    levels = _levels(pattern, poses[:, 0] if len(poses) > LANES else np.ones(len(poses)))
    task = partial(prepare, pattern, examples, vocabulary)
    jobs = []
    for level in np.unique(levels).tolist():
        own = poses[levels == level]
        for lanes in np.array_split(own, -(-len(own) // LANES)):
            jobs.append(executor.submit(task, level, lanes))
    return [job.result() for job in jobs]


def _levels(pattern: Pattern, scales: NDArray[np.float64]) -> NDArray[np.int64]:
    """The finest level at which the pattern is small enough to scan for."""
    size = max(
        (pattern.width * pattern.height / _LARGEST_AREA) ** 0.5,
        max(pattern.width, pattern.height) / _LONGEST_SIDE,
    )
    return np.ceil(np.log2(size * scales)).clip(0, LEVELS - 1).astype(np.int64)


def prepare(
    pattern: Pattern,
    examples: Examples,
    vocabulary: Vocabulary,
    level: int,
    poses: NDArray[np.float64],
) -> Sweep:
    """Task: the sweep for up to 16 rows of scale, angle, widening and favour."""
    scales, angles, widenings, favours = poses.T
    scales = scales[:, None] / 2**level * widenings[:, None] ** np.array([0.5, -0.5])
    sizes = scales * (pattern.width, pattern.height)
    step = 1 if np.median(sizes.prod(axis=1)) < _DENSE_AREA else 2
    cells, cover = _support(sizes + _MARGIN, angles, step)

    centre = abs(cells).max(axis=0) + 2
    shape = tuple(CELL * (2 * centre + 3))
    views = [
        warp(window, scale / pattern.zoom, angle, shape)
        for window in examples.windows
        for scale, angle in zip(scales, angles, strict=True)
    ]
    described = vocabulary.describe(np.stack(views))
    mean = np.tensordot(
        examples.weights, described.reshape(-1, len(poses), *described.shape[1:]), 1
    )
    slips = _SLIPS if pattern.is_wide else _SLIPS[:, [1, 0, 2]]
    y, x = ((cells + centre)[:, None] + slips[:, :2].astype(int)).T
    templates = np.zeros((len(cells), len(slips), LANES, DIMENSIONS), np.float32)
    templates[:, :, : len(poses)] = (mean[:, y, x] * slips[:, 2, None, None]).transpose(2, 1, 0, 3)

    energies = (templates[:, 0, : len(poses)] ** 2).sum(axis=2) * cover
    totals = energies.sum(axis=0) + 1
    # Dividing by the energy would favour small poses, and by its root large ones.
    # And a tiny pose has too few patches to be believed as much as a larger one.
    areas = sizes.prod(axis=1) * 4**level
    favours = favours * (areas / (areas + _TINY_AREA)) ** _DOUBT
    gains = np.zeros((len(cells), LANES), np.float32)
    gains[:, : len(poses)] = cover * favours / totals * (totals * step**2) ** (1 - _POWER)
    shares = (energies / totals).mean(axis=1)
    order = np.argsort(-shares, kind="stable")[:_MOST_CELLS]
    table, worth = _table(templates[order], gains[order], vocabulary)
    counts = np.maximum((_TRIALS[:, 0] * len(order)).round(), _TRIALS[:, 1]).clip(1, len(order))
    needed = shares[order].cumsum()[counts.astype(int) - 1] * _TRIALS[:, 2]
    return Sweep(level, poses, table, cells[order], step, worth, np.column_stack([counts, needed]))


def scan(
    shards: Sequence[Shard], sweeps: list[Sweep], count: int, executor: Executor, workers: int
) -> Places:
    """The `count` most promising places.

    Shards go in waves of growing size. Each wave need only beat what the earlier ones found,
    so the result does not depend on which worker finishes first. A wave is only a few tasks for
    each worker, because each task carries megabytes of tables.
    """
    starts = np.cumsum([0, *(len(shard.pages) for shard in shards)]).tolist()
    best, done = np.empty(0, PLACE), 0
    while done < len(shards):
        floor = best["score"][-1] if len(best) == count else 0.0
        end = min(4 * done + 2, len(shards))
        size = -(-(end - done) // (_TASKS_PER_WORKER * workers))
        parts = [slice(first, min(first + size, end)) for first in range(done, end, size)]
        task = partial(scan_shards, sweeps, count, floor)
        found = executor.map(task, (shards[i] for i in parts), (starts[i] for i in parts))
        best, done = _best_of([best, *found], count), end
    return best


def scan_pages(
    shards: Sequence[Shard],
    pages: NDArray[np.int64],
    sweeps: list[Sweep],
    count: int,
    executor: Executor,
) -> Places:
    """Like `scan`, on a few pages only."""
    chosen = [
        shards[owner]._replace(pages=shards[owner].pages[[row]])
        for owner, row in zip(*locate(shards, pages), strict=True)
    ]
    places = scan(chosen, sweeps, count, executor, len(chosen))
    places["page"] = pages[places["page"]]
    return places


def scan_shards(
    sweeps: list[Sweep], count: int, floor: float, shards: Sequence[Shard], starts: list[int]
) -> Places:
    """Task: the best places that score over `floor`; `starts` numbers each shard's first page."""
    best = np.empty(0, PLACE)
    for shard, start in zip(shards, starts, strict=True):
        best = _best_of([best, *_scan_shard(sweeps, count, floor, shard, start)], count)
    return best


def _best_of(found: list[Places], count: int) -> Places:
    places = np.concatenate(found)
    return places[best_first(places)[:count]]


def _scan_shard(
    sweeps: list[Sweep], count: int, floor: float, shard: Shard, start: int
) -> list[Places]:
    data, pages = shard.mapped(), shard.pages
    found = []
    peaks = np.empty((2 * count, 4), np.int32)
    for sweep in sweeps:
        least = int(floor / sweep.worth)
        filled = find_peaks(
            data,
            pages,
            sweep.level,
            sweep.table,
            sweep.cells,
            sweep.step,
            sweep.trials,
            least,
            peaks,
        )
        totals, page, y, x = peaks[:filled].T
        places = np.zeros(filled, PLACE)
        places["page"], places["score"] = start + page, totals // LANES * sweep.worth
        places["x"], places["y"] = ((each + 0.5) * CELL * 2**sweep.level for each in (x, y))
        poses = sweep.poses[totals % LANES % len(sweep.poses)]
        places["scale"], places["angle"], places["widening"], _ = poses.T
        found.append(places)
    return found


def _support(
    sizes: NDArray[np.float64], angles: NDArray[np.float64], step: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The cells that some pose covers, and how much of each cell each pose covers."""
    reach = int(min(np.hypot(*sizes.T).max(), _LONGEST_SIDE) / (2 * CELL * step))
    offsets = np.arange(-reach, reach + 1) * step
    cells = np.stack(np.meshgrid(offsets, offsets, indexing="ij"), axis=-1).reshape(-1, 2)
    upright = CELL * (cells[:, 1] + 1j * cells[:, 0])[:, None] * np.exp(-1j * angles)
    inside = sizes / 2 - abs(np.stack([upright.real, upright.imag], axis=-1))
    cover = (inside / (CELL * step) + 0.5).clip(0, 1).prod(axis=-1)
    used = cover.max(axis=1) >= min(0.3, cover.max())
    return cells[used], cover[used]


def _table(
    templates: NDArray[np.float32], gains: NDArray[np.float32], vocabulary: Vocabulary
) -> tuple[NDArray[np.int8], float]:
    """What each word adds at each cell and lane, and the score that 1 stands for.

    A word counts by the best of a cell's slipped patches. This makes the scan elastic for free.
    Rare words count more: without that, a small ornament drowns among the letters.
    """
    centres = vocabulary.centres
    directions = unit(centres).T
    rarities = (vocabulary.shares * len(centres)) ** _RARITY
    directions[:, 0], rarities[0] = centres[0] / UNIT, 1  # blank paper says little
    table = np.empty((len(templates), LANES, len(centres)), np.float32)
    for cell, slipped in enumerate(templates):
        likeness = slipped.reshape(-1, DIMENSIONS) @ directions
        best = likeness.reshape(len(slipped), LANES, -1).max(axis=0)
        best *= 1 + best / UNIT  # one close word tells more than two distant ones
        best *= rarities
        table[cell] = (best - (best @ vocabulary.shares)[:, None]) * gains[cell, :, None]
    worth = float(max(table.max(), -table.min())) / 127 or 1.0
    table /= worth
    return np.ascontiguousarray(np.rint(table, out=table).astype(np.int8).swapaxes(1, 2)), worth

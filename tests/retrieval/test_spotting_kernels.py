"""Each kernel against a naive version."""

from itertools import product

import numpy as np
import pytest
from scipy import ndimage

from symbols.retrieval.features import patches
from symbols.retrieval.kernels import blocks, cells, records
from symbols.retrieval.kernels.align import align
from symbols.retrieval.places import PLACE, distinct

seeds = pytest.mark.parametrize("seed", range(5))


@seeds
def test_pooled_gradients(seed):
    random = np.random.default_rng(seed)
    image = random.integers(256, size=4 * random.integers(1, 8, 2), dtype=np.uint8)
    padded = np.pad(image.astype(float), 3, "edge")
    across, down = padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]
    across[:, :3] = across[:, -3:] = down[:, :2] = down[:, -2:] = 0
    axes = np.array([np.cos(np.arange(9) * np.pi / 4), np.sin(np.arange(9) * np.pi / 4)])
    split = np.zeros((*across.shape, 8))
    for y, x in np.ndindex(across.shape):
        octant = int(np.arctan2(down[y, x], across[y, x]) // (np.pi / 4)) % 8
        parts = np.linalg.solve(axes[:, octant : octant + 2], (across[y, x], down[y, x]))
        split[y, x, [octant, (octant + 1) % 8]] = parts
    tent = np.array([1, 3, 5, 7, 7, 5, 3, 1]) / 32
    windows = np.lib.stride_tricks.sliding_window_view(split, (8, 8), (0, 1))[::4, ::4]
    pooled = np.empty(windows.shape[:3], np.float32)
    cells.pool_gradients(image, pooled)
    assert pooled == pytest.approx(windows @ tent @ tent, abs=1e-3)


@seeds
def test_contrast_patches_and_shortening(seed):
    random = np.random.default_rng(seed)
    pooled = random.uniform(0, 9, (5, 7, 8)).astype(np.float32)
    around = ndimage.uniform_filter(pooled.sum(axis=2) ** 2, 3, mode="constant")
    expected = np.sqrt((pooled - 0.5).clip(0) / (np.sqrt(around) + 4)[..., None])
    cells.normalise_contrast(pooled, 0.5, 4.0)
    assert pooled == pytest.approx(expected, abs=1e-5)
    stacked = [pooled[y : y + 3, x : x + 3].ravel() for y, x in np.ndindex(3, 5)]
    assert (patches(pooled).reshape(15, 72) == stacked).all()

    vectors = random.normal(size=(9, 32)).astype(np.float32)
    centred, short = vectors - vectors[0], np.empty((9, 32), np.int8)
    cells.shorten(vectors, vectors[0].copy(), 4.0, short)
    assert short == pytest.approx(
        127 * centred / np.sqrt((centred**2).sum(1) + 4)[:, None], abs=0.51
    )


@seeds
def test_blocks_keep_pixels_and_cut_like_an_interpolation(seed):
    random = np.random.default_rng(seed)
    image = ndimage.gaussian_filter(random.integers(256, size=(64, 80), dtype=np.uint8), 1)
    packed = np.empty((16, 20, 6), np.uint8)
    blocks.pack(image, packed)
    restored = blocks.unpack(packed, 0, 0, 16, 20).astype(float)
    errors = abs(restored - image).reshape(16, 4, 20, 4).max(axis=(1, 3))
    assert (errors <= np.ptp(image.reshape(16, 4, 20, 4), axis=(1, 3)) / 6 + 1.5).all()

    step, window = complex(*random.uniform(-1, 1, 2)), np.empty((20, 28), np.uint8)
    blocks.cut(packed, 41.3, 30.6, step.real, step.imag, 1.1, window)
    y, x = np.indices(window.shape)
    points = 40.8 + 30.1j + step * (1.1 * (x - 13.5) + 1j * (y - 9.5) / 1.1)
    expected = ndimage.map_coordinates(restored, [points.imag, points.real], order=1)
    assert window == pytest.approx(expected, abs=1)


@seeds
@pytest.mark.parametrize(("step", "room"), [(1, 999), (2, 999), (1, 8)])
def test_peaks(seed, step, room):
    random = np.random.default_rng(seed)
    size = records.record_size(70, 90, records.LEVELS)
    data = random.integers(256, size=2 * size, dtype=np.uint8)
    pages = np.array([(0, 70, 90), (size, 70, 90)])
    table = random.integers(-127, 128, (12, records.WORDS, 16), np.int8)
    offsets = random.integers(-4, 5, (12, 2))
    expected = []
    for page in range(2):
        words = np.pad(records.planes(data, pages[page], 0)[0] % records.WORDS, 4)
        totals = np.zeros(np.subtract(words.shape, 8), int)
        for y, x in np.ndindex(totals.shape):
            sums = table[range(12), words[tuple((offsets + 4 + (y, x)).T)]].sum(axis=0)
            totals[y, x] = (16 * sums + range(16)).max() * ((x + y) % step == 0)
        tops = (totals == ndimage.maximum_filter(totals, 5)) & (totals > 0)
        expected += [(totals[y, x], page, y, x) for y, x in np.argwhere(tops)]
    peaks = np.empty((room, 4), np.int32)
    filled = records.find_peaks(data, pages, 0, table, offsets, step, np.empty((0, 2)), 0, peaks)
    found = sorted(map(tuple, peaks[:filled]), reverse=True)
    assert found[: room // 2] == sorted(expected, reverse=True)[: room // 2]


@seeds
def test_alignment_finds_the_best_chain(seed):
    random = np.random.default_rng(seed)
    template = random.integers(-60, 60, (3, 2, 32), np.int8)
    window = random.integers(-60, 60, (8, 5, 32), np.int8)
    shifts = np.array(list(np.ndindex(4, 3)))

    def rest(strip, patch, shift):
        options = [
            (window[2 * strip + u, 2 * patch + v], abs(shift - (u, v)).sum())
            for u, v in shifts
            if abs(shift - (u, v)).max() <= 1
        ]
        return max(
            (found.astype(int) @ template[strip, patch] - 900 * d, list(found))
            for found, d in options
        )

    rests = {(s, i): [rest(s, p, shifts[i]) for p in range(2)] for s, i in np.ndindex(3, 12)}

    def worth(chain):
        bends = abs(np.diff(shifts[list(chain)], axis=0))
        total = sum(score for key in enumerate(chain) for score, _ in rests[key])
        return total - 1500 * bends.sum() if bends.max() <= 1 else -np.inf

    best = max(product(range(12), repeat=3), key=worth)
    matched, chosen = np.empty((1, 3, 2, 32), np.int8), np.empty((1, 3, 2), np.int64)
    align(template, window[None], 900.0, 1500.0, matched, chosen)
    assert (chosen[0] == shifts[list(best)]).all()
    assert matched[0].tolist() == [[found for _, found in rests[key]] for key in enumerate(best)]


def test_overlapping_places_give_way_to_the_better():
    boxes = [
        (0, 10, 20, 0.5),
        (0, 14, 20, 0.9),
        (1, 10, 20, 0.1),
        (0, 30, 20, 0.6),
        (0, 12, 4, 0.7),
    ]
    places = np.array(
        [(page, x, 0, side, side, 1, 0, score, 1) for page, x, side, score in boxes], PLACE
    )
    assert distinct(places).tolist() == [1, 3, 2]

import numpy as np
import pytest

from symbols import Codebook
from symbols.descriptors.grid import describe
from symbols.kernels.grids import farthest_points, fill_grids
from symbols.recognition.filtering import filter_words, word_frequencies
from symbols.recognition.reading import read_glyphs
from symbols.synthesis import samples


@pytest.mark.parametrize(("words", "count"), [(1, 1), (2, 3), (50, 1), (5000, 4)])
def test_nearest_words_equal_a_naive_search(words, count):
    random = np.random.default_rng(words)
    centres, vectors = random.integers(0, 50, (words, 6)), random.integers(0, 50, (150, 6))
    distances = ((vectors[:, None] - centres) ** 2).sum(axis=2)
    expected = distances.argsort(axis=1, kind="stable")[:, :count]
    assert np.array_equal(Codebook(centres).nearest(vectors, count), expected)


def test_a_codebook_has_no_more_words_than_distinct_descriptors():
    assert len(Codebook.learn(np.eye(3).repeat(20, axis=0), 10)) == 3


@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize(("bins", "period"), [(4, np.pi), (8, 2 * np.pi)])
def test_grids_equal_a_naive_histogram(upright, bins, period):
    random = np.random.default_rng(0)
    elements = random.uniform([0, 0, -np.pi, 1], [60, 60, np.pi, 2], (200, 4)).astype(np.float32)
    points = farthest_points(elements, 10)
    histograms = np.zeros((10, 16 * bins), np.float32)
    fill_grids(elements, points, 30.0, 16.0, period, upright, histograms)
    for point, histogram in zip(points @ [1, 1j], histograms, strict=True):
        facing = 0 if upright else np.angle(point - 30 - 30j)
        cells = (elements[:, :2] @ [1, 1j] - point) * np.exp(-1j * facing) / 8 + 1.5 + 1.5j
        turns = (elements[:, 2:3] - facing) * bins / period - np.arange(bins)
        gaps = cells.imag[:, None] - range(4), cells.real[:, None] - range(4)
        gaps += ((turns + bins / 2) % bins - bins / 2,)
        shares = [np.maximum(1 - abs(gap), 0) for gap in gaps]
        naive = np.einsum("e,er,ec,ed->rcd", elements[:, 3], *shares).ravel()
        assert histogram**2 == pytest.approx(naive / naive.sum(), abs=1e-5)


def test_only_turned_descriptors_ignore_rotation():
    ((_, image),) = samples(["diode"])

    def change(upright):
        canvas = read_glyphs(image, 0, upright)[False].canvas
        before, after = (
            describe(one, upright)[1].vectors for one in (canvas, canvas.T[::-1].copy())
        )
        return np.linalg.norm(before[:, None] - after, axis=2).min(axis=1).mean()

    assert change(upright=False) < 0.2 < 0.5 < change(upright=True)


def test_dgl_and_ndgl_split_the_words_of_gl():
    (shares,) = word_frequencies(np.array([[5, 3, 1, 0], [5, 0, 1, 0]]), np.array([5, 5]), "class")
    kept = {name: filter_words(shares, name, 0.3).tolist() for name in ("gl", "dgl", "ndgl")}
    assert kept == {"gl": [1, 1, 1, 0], "dgl": [1, 1, 0, 0], "ndgl": [0, 0, 1, 0]}


def test_each_style_of_a_class_gets_its_own_row():
    counts = np.tile([[1, 1, 0], [0, 1, 1]], (12, 1))
    assert sorted(word_frequencies(counts, np.ones(24), "style").tolist()) == [[0, 1, 1], [1, 1, 0]]

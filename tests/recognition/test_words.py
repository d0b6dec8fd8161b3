import cv2
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from skimage import morphology
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import cosine_similarity

from fca.incidence import Incidence
from symbols import Codebook
from symbols.descriptors import grid, shape_context, sift
from symbols.glyphs import SIDE
from symbols.kernels.crossings import SECTORS, count_crossings
from symbols.kernels.grids import farthest_points, fill_grids
from symbols.kernels.marks import draw_marks, find_marks, stroke_width, sum_marks
from symbols.kernels.strokes import skeleton_and_contour, thin
from symbols.recognition.calibration import Calibration
from symbols.recognition.filtering import tabulate
from symbols.recognition.judge import Judge, Verdict
from symbols.recognition.reading import read_glyphs
from symbols.recognition.selection import _folds
from symbols.recognition.training import Bags
from symbols.recognition.vocabulary import _axes
from symbols.recognition.weights import specificity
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
    points = elements[:10, :2].copy()
    facings = elements[:10, 2] * (not upright)
    histograms = np.zeros((10, bins * 16), np.float32)
    fill_grids(elements, points, facings, 16.0, period, histograms)
    for point, facing, histogram in zip(points @ [1, 1j], facings, histograms, strict=True):
        cells = (elements[:, :2] @ [1, 1j] - point) * np.exp(-1j * facing) / 8 + 1.5 + 1.5j
        turns = (elements[:, 2:3] - facing) * bins / period - np.arange(bins)
        gaps = cells.imag[:, None] - range(4), cells.real[:, None] - range(4)
        gaps += ((turns + bins / 2) % bins - bins / 2,)
        shares = [np.maximum(1 - abs(gap), 0) for gap in gaps]
        naive = np.einsum("e,er,ec,ed->drc", elements[:, 3], *shares).ravel()
        assert histogram.ravel() ** 2 == pytest.approx(naive / naive.sum(), abs=2e-3)


@pytest.mark.parametrize("descriptor", [grid, sift, shape_context])
def test_only_turned_descriptors_ignore_rotation(descriptor):
    ((_, image),) = samples(["diode"])

    def change(upright):
        canvas = read_glyphs([image], [0], upright)[0][0].canvas
        before, after = (
            descriptor.describe(one, upright)[0].vectors for one in (canvas, canvas.T[::-1].copy())
        )
        return np.linalg.norm(before[:, None] - after, axis=2).min(axis=1).mean()

    assert change(upright=False) < 0.4 * change(upright=True)


def test_each_point_is_the_farthest_from_those_before():
    elements = np.random.default_rng(0).integers(0, SIDE + 8, (500, 4)).astype(np.float32)
    points = elements[farthest_points(elements, 40), :2]
    for count in range(1, 40):
        gaps = cdist(np.vstack([points[count], elements[:, :2]]), points[:count]).min(axis=1)
        assert gaps[0] == gaps.max()


@pytest.mark.parametrize("shape", [(40, 70), (1, 9), (9, 1), (31, 31)])
@pytest.mark.parametrize("share", [0, 0.1, 0.4, 0.7, 1])
def test_marks_are_found_as_opencv_does(shape, share):
    values = np.random.default_rng(0).random(shape, np.float32)
    mask = (values < share).view(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    boxes[:, 2:4] += boxes[:, :2]
    runs, stats = find_marks(mask)
    assert len(stats) == count - 1
    for mark, total in enumerate(sum_marks(runs, len(stats), values)):
        drawn = draw_marks(runs, np.arange(len(stats)) == mark, shape).view(bool)
        label = labels[drawn][0]
        assert np.array_equal(drawn, labels == label)
        assert np.array_equal(stats[mark], boxes[label])
        assert total == pytest.approx(values[drawn].sum())
    outline = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).sum()
    assert stroke_width(mask) == pytest.approx(2 * mask.sum() / max(outline, 1))


@pytest.mark.parametrize("blur", [0.5, 1, 3])
def test_thinning_equals_scikit_images(blur):
    mask = np.pad(
        cv2.GaussianBlur(np.random.default_rng(0).random((50, 60)), (0, 0), blur) > 0.5, 1
    )
    places = thin(mask.astype(np.uint8).ravel(), np.flatnonzero(mask).astype(np.int32), 62)
    assert np.array_equal(places, np.flatnonzero(morphology.thin(mask)))


def test_the_elements_of_a_ring_have_its_length_and_point_across_it():
    canvas = cv2.circle(np.zeros((SIDE, SIDE), np.uint8), (80, 90), 50, 255, 7)
    for elements, sides in zip(skeleton_and_contour(canvas), (1, 2), strict=True):
        offsets = elements[:, :2] @ [1, 1j] - (80 + 90j)
        assert elements[:, 3].sum() == pytest.approx(sides * 2 * np.pi * 50, rel=0.05)
        assert abs(np.cos(elements[:, 2] - np.angle(offsets))).min() > 0.9


def test_crossings_count_the_strokes_in_each_direction():
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    cv2.circle(canvas, (88, 88), 80, 255, 3)
    for radius in 40, 60:
        cv2.ellipse(canvas, (88, 88), (radius, radius), 0, 100, 250, 255, 3)
    (counts,) = count_crossings(skeleton_and_contour(canvas)[0], np.full((1, 2), 88, np.float32))
    degrees = np.arange(SECTORS) * 360 / SECTORS
    assert counts[(degrees > 112) & (degrees < 238)] == pytest.approx(3, abs=0.3)
    assert counts[(degrees < 88) | (degrees > 262)] == pytest.approx(1, abs=0.2)


def test_the_words_axes_leave_out_what_varies_within_a_class():
    random = np.random.default_rng(0)
    parts = random.normal(size=(300, 40)).astype(np.float32)
    first, second = parts * 10, parts * 10
    first[:, :4], second[:, :4] = random.normal(0, 14, (2, 300, 4))
    principal, learned = (abs(_axes(first, twins)) for twins in ([], [(first, second)]))
    assert principal[:4].mean() > 0.8 * principal[4:].mean()
    assert learned[:4].mean() < 0.2 * learned[4:].mean()


def bags_of(words, classes):
    drawings = np.column_stack([np.arange(len(words)), np.zeros(len(words), int)])
    return Bags(Incidence.from_array(np.array(words, bool)), drawings, np.array(classes))


@pytest.mark.parametrize(
    ("rows", "variant", "expected"),
    [
        ("class", "gl", "1110 0011"),
        ("class", "dgl", "1100 0011"),
        ("class", "ndgl", "0010 0000"),
        ("image", "gl", "1100 1100 1010 0011"),
        ("image", "dgl", "1100 1100 1000 0011"),
        ("image", "ndgl", "0000 0000 0010 0000"),
    ],
)
def test_words_are_filtered_by_their_frequency_in_their_own_class(rows, variant, expected):
    bags = bags_of([[1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1]], [0, 0, 0, 1])
    crosses = tabulate(bags, rows, variant, 0.5).crosses.to_array().astype(int)
    assert " ".join("".join(map(str, row)) for row in crosses) == expected


@pytest.mark.parametrize("rows", ["style", "image"])
def test_like_drawings_share_a_row_by_style_or_when_there_are_too_many(rows, monkeypatch):
    monkeypatch.setattr("symbols.recognition.filtering.MAX_ROWS", 2)
    bags = bags_of(np.tile([[1, 1, 0], [0, 1, 1]], (12, 1)), [0] * 24)
    assert sorted(tabulate(bags, rows, "dgl", 0.3).crosses.to_array().tolist()) == [
        [0, 1, 1],
        [1, 1, 0],
    ]


def test_each_duel_equals_kernel_ridge_regression():
    random = np.random.default_rng(0)
    words, query = random.random((15, 60)) < 0.3, random.random(60) < 0.3
    classes = np.repeat([0, 1, 2], [3, 5, 7])
    bags = bags_of(words, classes)
    judge = Judge(bags, tabulate(bags, "image", "gl", 0), "vote", 1).trained()
    kernel = cosine_similarity(np.vstack([words, query]) * np.sqrt(judge.weights)) ** 1.5

    def margin(own, rival):
        rows = np.flatnonzero(np.isin(classes, [own, rival]))
        ridge = KernelRidge(0.05, kernel="precomputed")
        ridge.fit(kernel[np.ix_(rows, rows)], np.where(classes[rows] == own, 1, -1))
        return ridge.predict(kernel[-1:, rows])[0]

    expected = [min(margin(own, rival) for rival in range(3) if rival != own) for own in range(3)]
    assert judge(np.flatnonzero(query)).merits == pytest.approx(expected, abs=1e-4)


def test_the_descents_weights_follow_the_entropy_of_a_words_classes():
    words = np.random.default_rng(0).random((15, 60)) < 0.3
    words[:, 0], words[:, 1], words[:, 2] = False, np.arange(15) == 4, True
    classes = np.repeat([0, 1, 2], [3, 5, 7])
    frequencies = [words[classes == number, 1:].mean(axis=0) for number in range(3)]
    holders = np.exp(np.r_[0, entropy(frequencies)])
    assert holders[:3] == pytest.approx([1, 1, 3])
    assert specificity(bags_of(words, classes)) == pytest.approx(np.log(4 / (holders + 0.5)) ** 2)


def test_calibration_recovers_the_true_probabilities():
    random = np.random.default_rng(0)
    merits = random.random((3000, 4))
    truths = (8 * merits + random.gumbel(size=merits.shape)).argmax(axis=1)
    fitted = Calibration.fit([Verdict(each, each[0]) for each in merits], truths)
    assert fitted.sharpness == pytest.approx(8, rel=0.1)
    assert fitted.min_familiarity == pytest.approx(0.05, abs=0.01)


def test_a_held_out_image_takes_its_copies_with_it():
    drawings = np.argwhere(np.ones((7, 4)))
    bags = Bags(Incidence.from_array(np.eye(28, dtype=bool)), drawings, drawings[:, 0] // 6)
    tested = []
    for kept, held_out in _folds(bags):
        assert set(bags.classes[kept]) == {0, 1}
        assert set(drawings[kept, 0]) & set(drawings[held_out, 0]) <= {6}  # the lone image
        tested += drawings[held_out].tolist()
    assert sorted(tested) == [[image, 0] for image in range(6)] + [[6, copy] for copy in range(4)]

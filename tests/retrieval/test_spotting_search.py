import pickle
from concurrent.futures import Executor, Future
from dataclasses import replace
from statistics import fmean, median

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from fca.errors import InputError
from symbols.retrieval import Hit, PageIndex
from symbols.retrieval.annotations import page_ap, read_occurrences, spotting_ap
from symbols.retrieval.boxes import Occurrence
from symbols.retrieval.evaluation import read_queries
from symbols.synthesis.pages import write_pages

CHANGES = {
    "none": lambda image: image,
    "larger": lambda image: image.resize([round(side * 1.6) for side in image.size]),
    "smaller": lambda image: image.resize([round(side * 0.6) for side in image.size]),
    "turned": lambda image: image.rotate(15, Image.BICUBIC, True, fillcolor=(205, 190, 155)),
    "grey": lambda image: image.convert("L"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_planted_motifs_are_found(index, queries, change):
    aps = [
        spotting_ap(index.search(CHANGES[change](Image.fromarray(pixels))), own, others)
        for own, others, pixels in map(queries.get, ["separator", "initial-s", "flag-disc"])
    ]
    assert fmean(aps) > 0.8


def test_one_threshold_serves_different_queries(index, queries, tmp_path):
    for own, others, pixels in map(queries.get, ["separator", "rosette", "line-filler"]):
        hits = index.search(pixels, threshold=0.5)
        assert hits[0].sheet == own.sheet
        assert len(hits) <= 1 + len(others) + 3  # its own place, and a few false alarms
        assert spotting_ap(hits, own, others) > 0.6
    absent = np.kron(np.indices((4, 5)).sum(axis=0) % 2, np.full((9, 9), 200))
    assert index.search(absent, threshold=0.5) == []


@pytest.mark.parametrize("shape", [(4, 4), (8, 8), (11, 20), (24, 24), (48, 48)])
def test_chance_stays_under_the_threshold_at_every_size(index, shape):
    noise = np.random.default_rng(0).normal(size=(5, *shape))
    blots = np.where(
        ndimage.gaussian_filter(noise - noise.mean((1, 2), keepdims=True), (0, 1, 1)) > 0, 210, 60
    )
    best = [index.search(blot.astype(np.uint8), top=1)[0].score for blot in blots]
    assert median(best) < 0.5


def test_a_copy_scores_high_whatever_its_size(index, queries):
    for own, _, pixels in queries.values():
        hit = index.search(pixels, top=1)[0]
        assert hit.sheet == own.sheet
        assert hit.rectangle == pytest.approx(own.rectangle, abs=3)
        assert hit.score > 0.85


@pytest.mark.parametrize("label", ["separator", "initial-s"])
def test_a_motif_that_fills_the_pages_still_scores_high(queries, tmp_path, label):
    crop = queries[label].pixels
    tile = np.pad(crop, ((6, 7), (6, 7), (0, 0)), "median")
    Image.fromarray(np.tile(tile, (14, 14, 1))).save(tmp_path / "full.png")
    hits = PageIndex.build(tmp_path, tmp_path / "index").search(crop, top=300, threshold=0.5)
    assert 190 <= len(hits) <= 210  # of 196


def test_a_tiny_motif_is_found_among_much_script(tmp_path):
    write_pages(tmp_path / "set", 30, seed=5)
    index = PageIndex.build(tmp_path / "set" / "pages", tmp_path / "index")
    tiny = [
        each for each in read_queries(tmp_path / "set", index)[0] if each.own.label == "separator"
    ]
    assert (
        fmean(spotting_ap(index.search(pixels), own, others) for own, others, pixels in tiny) > 0.85
    )


def test_a_slanting_crop_gives_an_upright_box(index, queries):
    own, _, pixels = queries["line-filler"]
    hit = index.search(CHANGES["turned"](Image.fromarray(pixels)), top=1)[0]
    assert hit.rectangle == pytest.approx(own.rectangle, abs=4)


def test_several_crops_find_what_each_does(index, queries):
    chosen = [queries["rosette"], queries["line-filler"]]
    hits = index.search([query.pixels for query in chosen], top=2)
    assert {hit.sheet for hit in hits} == {query.own.sheet for query in chosen}
    assert min(hit.score for hit in hits) > 0.9


@pytest.mark.parametrize("shape", [(4, 4), (4, 300), (300, 4), (1500, 2000)])
def test_extreme_queries_give_boxes_on_the_page(index, shape):
    query = np.full(shape, 220, np.uint8)
    query[: shape[0] // 2, : shape[1] // 2] = 30
    hits = index.search(query, top=5)
    assert hits
    for hit in hits:
        assert 0 <= hit.x < hit.x + hit.width <= 360
        assert 0 <= hit.y < hit.y + hit.height <= 440


def test_unusable_queries_are_refused(index):
    with pytest.raises(InputError, match="9 × 3 pixels; crop at least 4"):
        index.search(np.eye(3, 9))
    with pytest.raises(InputError, match="blank"):
        index.search(np.random.default_rng(0).normal(200, 1.5, (40, 40)))
    with pytest.raises(InputError, match="--keypoints"):
        index.search(np.eye(9), method="bow")


def test_blank_pages_hold_nothing(queries, tmp_path):
    Image.new("L", (200, 200), 255).save(tmp_path / "blank.png")
    index = PageIndex.build(tmp_path, tmp_path / "index")
    assert index.search(queries["rosette"].pixels, threshold=0.3) == []


def test_a_scrap_of_a_page_holds_no_other_motif(collection, queries, tmp_path):
    own = queries["rosette"].own
    with Image.open(collection / "pages" / own.page) as page:
        left, top = np.clip([own.x - 40, own.y - 30], 0, [240, 340]).tolist()
        page.crop((left, top, left + 120, top + 100)).save(tmp_path / "scrap.png")
    index = PageIndex.build(tmp_path, tmp_path / "index")
    found = {label for label, each in queries.items() if index.search(each.pixels, threshold=0.5)}
    assert found == {"rosette"}


class Posted(Executor):
    """Sends each task and its result through pickle, as a cluster would."""

    def submit(self, *task):
        function, *arguments = pickle.loads(pickle.dumps(task))
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        return future


def test_tasks_give_the_same_results_elsewhere(collection, index, queries, tmp_path):
    remote = PageIndex.build(collection / "pages", tmp_path, executor=Posted())
    query = queries["initial-s"].pixels
    assert remote.search(query, executor=Posted()) == index.search(query)


def test_the_protocol():
    own, first, second = (Occurrence(page, 1, 0, 0, 10, 10, "s") for page in "abc")
    boxes = [("a", 1), ("b", 3), ("b", 0), ("d", 0), ("c", 4), ("c", 0)]
    hits = [Hit(page, 1, x, 0, 10, 10, 0) for page, x in boxes]
    assert spotting_ap(hits, own, [first, second]) == pytest.approx((1 + 2 / 5) / 2)
    pages = [(page, 1) for page in "abcde"]
    assert page_ap(hits, own, [first, second], pages) == pytest.approx((1 + 2 / 3) / 2)
    assert page_ap(hits, own, [replace(own, x=50)], pages) is None
    assert spotting_ap([], own, [first]) == 0


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("999.jpg;s;1;1;9;9", "999.jpg"),
        ("001.jpg;;1;1;9;9", "label"),
        ("001.jpg;s;1;1;0;9", "width"),
    ],
)
def test_a_wrong_annotation_is_named(tmp_path, row, message):
    path = tmp_path / "boxes.csv"
    path.write_text(f"Page;Label;X;Y;Width;Height\n001.jpg;s;1;1;9;9\n{row}\n")
    with pytest.raises(InputError, match=f"boxes.csv, line 3: .*{message}"):
        read_occurrences(path, {("001.jpg", 1)})


def test_a_repeated_annotation_counts_once(tmp_path):
    path = tmp_path / "boxes.csv"
    path.write_text("Boxes\n\npage,label,x,y,width,height\n" + "a\\1.jpg,s,1,2,3,4\n" * 2)
    assert read_occurrences(path, {("a/1.jpg", 1)}) == [Occurrence("a/1.jpg", 1, 1, 2, 3, 4, "s")]

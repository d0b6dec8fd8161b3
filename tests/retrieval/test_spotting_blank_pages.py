"""Blank leaves have grain and stains, which must neither hide a motif nor pass for chance."""

import shutil

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from symbols.retrieval import PageIndex
from symbols.retrieval.features import is_blank


def paper(seed):
    random = np.random.default_rng(seed)
    stains = ndimage.zoom(random.normal(0, 9, (4, 4)), (110, 90))
    return (205 + stains + random.normal(0, 3, stains.shape)).clip(0, 255).astype(np.uint8)


def add_blanks(folder, names):
    folder.mkdir(exist_ok=True)
    for seed, name in enumerate(names):
        Image.fromarray(paper(seed)).save(folder / f"{name}.png")


def likely(index, crop):
    return {hit.page: hit.score for hit in index.search(crop, threshold=0.5)[::-1]}


def assert_searches_alike(index, clean, queries):
    for label in "separator", "rosette", "line-filler":
        crop = queries[label].pixels
        assert likely(index, crop) == pytest.approx(likely(clean, crop), abs=0.12)


def test_faint_lines_are_not_blank():
    page = paper(0)
    assert is_blank(page)
    page[20::40, 30:-30] -= 40
    page[21::40, 30:-30] -= 40
    assert not is_blank(page)


def test_blank_leaves_change_little(collection, index, queries, tmp_path):
    pages = shutil.copytree(collection / "pages", tmp_path / "pages")
    add_blanks(pages, [f"{n:03}v" for n in range(16)])  # every second page, from the first
    assert_searches_alike(PageIndex.build(pages, tmp_path / "index"), index, queries)


def test_an_index_of_flyleaves_learns_anew_from_the_book(collection, queries, tmp_path):
    pages = tmp_path / "pages"
    add_blanks(pages, ["a"])
    PageIndex.build(pages, tmp_path / "steps")
    add_blanks(pages, ["b"])
    assert PageIndex.build(pages, tmp_path / "steps").changes == (1, 0, 1, ())
    shutil.copytree(collection / "pages", pages, dirs_exist_ok=True)
    steps = PageIndex.build(pages, tmp_path / "steps")
    assert steps.changes == (10, 2, 0, ())
    crop = queries["separator"].pixels
    assert steps.search(crop) == PageIndex.build(pages, tmp_path / "whole").search(crop)


def test_blank_pages_that_come_later_are_not_taken_for_chance(copied, index, queries):
    pages, path = copied
    add_blanks(pages, range(100, 124))
    assert_searches_alike(PageIndex.build(pages, path), index, queries)

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from PIL import Image

from fca import storage
from fca.errors import FcaError, InputError
from symbols.retrieval import PageIndex, building, read_page


def finds_itself(index, query, page=None, number=1, factor=1):
    hit = index.search(query.pixels, 1)[0]
    assert hit.sheet == (page or query.own.page, number)
    assert np.divide(hit.rectangle, factor) == pytest.approx(query.own.rectangle, abs=3)


def test_an_update_takes_in_changes_only(copied, queries):
    pages, path = copied
    query = queries["rosette"]
    before = {shard: shard.stat().st_mtime_ns for shard in path.glob("*.shard")}
    assert PageIndex.build(pages, path).changes == (0, 0, 8, ())
    assert before == {shard: shard.stat().st_mtime_ns for shard in path.glob("*.shard")}

    (pages / "livre é").mkdir()
    (pages / query.own.page).rename(pages / "livre é" / "NEW.JPG")
    changed, removed, *_ = sorted(pages.glob("*.jpg"))
    Image.new("RGB", (50, 1), "white").save(changed)
    removed.unlink()
    index = PageIndex.build(pages, path)
    assert index.changes == (2, 3, 5, ())
    assert len(list(path.glob("*.shard"))) == 7
    finds_itself(PageIndex.open(path), query, "livre é/NEW.JPG")
    assert PageIndex.build(pages, path, max_side=300).changes == (7, 7, 0, ())


def test_a_shard_keeps_its_other_pages(copied, queries):
    pages, path = copied
    query = queries["rosette"]
    for number in range(20):
        Image.new("L", (20, 30), number).save(pages / f"z{number:02}.png")
    (pages / query.own.page).rename(pages / "z00z.jpg")
    PageIndex.build(pages, path)
    (pages / "z00.png").unlink()
    index = PageIndex.build(pages, path)
    assert index.changes == (0, 1, 27, ())
    finds_itself(index, query, "z00z.jpg")


@pytest.mark.parametrize("name", ["book.tif", "book.PDF"])
def test_pages_within_a_file(collection, queries, tmp_path, name):
    query = queries["rosette"]
    page = Image.fromarray(read_page(collection / "pages" / query.own.page))
    blank = Image.new("RGB", page.size, "white")
    blank.save(tmp_path / name, save_all=True, append_images=[page, blank], resolution=130)
    index = PageIndex.build(tmp_path, tmp_path / "index")
    assert [(page.width, page.height) for page in index.pages] == [(360, 440)] * 3
    finds_itself(index, query, name, 2)
    with pytest.raises(InputError, match="no page 4; its last is 3"):
        read_page(tmp_path / name, 4)


def test_a_large_scan_gives_boxes_in_its_own_pixels(collection, queries, tmp_path):
    query = queries["rosette"]
    page = Image.fromarray(read_page(collection / "pages" / query.own.page)).resize((2880, 3520))
    page.save(tmp_path / "scan.jpg")
    index = PageIndex.build(tmp_path / "scan.jpg", tmp_path / "index", max_side=800)
    assert index.size < 800_000
    x, y, width, height = np.multiply(query.own.rectangle, 8)
    large = query._replace(pixels=np.asarray(page)[y : y + height, x : x + width])
    finds_itself(index, large, "scan.jpg", factor=8)


def test_broken_pages_are_reported_and_skipped(copied):
    pages, path = copied
    (pages / "cut.jpg").write_bytes((pages / "001.jpg").read_bytes()[:3000])
    (pages / "empty.png").touch()
    (pages / "text.pdf").write_text("not a PDF")
    index = PageIndex.build(pages, path)
    assert len(index) == 8
    for name, reason in zip(["cut", "empty", "text"], index.changes.skipped, strict=True):
        assert name in reason


def test_a_killed_run_leaves_a_usable_index_and_resumes(copied, queries):
    pages, path = copied
    for number in range(6):
        shutil.copy(pages / "001.jpg", pages / f"copy{number}.jpg")
    script = """
import os, sys
from symbols.retrieval import PageIndex
def die(stage, done, total):
    if stage == "Indexing pages" and done:
        os.kill(os.getpid(), 9)
PageIndex.build(*sys.argv[1:], progress=die)
"""
    assert subprocess.run([sys.executable, "-c", script, pages, path]).returncode == -signal.SIGKILL
    assert len(PageIndex.open(path)) == 9
    assert PageIndex.open(path).search(queries["rosette"].pixels)[0].score > 0.9
    assert PageIndex.build(pages, path).changes == (5, 0, 9, ())
    assert len(list(path.iterdir())) <= 14 + 2


def test_damage_is_named_and_mended(copied, queries):
    pages, path = copied
    next(path.glob("*.shard")).write_bytes(b"short")
    with pytest.raises(InputError, match="cut short; index the pages again"):
        PageIndex.open(path).search(queries["rosette"].pixels)
    assert PageIndex.build(pages, path).changes == (1, 1, 7, ())
    storage.save(path / "catalogue", "page index", 2, {}, {})
    with pytest.raises(InputError, match="format version 2"):
        PageIndex.open(path)


def test_mistakes_lose_nothing(copied, tmp_path):
    pages, path = copied
    with pytest.raises(InputError, match="already holds"):
        PageIndex.build(pages, pages)
    (tmp_path / "other").mkdir()
    with pytest.raises(InputError, match="holds no images"):
        PageIndex.build(tmp_path / "other", path)
    shutil.copy(pages / "001.jpg", tmp_path / "other" / "else.jpg")
    with pytest.raises(InputError, match="is the index of"):
        PageIndex.build(tmp_path / "other", path)
    with FileLock(path / "lock"), pytest.raises(InputError, match="another run"):
        PageIndex.build(pages, path)
    assert len(PageIndex.open(path)) == 8


def test_another_volume_or_one_file_does_not_replace_the_pages(copied, tmp_path):
    pages, path = copied
    PageIndex.build(pages, path)
    (tmp_path / "volume 2").mkdir()
    shutil.copy(pages / "002.jpg", tmp_path / "volume 2" / "001.jpg")
    for other in tmp_path / "volume 2", pages / "001.jpg":
        with pytest.raises(InputError, match="is the index of other pages"):
            PageIndex.build(other, path)
    assert len(PageIndex.open(path)) == 8


def test_a_catalogue_that_cannot_be_used_is_left_alone(copied, tmp_path):
    pages, path = copied
    (path / "catalogue").write_text("cut short")
    with pytest.raises(InputError, match=r"damaged.*name a new or empty folder"):
        PageIndex.build(pages, path)
    (notes := tmp_path / "notes").mkdir()
    (notes / "catalogue").write_text("my manuscripts")
    with pytest.raises(InputError, match="already holds catalogue"):
        PageIndex.build(pages, notes)
    assert [file.read_text() for file in notes.iterdir()] == ["my manuscripts"]


def test_tasks_of_any_size_give_the_same_hits(copied, queries, monkeypatch):
    pages, path = copied
    monkeypatch.setattr(building, "_PENDING_SHARDS", 3)
    for number in range(7):
        shutil.copy(pages / "001.jpg", pages / f"copy{number}.jpg")
    index, query = PageIndex.build(pages, path), queries["rosette"].pixels
    assert len(index) == 15
    assert index.search(query, n_jobs=1) == index.search(query, n_jobs=4)


def test_a_version_1_index_still_opens():
    stored = Path(__file__).with_name("version-1")
    index = PageIndex.open(stored / "index")
    assert [page[:4] for page in index.pages] == [("a.png", 1, 160, 200), ("b.png", 1, 160, 200)]
    hits = index.search(stored / "query.png", threshold=0.6)
    assert [hit.sheet for hit in hits] == [("a.png", 1), ("b.png", 1)]
    boxes = [(18, 95, 54, 54), (143, 97, 50, 49)]
    assert np.array([hit.rectangle for hit in hits]) == pytest.approx(np.array(boxes), abs=6)


def test_a_missing_extra_names_its_command(copied, monkeypatch):
    pages, path = copied
    monkeypatch.setitem(sys.modules, "pyhesaff", None)
    with pytest.raises(FcaError, match='pip install "pyhesaff>='):
        PageIndex.build(pages, path, keypoints=True)

import csv
import json
import re

import pytest
from PIL import Image


def test_the_documented_example(run, datasets, tmp_path):
    example, index = datasets / "pages", tmp_path / "index"
    built = json.loads(run("spot", "index", example / "pages", "-o", index, "--json").stdout)
    assert (built["pages"], built["added"], built["skipped"]) == (3, 3, [])
    assert built["bytes"] < 3 * 400_000 + 200_000
    result = run("spot", "search", index, example / "initial.png", "--threshold", 0.8)
    assert result.stdout.split()[:3] == ["page", "page", "number"]
    assert len(result.stdout.splitlines()) - 1 == (example / "boxes.csv").read_text().count("l-s,")


def test_a_box_as_json_csv_and_gallery(run, copied, queries, tmp_path):
    pages, index = copied
    own, name = queries["rosette"].own, "=<img src=x>&.jpg"
    (pages / own.page).rename(pages / name)
    run("spot", "index", pages, "-o", index)
    search = "spot", "search", index, name, "--box", ",".join(map(str, own.rectangle)), "--top", 6
    hits = json.loads(run(*search, "--json", "-o", tmp_path / "hits.html").stdout)["hits"]
    assert list(hits[0].values())[:6] == [
        name,
        1,
        *(pytest.approx(v, abs=2) for v in own.rectangle),
    ]
    rows = list(csv.DictReader(run(*search, "--csv").stdout.splitlines()))
    assert [float(row["score"]) for row in rows] == [hit["score"] for hit in hits]
    assert rows[0]["page"] == "'" + name
    for style in "csv", "json":
        printed = run(
            *search, f"--{style}", "-o", path := tmp_path / f"hits.{style.upper()}"
        ).stdout
        assert path.read_text("utf-8-sig").strip() == printed.strip()
    page = (tmp_path / "hits.html").read_text()
    assert "<img src=x>" not in page
    assert "=&lt;img src=x&gt;&amp;.jpg" in page
    assert sorted(re.findall(r'id="place-(\d)"', page)) == re.findall(r'"#place-(\d)"', page)
    assert page.count("<rect") == 12


def test_a_gallery_without_the_originals(run, collection, copied, queries, tmp_path):
    pages, index = copied
    run("spot", "index", pages, "-o", index)
    pages.rename(tmp_path / "elsewhere")
    Image.fromarray(queries["rosette"].pixels).save(query := tmp_path / "query.png")
    result = run("spot", "search", index, query, "-o", tmp_path / "hits.html")
    assert result.exit_code == 0
    assert "Not shown" in result.stderr


def test_a_gallery_puts_no_boxes_on_a_changed_page(run, copied, tmp_path):
    pages, index = copied
    run("spot", "index", pages, "-o", index)
    (pages / "002.jpg").replace(pages / "001.jpg")
    result = run("spot", "search", index, pages / "003.jpg", "-o", tmp_path / "hits.html")
    for text in result.stderr, (tmp_path / "hits.html").read_text():
        assert "001.jpg has changed since it was indexed" in text
        assert "003.jpg has changed" not in text


def test_an_odd_name_stays_on_its_line(run, copied):
    pages, index = copied
    page = (pages / "001.jpg").rename(pages / "a\nb\x1b]0;c.jpg")
    run("spot", "index", pages, "-o", index)
    _, row = run("spot", "search", index, page, "--top", 1).stdout.splitlines()
    assert row.startswith("a?b?]0;c.jpg ")


def test_a_cut_tiff_gets_one_sentence(run, copied):
    pages, index = copied
    book, page = pages / "book.tif", Image.linear_gradient("L")
    page.save(book, save_all=True, append_images=[page], compression="tiff_lzw")
    book.write_bytes(book.read_bytes()[:-200])
    result = run("spot", "index", pages, "-o", index, "--json")
    assert "book.tif is damaged or cut short" in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_the_blank_one_of_several_crops_is_named(run, collection, index, tmp_path):
    Image.new("L", (9, 9)).save(blank := tmp_path / "blank.png")
    result = run("spot", "search", collection / "index", collection / "pages/001.jpg", blank)
    assert "Query 2 is blank" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--box 1,2,3", "four whole numbers"),
        ("--box 350,0,40,40", "within the page of 360 × 440"),
        ("--box 50,50,3,30", "at least 4"),
        ("--method sift", "No method is called 'sift'"),
        ("--threshold 40", "Scores reach only 1"),
        ("--threshold nan", "Scores reach only 1"),
        ("--top 0", "1<=x<=5000"),
        ("--sizes 2 1", "with the smaller first"),
        ("-o absent/hits.csv", "does not exist"),
        ("--page-number 2", "no page 2"),
        ("-o hits.jpg", "does not end in .html, .csv or .json"),
    ],
)
def test_mistakes(run, collection, index, options, message):
    page = collection / "pages" / "001.jpg"
    result = run("spot", "search", collection / "index", page, *options.split())
    assert result.exit_code
    assert message in result.stderr


def test_evaluate(run, copied, tmp_path):
    pages, index = copied
    table = pages.parent / "queries.csv"
    lines = table.read_text().splitlines()
    table.write_text("\n".join([*lines[:3], "001.jpg,unique,50,50,30,30"]))
    options = "--index", index, "--methods", "Dense", "-o", tmp_path / "sizes.svg", "--json"
    result = run("spot", "evaluate", pages.parent, *options)
    dense = json.loads(result.stdout)["methods"]["dense"]
    assert dense["queries"] == 2
    assert dense["spotting_map"] > 0.8
    assert list(dense["classes"]) == [lines[1].split(",")[1]]
    assert "no other occurrence" in result.stderr
    assert "Area of the query" in (tmp_path / "sizes.svg").read_text()

"""Whatever is done to a valid file, each reader gives a sound result or one sentence."""

import io
import random
import re
import zipfile
from datetime import datetime

import numpy as np
import pytest
from xlsxwriter import Workbook

from fca import Context, FcaError, Scale, Scaling
from fca.drawing.layouts.saved import saved
from fca.rules import Exploration, Implication, follows, read_implications

SMALL = Context([[1, 1, 0], [1, 0, 0], [0, 1, 1], [0, 0, 1]], ["g", "é", "7", "j k"], "abc")
VALUES = {
    "name": ["g", "h", "i", "j"],
    "kind": ["oak", "elm", "NA", "oak"],
    "size": [1.5, 1200.25, None, 3],
    "cost": ["$5", "$7", "$12", ""],
    "ok": ["yes", "no", "yes", "no"],
    "uses": ["fuel;nuts", "fuel", "nuts", ""],
    "seen": ["1850-02-01", "2020-11-30", "", "1999-01-01"],
}
ROWS = [list(VALUES), *zip(*VALUES.values(), strict=True)]
PIECES = [
    *"\0\t\n\r\x0c\x1b\x85 \"'#,-.;<=>[\\]{|}0X²٣\ufeff",
    *["", "-1", "1e999", "nan", "inf", "NaN", "null", "true", "[]", "{}", '""', "[[1]]", "NA"],
    *["2147483648", "9" * 19, "9" * 400, "9" * 5000, "[" * 5000, "x" * 5000, "\\ud800", "&#0;"],
    *["Total", "Note: ", "sep=", "1,234", "1.234", "5%", "XFD1048576", "ZZZZZZZ9", "A0"],
]


def mutated_text(data, rng):
    parts = re.findall(rng.choice([rb"\w+|\W", rb'"[^"]*"|\w+|\W', rb".*\n?"]), data) or [b""]
    place, other = rng.randrange(len(parts)), rng.choice(parts)
    piece = rng.choice(PIECES).encode()
    own = parts[place]
    parts[place] = rng.choice(
        [b"", piece, piece, own + piece, other, own + other, rng.randbytes(1)]
    )
    return b"".join(parts[: place + 1] if rng.random() < 0.05 else parts)


def mutated(data, rng):
    """One to three changes, which in a zip are mostly made to a member."""
    if data.startswith(b"PK") and rng.random() < 0.8:
        stream = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
            names = old.namelist()
            chosen = rng.choice(names + [name for name in names if "sheet" in name] * 10)
            for name in names:
                content = old.read(name)
                new.writestr(
                    zipfile.ZipInfo(name), mutated(content, rng) if name == chosen else content
                )
        return stream.getvalue()
    for _ in range(rng.randint(1, 3)):
        data = mutated_text(data, rng)
    return data


def require_sound(context):
    assert (len(context.objects), len(context.attributes)) == context.shape
    assert context.to_array().sum() == context.crosses
    assert (context.rows.items >= 0).all()
    "".join(context.objects + context.attributes).encode()


def context_case(format):
    return (
        lambda path: SMALL.write(path, format, lossy=True),
        lambda path: require_sound(Context.read(path, format)),
    )


def write_values(path):
    separator = "\t" if path.suffix == ".tsv" else ","
    lines = (separator.join(str(cell or "") for cell in row) for row in ROWS)
    path.write_text("\n".join(["Trees", *lines, 'Note: "a draft"\n']))


def write_workbook(path):
    with Workbook(path) as book:
        book.set_properties({"created": datetime(2020, 1, 1)})  # so that the bytes repeat
        sheet = book.add_worksheet()
        sheet.merge_range("A1:E1", "Trees")
        for row, cells in enumerate(ROWS, 1):
            sheet.write_row(row, 0, cells)
        sheet.write("H2", "planted")
        sheet.write_column("H3", [45000, 45001.5], book.add_format({"num_format": "yyyy-mm-dd"}))


def write_scales(path):
    scales = {
        "kind": Scale("ordinal", ["elm", "oak"], descending=True, missing=["NA"]),
        "size": Scale("interordinal", bins=2, mark_missing=True),
        "cost": Scale("binned", [6, 10.5], missing=[-99]),
        "ok": "cross",
        "uses": Scale("multiple", separator=";"),
        "seen": Scale("binned", ["1900-01-01"]),
    }
    Scaling(scales, "name").write(path)


def write_exploration(path):
    exploration = Exploration(SMALL.subcontext(["g", "é"]))
    exploration.accept()
    exploration.refute("new", ["a", "c"])
    exploration.save(path)


def read_exploration(path):
    exploration = Exploration.open(path)
    assert all(exploration.context.holds(*each[:2]) for each in exploration.implications)
    str(exploration.question)


def read_layout(path):
    assert np.isfinite(saved(path, DIAGRAM)).all()


def read_table(path):
    require_sound(Context.read(path))


DIAGRAM = SMALL.lattice().draw().diagram
CASES = {
    **{f"a.{format}": context_case(format) for format in ["cxt", "cex", "slf", "csv", "json"]},
    "a.dat": context_case("fimi"),
    "pairs.csv": context_case("pairs"),
    "baskets.csv": context_case("baskets"),
    "fcapy.json": context_case("fcapy"),
    "values.csv": (write_values, read_table),
    "values.tsv": (write_values, read_table),
    "values.xlsx": (write_workbook, read_table),
    "scales.toml": (write_scales, lambda path: require_sound(Scaling.read(path).apply(VALUES))),
    "basis.json": (
        lambda path: SMALL.subcontext(["g", "é"]).implications().write(path),
        lambda path: "".join(follows(read_implications(path), "a", "z").counterexample).encode(),
    ),
    "a.exploration": (write_exploration, read_exploration),
    "layout.json": (lambda path: SMALL.lattice().export(path), read_layout),
}


@pytest.mark.parametrize("name", CASES)
def test_a_mutated_file_is_read_or_refused_in_one_line(tmp_path, name):
    write, read = CASES[name]
    path, rng, messages = tmp_path / name, random.Random(name), []
    write(path)
    read(path)
    valid = path.read_bytes()
    for _ in range(200):
        path.write_bytes(mutated(valid, rng))
        try:
            read(path)
        except FcaError as error:
            messages.append(str(error))
    assert messages
    assert [text for text in messages if not text.isprintable() or len(text) > 700] == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scales.toml", "a" + ".a" * 2000 + "=1", "nested too deeply"),
        ("scales.toml", "version = " + "9" * 5000, "too long a number"),
        ("scales.toml", "[columns.ok]\nscale = 0x" + "f" * 5000, "too long a number"),
        ("basis.json", '{"implications": [{"premise": [null], "conclusion": []}]}', "of names"),
        ("basis.json", "9" * 5000, 'no "implications"'),
        ("layout.json", "[" * 10**6, "nested too deeply"),
        ("layout.json", '{"nodes": [{"intent": [], "x": 1%s}]}' % ("0" * 400), "not a layout"),
        ("a.csv", 'a,b\n"' + "x" * 200_000 + '",1\n', "line 2: a cell is over 131,072"),
    ],
    ids=lambda value: value[:20],
)
def test_what_longer_fuzzing_found(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(FcaError, match=f"{name}.*{message}"):
        CASES[name][1](tmp_path / name)


@pytest.mark.parametrize("conclusion", ["c", "unknown"])
def test_an_exploration_at_odds_with_its_examples_is_damaged(tmp_path, conclusion):
    exploration = Exploration(SMALL)
    exploration.answers.append(Implication(("a",), (conclusion,), 2))
    exploration.save(tmp_path / "a.exploration")
    with pytest.raises(FcaError, match=r"a\.exploration is damaged"):
        Exploration.open(tmp_path / "a.exploration")

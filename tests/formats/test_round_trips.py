import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fca import Context, InputError

TARGETS = [
    *((f"out.{suffix}", None) for suffix in ["cxt", "CEX", "slf", "csv", "tsv", "xlsx", "json"]),
    ("out.json", "fcapy"),
]
AWKWARD = [
    *[
        "007",
        "NA",
        "=1+1",
        "'=1+1",
        "+high",
        "-5",
        "@home",
        "1",
        "X",
        "null",
        "1e3",
        "1,5",
        "Total",
    ],
    *["a;b", "a\tb", 'say "hi"', "<b>&amp;", "[Attributes]", "#", "≤ Å ✓ 象", "sep=;", "_x0041_"],
]
NAMES = st.sampled_from(AWKWARD) | st.text(max_size=4) | st.text("'=-\",;|\t\r\n a1", max_size=4)


@st.composite
def contexts(draw):
    objects, attributes = draw(st.lists(NAMES, max_size=4)), draw(st.lists(NAMES, max_size=4))
    cells = len(objects) * len(attributes)
    crosses = np.array(draw(st.lists(st.booleans(), min_size=cells, max_size=cells)), bool)
    return Context(crosses.reshape(len(objects), len(attributes)), objects, attributes)


@pytest.mark.parametrize(("name", "format"), [*TARGETS, ("out.dat", None), ("out.csv", "pairs")])
@settings(max_examples=150)
@given(contexts())
def test_a_context_comes_back_whole_or_is_refused(tmp_path_factory, name, format, context):
    path = tmp_path_factory.getbasetemp() / name
    path.unlink(missing_ok=True)
    try:
        context.write(path, format)
    except InputError:
        assert not path.exists()
        return
    back = Context.read(path, format)
    assert (back.attributes, back.to_array().tolist()) == (
        context.attributes,
        context.to_array().tolist(),
    )
    assert back.objects == context.objects or name == "out.dat"


@pytest.mark.parametrize(("name", "format"), TARGETS)
def test_awkward_names_stay_text(tmp_path, name, format):
    context = Context(np.tri(len(AWKWARD), dtype=bool), AWKWARD, AWKWARD[::-1])
    context.write(tmp_path / name, format)
    assert Context.read(tmp_path / name) == context


@pytest.mark.parametrize(("name", "format"), TARGETS)
def test_a_last_object_without_crosses_is_not_a_note(tmp_path, name, format):
    context = Context([[1, 1], [0, 0]], ["g", "Note: h"], "ab")
    context.write(tmp_path / name, format)
    assert Context.read(tmp_path / name) == context


def test_a_spreadsheet_is_given_no_formula(tmp_path):
    Context([[1, 0]], ["=1+1"], ["@a", "-5"]).write(tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["", "'@a", "-5"], ["'=1+1", "1", "0"]]


@pytest.mark.parametrize(
    ("name", "format", "objects", "cause"),
    [
        ("out.cxt", None, ["a\nb", "c"], "line break"),
        ("out.slf", None, [" a", "c"], "padded"),
        ("out.cex", None, ["a\x01", "c"], "control character"),
        ("out.json", None, ["a", "a"], "twice"),
        ("out.dat", None, ["a", "c"], "names"),
        ("out.csv", "pairs", ["a", "c"], "empty rows"),
        ("out.cxt", None, ["\ud800", "c"], "Unicode"),
        ("out.docx", None, ["a", "c"], "does not end in"),
    ],
)
def test_what_a_format_cannot_store_is_refused(tmp_path, name, format, objects, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        Context([[1], [0]], objects, ["m"]).write(tmp_path / name, format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "format"), TARGETS)
def test_a_cut_file_is_never_a_smaller_context(tmp_path, datasets, name, format):
    context, path = Context.read(datasets / "contexts/animals.cxt"), tmp_path / name
    context.write(path, format)
    whole = path.read_bytes().rstrip()
    for length in range(0, len(whole), 1 + len(whole) // 250):
        if name.endswith("sv") and b"\n" in whole[length - 1 : length + 1]:
            continue  # a table does not say how many rows it has
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=name):
            Context.read(path)


def test_public_files_give_their_known_counts(shared_data):
    folder = shared_data / "contexts/files"
    for name, *counts in list(csv.reader((folder / "expected.csv").read_text().splitlines()))[1:]:
        context = Context.read(folder / name)
        lattice = context.lattice()
        found = [*context.shape, context.crosses, len(lattice), len(lattice.edges)]
        assert found == list(map(int, counts)), name
    pairs, cex = (
        Context.read(folder / f"conexp-clj/digits{end}") for end in ["-pairs.csv", ".cex"]
    )
    assert all(set(pairs.intent(name)) == set(cex.intent(name)) for name in cex.objects)
    assert len(Context.read(folder / "fcapy/mango.csv").lattice()) == 22


def test_convert(run, tmp_path, datasets):
    animals, numbered = datasets / "contexts/animals.cxt", tmp_path / "animals.dat"
    assert '"objects": 10' in run("convert", animals, tmp_path / "a.xlsx", "--json").stdout
    assert Context.read(tmp_path / "a.xlsx") == Context.read(animals)
    assert "--lossy" in run("convert", animals, numbered).stderr
    assert run("convert", animals, numbered, "--lossy").exit_code == 0
    assert np.array_equal(Context.read(numbered).to_array(), Context.read(animals).to_array())
    assert "is the input too" in run("convert", numbered, numbered).stderr

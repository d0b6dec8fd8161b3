import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fca import Context, InputError

CLEAN = Context([[1, 0], [1, 1]], ["é", "a"], ["a", "b"])
CXT = "B\n\n2\n2\n\né\na\na\nb\nX.\nXX\n"


@given(
    st.lists(st.lists(st.integers(0, 30) | st.integers(0, 10**25), max_size=5), min_size=1),
    st.sampled_from([" ", "\t", "  "]),
    st.sampled_from(["\n", "\r\n", " \n", "\r"]),
    st.sampled_from(["ascii", "ascii", "ascii", "utf-8-sig", "utf-16"]),
    st.sampled_from([7, 1000, 2**32 + 1, 10**30]),
    st.booleans(),
)
def test_fimi_equals_a_naive_reading(tmp_path_factory, rows, gap, end, encoding, bound, last_end):
    rows = [[number % bound for number in row] for row in rows]
    text = end.join(gap.join(map(str, row)) for row in rows) + end * (last_end or not rows[-1])
    path = tmp_path_factory.getbasetemp() / "rows.dat"
    path.write_bytes(text.encode(encoding))
    numbers = sorted(set().union(*rows))
    context = Context.read(path)
    assert context.objects == tuple(str(row + 1) for row in range(len(rows)))
    assert context.attributes == tuple(map(str, numbers))
    assert context.to_array().tolist() == [[number in row for number in numbers] for row in rows]
    assert context.crosses == sum(len(set(row)) for row in rows)


@pytest.mark.parametrize("number", [2**32, 2**64, 2**64 + 1, 10**64])
def test_fimi_numbers_do_not_wrap_around(read, number):
    assert read(f"0 1 {number}", "big.dat").attributes == ("0", "1", str(number))


@pytest.mark.parametrize(
    "content",
    [
        CXT.replace("\n", "\r\n").encode("cp1252"),
        CXT.encode("utf-16"),
        "\ufeff" + CXT.replace("X", "x").rstrip(),
        "\nB\ntitle\n 2 \n2\ncomment\n  é \na\n\na\nb\n\nX .\nXX\n\n",
    ],
)
def test_cxt_as_people_save_it(read, content):
    assert read(content, "file.CXT") == CLEAN


def test_cex_identifiers_are_keys_and_layouts_are_skipped(read):
    content = """<ConceptualSystem><Contexts><Context><Attributes>
        <Attribute Identifier="7"><Name>a</Name></Attribute>
        <Attribute Identifier="0"><Name>b</Name></Attribute></Attributes><Objects>
        <Object><Name>é</Name><Intent><HasAttribute AttributeIdentifier="7"/></Intent></Object>
        <Object><Name>a</Name><Intent><HasAttribute AttributeIdentifier="0"/>
        <HasAttribute AttributeIdentifier="7"/></Intent></Object></Objects></Context></Contexts>
        <Lattices><Attributes><Attribute Identifier="1"/></Attributes></Lattices>
        </ConceptualSystem>"""
    assert read(content, "file.cex") == read(content, "file.cxt") == CLEAN
    with pytest.raises(InputError, match="line 5: <HasAttribute> refers to '0'"):
        read(content.replace(' Identifier="0"', ' Identifier="1"'), "file.cex")


def test_older_conexp_json_with_numbers_for_names(read):
    content = '{"attributes": [1, 2.50], "adjacency-list": [{"object": 9, "attributes": [2.50]}]}'
    assert read(content, "old.json") == Context([[0, 1]], ["9"], ["1", "2.50"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dat", "1 2\n3 -4\n", "line 2: '-4'"),
        ("a.dat", "1\n2\n1.5", "line 3: '1.5'"),
        ("a.dat", "9" * 5000, "line 1"),
        ("a.dat", "", "is empty"),
        ("a.cxt", b"\x89PNG\0\0\x81", "not text"),
        ("a.cxt", "\n \n", "line 1"),
        ("a.cxt", CXT.replace("X.", "X?"), "line 10: 'X?'"),
        ("a.cxt", CXT + "X.\n", "line 12: the file goes on"),
        ("a.cxt", CXT.replace("2", "-2", 1), "line 3: '-2' is not a count"),
        ("a.cxt", CXT.replace("2", "999999999999"), "line 11: the file ends before"),
        ("a.slf", "[Lattice]\n999999999999\n0\n[Objects]\n", "line 4: the file ends before"),
        ("a.slf", "[Lattice]\n1\n1\n[Objects]\ng\nh\n", "line 6: [Attributes] belongs here"),
        ("a.cex", '<!DOCTYPE a [\n<!ENTITY b "bb">]><a>&b;</a>', "line 2: XML entities"),
        ("a.cex", "<a>\n<b>\n</a>", "line 3: the XML is cut off or malformed"),
        ("a.cex", "<a/>", "no <Contexts>"),
        ("a.json", '{"objects":\n[1,', "line 2"),
        pytest.param("a.json", "[" * 10**6, "nested too deeply", id="deep"),
        ("a.json", r'{"objects": ["\ud800"], "attributes": [], "incidence": []}', "valid Unicode"),
        ("a.json", '{"objects": [], "objects": []}', "'objects' twice"),
        ("a.dat", "milk bread", "--format baskets"),
        (
            "a.json",
            '{"objects": [1], "attributes": [], "incidence": [[1, 2]]}',
            "'2' is not listed",
        ),
        (
            "a.json",
            '{"objects": [null], "attributes": [], "incidence": []}',
            "'null' is not a name",
        ),
        (
            "a.json",
            '[{"ObjNames": [], "Params": {"AttrNames": []}}, {"Count": 99999999999, "Data": []}]',
            "has 0 entries",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_file_and_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=name) as error:
        read(content, name)
    assert message in str(error.value)


def test_options_for_tables_are_not_silently_ignored(read):
    with pytest.raises(InputError, match="leave out --sheet"):
        read(CXT, "a.cxt", sheet="one")


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_fimi_from_a_pipe_keeps_its_first_digit():
    source, sink = os.pipe()
    os.write(sink, b"12 3\n3\n")
    os.close(sink)
    context = Context.read(f"/dev/fd/{source}", "fimi")
    os.close(source)
    assert context.attributes == ("3", "12")

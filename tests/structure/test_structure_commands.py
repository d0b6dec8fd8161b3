import json

import pytest

from fca import Context, Lattice
from tests.brute import spelled


@pytest.fixture
def saved(tmp_path):
    def save(text, name="context.cxt"):
        spelled(text).write(tmp_path / name)
        return tmp_path / name

    return save


def test_query(run, saved):
    file = saved("1:a 2:b 3:abc")

    def query(*options):
        return json.loads(run("query", file, *options, "--json").stdout)

    of_a = query("-a", "a")
    assert (of_a["extent"], of_a["intent"]) == (["1", "3"], ["a"])
    assert of_a["broader"] == [{"extent": ["1", "2", "3"], "intent": [], "support": 3}]
    assert of_a["narrower"] == [{"extent": ["3"], "intent": ["a", "b", "c"], "support": 1}]
    assert query("-a", "a", "-a", "b")["intent"] == query("-a", "a, b")["intent"] == ["a", "b", "c"]
    assert query("--objects", "1,3") == of_a
    assert "with {b, c}: {3}" in run("query", file, "-a", "a").stdout


def test_a_name_may_hold_a_comma(run, tmp_path):
    Context([[1, 0, 0], [1, 0, 1], [0, 1, 1]], "123", ["a,b", "a", "b"]).write(tmp_path / "c.cxt")
    for typed, extent in ("a,b", ["1", "2"]), ("b,a", ["3"]), ('"a,b", b', ["2"]):
        result = run("query", tmp_path / "c.cxt", "-a", typed, "--json")
        assert json.loads(result.stdout)["extent"] == extent


def test_reduce(run, saved, tmp_path):
    file, output = saved("1:a 2:b 3:abc 4:a"), tmp_path / "out.cxt"
    result = json.loads(run("reduce", file, "-o", output, "--json").stdout)
    assert Context.read(output) == spelled("1:a 2:b")
    assert result["dropped_objects"] == {"3": [], "4": ["1"]}
    assert result["dropped_attributes"] == {"c": ["a", "b"]}
    assert "c = {a, b}" in run("reduce", file).stdout
    assert json.loads(run("reduce", file, "--clarify", "--json").stdout)["objects"] == 3
    assert run("reduce", file, "-o", file).exit_code == 1


def test_an_empty_reduction_is_written_and_drawn(run, saved, tmp_path):
    run("reduce", saved("1:a 2:a"), "-o", tmp_path / "empty.cxt")
    result = run("lattice", tmp_path / "empty.cxt", "-o", tmp_path / "one.svg", "--json")
    assert json.loads(result.stdout)["concepts"] == 1


def test_parts_and_joins(run, saved, tmp_path):
    file, output = saved("1:ab 2:ac 3:bc"), tmp_path / "out.cxt"
    for arguments, expected in [
        (["subcontext", "--having", "a", "--drop-attributes", "a"], "1:b 2:c"),
        (["subcontext", "-g", "1,3", "-a", "b"], "1:b 3:b"),
        (["transpose"], "a:12 b:13 c:23"),
        (["appose", saved("3:d 2: 1:", "right.cxt")], "1:ab 2:ac 3:bcd"),
        (["add", saved("4:c 5:ab", "new.cxt")], "1:ab 2:ac 3:bc 4:c 5:ab"),
    ]:
        assert run(arguments[0], file, *arguments[1:], "-o", output).exit_code == 0
        assert Context.read(output) == spelled(expected)


def test_adding_to_a_stored_iceberg(run, saved, tmp_path):
    spelled("1:ab 2:ac 3:bc").lattice(2).save(tmp_path / "old.lattice")
    run("add", tmp_path / "old.lattice", saved("4:ab 5:c"), "-o", tmp_path / "new.lattice")
    intents = {"".join(each.intent) for each in Lattice.open(tmp_path / "new.lattice")}
    assert intents == {"", "a", "b", "c", "ab"}


def test_new_baskets_need_not_name_every_item(run, tmp_path):
    (tmp_path / "old.dat").write_text("1 2\n2 3\n")
    (tmp_path / "new.dat").write_text("3\n")
    run("add", tmp_path / "old.dat", tmp_path / "new.dat", "-o", tmp_path / "all.cxt")
    assert Context.read(tmp_path / "all.cxt") == spelled("1:12 2:23 3:3")


def test_new_rows_of_a_table_are_scaled_like_the_old(run, datasets, tmp_path):
    whole, old, new = datasets / "tables/trails.csv", tmp_path / "old.cxt", tmp_path / "new.csv"
    lines, scales = whole.read_text().splitlines(keepends=True), tmp_path / "scales.toml"
    new.write_text("".join(lines[:1] + lines[-2:]))
    run("scale", whole, "-o", scales)
    context = Context.read(whole, scales=scales)
    context.subcontext(context.objects[:-2]).write(old)
    assert run("add", old, new, "-o", tmp_path / "all.cxt").exit_code == 1
    run("add", old, new, "--scales", scales, "-o", tmp_path / "all.cxt")
    assert Context.read(tmp_path / "all.cxt") == context


def test_arrows_and_aoc(run, saved):
    file = saved("1:ab 2:b 3:c")
    first = json.loads(run("arrows", file, "--json").stdout)["arrows"][0]
    assert first == {"object": ["1"], "down": ["c"], "up": ["c"], "double": ["c"]}
    rows = json.loads(run("aoc", file, "--json").stdout)["concepts"]
    assert [(row["own_objects"], row["own_attributes"], row["broader"]) for row in rows] == [
        (["2"], ["b"], []),
        (["3"], ["c"], []),
        (["1"], ["a"], [0]),
    ]
    assert json.loads(run("aoc", file, "--count", "--json").stdout) == {"concepts": 3, "edges": 1}

import json

import numpy as np
import pytest

import fca


@pytest.fixture
def animals(datasets):
    return datasets / "contexts" / "animals.cxt"


@pytest.fixture
def huge(tmp_path):
    """A context whose 2**40 concepts could never be built."""
    fca.Context(~np.eye(40, dtype=bool)).write(tmp_path / "huge.cxt")
    return tmp_path / "huge.cxt"


@pytest.fixture
def nodes(run, tmp_path):
    def exported(*arguments):
        result = run("lattice", *arguments, "-o", tmp_path / "out.json", "--json")
        assert result.exit_code == 0, result.output
        found = json.loads((tmp_path / "out.json").read_bytes())["nodes"]
        assert json.loads(result.stdout)["concepts"] == len(found)
        return found

    return exported


@pytest.mark.parametrize("name", ["out.pdf", "out.html"])
def test_an_oversized_drawing_is_refused_before_it_is_built(run, huge, name):
    result = run("lattice", huge, "-o", huge.with_name(name))
    assert result.exit_code == 1
    assert all(
        word in result.stderr for word in (name, "--min-support", "--top", "--aoc", "--around")
    )
    assert not huge.with_name(name).exists()


def test_each_suggested_remedy_works(nodes, huge):
    assert len(nodes(huge, "--min-support", 39)) == 41
    assert len(nodes(huge, "--top", 100)) == 41
    assert len(nodes(huge, "--aoc", "--min-support", 2)) == 40
    assert len(nodes(huge, "--around", "0,1")) == 41


def test_concepts_are_named_by_attributes_or_by_objects(nodes, animals):
    found = nodes(animals, "--highlight", "flies, lays eggs", "--highlight", "otter")
    marked = sorted(node["intent"] for node in found if node.get("highlighted"))
    assert marked == [["flies", "lays eggs"], ["swims", "hunts", "has fur"]]


def test_a_number_can_name_an_object(nodes, huge):
    (centre,) = (node for node in nodes(huge, "--around", "object:3") if node.get("highlighted"))
    assert centre["extent"] == ["3"]


def test_options_reach_the_drawing(run, animals, tmp_path):
    options = "--nested", "flies,swims", "--colour-by", "lift", "--no-supports", "--title", "Zoo"
    run("lattice", animals, "--min-support", 2, "-o", tmp_path / "cli.svg", *options)
    lattice = fca.Context.read(animals).lattice(2)
    same = lattice.draw(nested=["flies", "swims"], colour_by="lift", supports=False, title="Zoo")
    assert same.to_svg() in (tmp_path / "cli.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "out.jpg"], "out.jpg does not end in a lattice format"),
        (["-o", "out.svg", "--layout", "round"], "no layout 'round'"),
        (["-o", "out.svg", "--layout", "gone.json"], "gone.json"),
        (["-o", "out.svg", "--highlight", "swim"], "did you mean 'swims'"),
        (["-o", "out.svg", "--highlight", "oter"], "did you mean 'otter'"),
        (["-o", "out.svg", "--size-by", "age"], "no measure named 'age'"),
        (["-o", "out.svg", "--aoc", "--around", "flies"], "not both"),
        (["-o", "out.svg", "--aoc", "--min-support", "9"], "lower --min-support"),
        (["-o", "out.svg", "--top", "4", "--highlight", "otter"], "not among the concepts"),
        (["-o", "out.lattice", "--aoc"], "--aoc is for a diagram"),
        (["--labels", "full"], "--labels is for a diagram"),
    ],
)
def test_mistakes_are_named(run, animals, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run("lattice", animals, *arguments)
    assert result.exit_code
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_dot_layout_says_what_it_needs(run, animals, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("lattice", animals, "-o", tmp_path / "out.svg", "--layout", "dot")
    assert "needs the Graphviz program" in result.stderr

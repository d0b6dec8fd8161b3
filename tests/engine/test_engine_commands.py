import csv
import json

import numpy as np
import pytest

import fca
from fca.listing import set_table
from tests import naive


@pytest.fixture
def animals(datasets):
    return datasets / "contexts" / "animals.cxt"


def test_info(run, animals):
    facts = json.loads(run("info", animals, "--json").stdout)
    assert facts == {"objects": 10, "attributes": 6, "crosses": 30, "density": 0.5}


def test_lattice_is_stored_and_reopened(run, animals, tmp_path):
    stored = tmp_path / "animals.lattice"
    for arguments in ("lattice", animals, "-o", stored), ("lattice", stored), ("info", stored):
        facts = json.loads(run(*arguments, "--json").stdout)
        assert (facts["concepts"], facts["edges"]) == (20, 35)


@pytest.mark.parametrize("option", ["--min-support=5", "--min-support=50%", "--top=4"])
def test_icebergs(run, animals, option):
    for command in ["lattice"], ["concepts", "--count"]:
        facts = json.loads(run(*command, animals, option, "--json").stdout)
        assert (facts["concepts"], facts["min_support"]) == (4, 5)


@pytest.mark.parametrize("min_support", [0, 3, 99])
def test_listed_concepts_equal_the_api(run, tmp_path, monkeypatch, min_support):
    monkeypatch.setattr(set_table, "_NAMES_PER_PIECE", 50)
    names = ["a,b", 'say "é"', "%s", "{", *"wxyz"]
    context = fca.Context(naive.random_table(40, 8, 0.6), attributes=names)
    context.write(tmp_path / "c.cxt")
    result = run("concepts", tmp_path / "c.cxt", "--json", "--min-support", min_support)
    assert json.loads(result.stdout)["concepts"] == [
        {"support": each.support, "intent": list(each.intent), "extent": list(each.extent)}
        for each in context.concepts(min_support)
    ]


def test_names_stay_text_in_a_spreadsheet(run, tmp_path):
    fca.Context([[1, 1]], ["=1+1"], ["a, b", "c"]).write(tmp_path / "c.cxt")
    run("concepts", tmp_path / "c.cxt", "-o", tmp_path / "c.csv")
    assert list(csv.reader((tmp_path / "c.csv").read_text("utf-8-sig").splitlines())) == [
        ["support", "intent", "extent"],
        ["1", '{"a, b", c}', "{=1+1}"],
    ]


@pytest.mark.parametrize(("command", "output"), [("lattice", "o.lattice"), ("concepts", "o.csv")])
def test_mistakes_get_one_sentence_and_write_nothing(run, animals, tmp_path, command, output):
    truncated, large = tmp_path / "truncated.cxt", tmp_path / "large.cxt"
    truncated.write_bytes(animals.read_bytes()[:-20])
    fca.Context(~np.eye(12, dtype=bool)).write(large)
    for arguments, cause in (
        ([truncated], "truncated.cxt"),
        ([tmp_path / "missing.cxt"], "missing.cxt"),
        ([large, "--max-concepts", 100], "--min-support"),
        ([large, "--min-support", "lots"], "'lots'"),
        ([large, "-o", tmp_path / "absent" / output], "absent"),
        ([large, "-o", tmp_path / "o.xyz"], "o.xyz"),
    ):
        result = run(command, "-o", tmp_path / output, *arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr.splitlines()[-1]
        assert set(tmp_path.iterdir()) == {truncated, large}


def test_a_stored_iceberg_keeps_its_support(run, animals, tmp_path):
    stored = tmp_path / "iceberg.lattice"
    run("lattice", animals, "--min-support", 5, "-o", stored)
    for command in ["concepts", "--count"], ["lattice", "--top", 100]:
        assert json.loads(run(*command, stored, "--json").stdout)["concepts"] == 4
    assert json.loads(run("lattice", stored, "--min-support=0", "--json").stdout)["concepts"] == 20


@pytest.mark.parametrize("command", ["concepts", "implications", "rules", "generators"])
def test_every_listing_of_a_stored_iceberg_keeps_its_support(run, animals, tmp_path, command):
    stored = tmp_path / "top.lattice"
    run("lattice", animals, "--min-support", 3, "-o", stored)
    kept = run(command, stored).stdout
    assert kept == run(command, animals, "--min-support", 3).stdout
    assert kept != run(command, stored, "--min-support", 0).stdout

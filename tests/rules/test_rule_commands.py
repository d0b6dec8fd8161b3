import csv
import json

import pytest

from fca import Context
from tests.brute import random_context, spelled


@pytest.fixture
def saved(tmp_path):
    def save(context, name="context.json"):
        (spelled(context) if isinstance(context, str) else context).write(tmp_path / name)
        return tmp_path / name

    return save


def test_implications(run, saved):
    file = saved("1:ab 2:a")
    expected = {"implications": [{"premise": [], "conclusion": ["a"], "support": 2}]}
    assert json.loads(run("implications", file, "--json").stdout) == expected
    assert run("implications", file).stdout == "{} -> {a}  support 2\n"
    assert json.loads(run("implications", file, "--min-support", 3, "--json").stdout) == {
        "implications": []
    }


def test_an_impossible_premise_implies_everything(run, saved):
    file = saved("1:a 2:b 3:c")
    assert "{a, b} -> everything  support 0" in run("implications", file).stdout
    listed = json.loads(run("implications", file, "--json").stdout)["implications"]
    assert {"premise": ["a", "b"], "conclusion": ["c"], "support": 0} in listed


def test_proper_premises_and_counting(run, saved):
    file = saved("1:abc 2:bc 3:c 4:")
    assert run("implications", file, "--basis", "proper", "--top", 1).stdout == (
        "{b} -> {c}  support 2\n"
    )
    assert json.loads(run("implications", file, "--count", "--json").stdout) == {"implications": 2}


def test_rules(run, saved):
    file = saved("1:ab 2:ab 3:ab 4:a")
    assert run("rules", file).stdout == "{a} -> {b}  support 3  confidence 0.75  lift 1\n"
    strict = run("rules", file, "--min-confidence", 0.8, "--json")
    assert json.loads(strict.stdout) == {"rules": []}
    assert "--exact" in strict.stderr
    assert run("rules", file, "--exact", "--top", 1).stdout.startswith("{} -> {a}  support 4")


def test_names_stay_text_in_a_spreadsheet(run, saved, tmp_path):
    file = saved(Context([[1, 1], [1, 0]], "12", ["=1+1", 'a "b", 100%']))
    run("rules", file, "-o", tmp_path / "rules.csv")
    (row,) = csv.DictReader((tmp_path / "rules.csv").read_text().splitlines())
    assert (row["premise"], row["conclusion"]) == ("{=1+1}", '{"a \\"b\\", 100%"}')


def test_generators(run, saved):
    file = saved("1:a 2:b 3:abc")
    one = json.loads(run("generators", file, "-a", "a,b", "--json").stdout)["generators"]
    assert [row["generator"] for row in one] == [["c"], ["a", "b"]]
    every = json.loads(run("generators", file, "--json").stdout)["generators"]
    assert len(every) == 5
    assert all(row in every for row in one)


def test_check(run, saved, tmp_path):
    file, basis = saved("1:a 2:b 3:abc"), tmp_path / "basis.json"
    assert run("check", file, "--if", "a,b", "--then", "c").stdout == "{a, b} -> {c} holds.\n"
    assert "1 has {a} and lacks {b}" in run("check", file, "--if", "a", "--then", "b").stdout
    run("implications", file, "-o", basis)

    def follows(premise, conclusion):
        options = "--follows-from", basis, "--if", premise, "--then", conclusion, "--json"
        return json.loads(run("check", *options).stdout)

    assert follows("c", "a")["follows"]
    assert follows("a", "c") == {
        "follows": False,
        "counterexample": ["a"],
        "missing": ["c"],
        "objects": [],
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["implications", "--max-rules", 1], "--min-support"),
        (["implications", "-o", "out.xyz"], ".csv"),
        (["rules", "--min-confidence", 80], "80%"),
        (["rules", "--max-concepts", 2], "--max-concepts"),
        (["check", "--then", "m11"], "did you mean 'm1'"),
    ],
)
def test_a_mistake_is_one_sentence(run, saved, arguments, message):
    result = run(*arguments, saved(random_context(10, 6, 0.5)))
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_exploration_refuses_a_wrong_output_before_it_asks(run, tmp_path):
    result = run("explore", tmp_path / "e.exploration", "-a", "a,b", "-o", tmp_path / "out.docx")
    assert "does not end in" in result.stderr
    assert "Question" not in result.stderr

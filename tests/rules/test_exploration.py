import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, strategies

from cli.main import main
from fca import Context, InputError
from fca.rules import Exploration, explore
from tests.brute import Table, canonical_basis, contexts, random_context, spelled


def expert_of(domain):
    def expert(question):
        verdict = domain.holds(question.premise, question.conclusion)
        return bool(verdict) or (verdict.objects[0], verdict.counterexample)

    return expert


@given(contexts(8, 6), strategies.integers(0, 3))
def test_exploring_ends_with_the_basis_of_the_domain(domain, known):
    done = explore(domain.subcontext(domain.objects[:known]), expert_of(domain))
    expected = canonical_basis(Table(domain))
    assert {frozenset(p): {*p, *c} for p, c, _ in done.implications} == expected
    assert len(done.accepted) == len(expected)
    assert Table(done.context).intents() == Table(domain).intents()


def test_stopping_after_every_answer_changes_nothing(tmp_path):
    domain = random_context(9, 5, 0.5)
    start, expert = domain.subcontext(domain.objects[:2]), expert_of(domain)
    whole = explore(start, expert)
    for _ in whole.answers:
        turns = iter([expert, lambda _: None])
        resumed = explore(
            start, lambda question, turns=turns: next(turns)(question), path=tmp_path / "saved"
        )
    assert resumed.question is None
    assert (resumed.answers, resumed.context) == (whole.answers, whole.context)
    with pytest.raises(InputError, match="other examples"):
        explore(spelled("1:a"), expert, path=tmp_path / "saved")


@pytest.mark.parametrize(
    ("name", "attributes", "message"),
    [
        ("x", "a", "lacks {b}"),
        ("x", "abc", "has all of {c}"),
        ("1", "ab", "taken"),
        ("x", "abz", "no attribute named 'z'"),
    ],
)
def test_a_wrong_counterexample_changes_nothing(name, attributes, message):
    exploration = Exploration(spelled("1:abc 2:a 3:ac"))
    exploration.accept()
    question = exploration.question
    assert str(question) == "{a, b} -> {c}"
    with pytest.raises(InputError) as error:
        exploration.refute(name, list(attributes))
    assert message in str(error.value)
    assert (exploration.question, len(exploration.answers)) == (question, 1)


@pytest.mark.parametrize("answer", [False, "no", 1])
def test_an_unclear_answer_is_not_taken_for_yes(answer):
    with pytest.raises(InputError, match="answer True"):
        explore(spelled("1:a"), lambda _: answer)


def converse(lines, *arguments):
    typed = "".join(f"{line}\n" for line in lines)
    arguments = ["explore", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, typed, catch_exceptions=False)


def test_the_command_checks_saves_undoes_and_resumes(tmp_path):
    file, output = tmp_path / "start.cxt", tmp_path / "all.cxt"
    spelled("1:abc 2:a 3:ac").write(file)
    first = converse(["what", "y", "n", "x", "c", "u", "y", "y"], file, "--json")
    assert first.exit_code == 0
    assert "Answer y, n, u or q." in first.stderr
    assert "x is no counterexample" in first.stderr
    second = converse(["N", "x", ""], file, "--undo", "-o", output, "--json")
    assert "Question 2" in second.stderr
    result = json.loads(second.stdout)
    assert result["complete"]
    assert result["implications"] == [{"premise": [], "conclusion": ["a"], "support": 4}]
    assert Context.read(output) == spelled("1:abc 2:a 3:ac x:ab")
    assert converse([], result["saved"]).stdout == "{} -> {a}  support 4\n"


def test_the_command_begins_from_attributes_alone(tmp_path):
    file = tmp_path / "numbers.exploration"
    converse(["n", "2", "even, prime", "q"], file, "-a", "even,odd,prime")
    assert Exploration.open(file).context.intent("2") == ("even", "prime")


def test_the_command_never_overwrites_another_file(tmp_path):
    file = tmp_path / "start.cxt"
    spelled("1:a").write(file)
    saved = tmp_path / "saved.cxt"
    for options in ["--save", file], ["-o", file], ["--save", saved, "-o", saved]:
        assert converse(["y"], file, *options).exit_code == 1
    assert Context.read(file) == spelled("1:a")


def test_a_counterexample_must_respect_what_was_accepted():
    exploration = Exploration(spelled("1:ab 2:b 3:cd 4:d 5:ab"))
    assert str(exploration.question) == "{a} -> {b}"
    exploration.accept()
    with pytest.raises(InputError, match=r"contradicts the accepted \{a\} -> \{b\}"):
        exploration.refute("x", ["a", "c"])


def test_a_version_1_file_opens():
    saved = Exploration.open(Path(__file__).with_name("version-1.exploration"))
    assert saved.context.objects == ("duck", "carp")
    assert saved.context.intent("carp") == ("swims",)
    assert list(map(str, saved.implications)) == ["{} -> {swims}"]

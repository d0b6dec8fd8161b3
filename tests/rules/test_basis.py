import csv

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from fca import Context, InputError, LimitError
from fca.engine import memory
from fca.kernels import basis as kernels
from fca.rules import Implication, Implications, follows, read_implications
from tests.brute import Table, canonical_basis, contexts, entailed, random_context, spelled


def closures(basis):
    found = {frozenset(each.premise): {*each.premise, *each.conclusion} for each in basis}
    assert len(found) == len(basis)
    return found


@settings(max_examples=300)
@given(contexts(12, 8), strategies.integers(0, 4))
def test_basis_equals_brute_force(context, min_support):
    table, basis = Table(context), context.implications(min_support)
    expected = canonical_basis(table)
    assert closures(basis) == {
        p: c for p, c in expected.items() if len(table.extent(p)) >= min_support
    }
    for each in basis:
        assert each.support == len(table.extent(each.premise))
        assert not set(each.premise) & set(each.conclusion)
        assert list(each.premise) == sorted(each.premise)
    assert (np.diff(basis.supports) <= 0).all()


def pseudo_intents_by_size(table, min_support):
    """A frequent pseudo-intent is the saturation of an intent and one more attribute."""
    intents = {intent for intent in table.intents() if len(table.extent(intent)) >= min_support}
    waiting = {intent | {m} for intent in intents for m in table.attributes - intent} | {
        frozenset()
    }
    waiting = {part for part in waiting if len(table.extent(part)) >= min_support}
    basis = {}
    for size in range(len(table.attributes)):
        for part in [part for part in waiting if len(part) == size]:
            grown = part.union(*(closure for other, closure in basis.items() if other < part))
            if grown != part:
                waiting.add(grown)
            elif part not in intents and part != table.attributes:
                basis[part] = table.closure(part)
    return basis


@pytest.mark.parametrize(
    ("shape", "min_support"),
    [((6, 64, 0.5), 0), ((10, 70, 0.3), 0), ((40, 110, 0.08), 2), ((5, 600, 0.7), 1)],
)
def test_basis_over_several_words(shape, min_support):
    context = random_context(*shape)
    expected = pseudo_intents_by_size(Table(context), min_support)
    assert closures(context.implications(min_support)) == expected


def test_an_attribute_of_every_object_follows_from_nothing():
    context = spelled("1:ab 2:a")
    assert list(context.implications()) == [Implication((), ("a",), 2)]
    assert context.lattice().top.intent == ("a",)


def test_basis_sizes_of_the_benchmark(shared_data):
    folder = shared_data / "contexts/benchmark"
    rows = csv.DictReader((folder / "expected.csv").read_text().splitlines())
    expected = {row["file"]: int(row["canonical_basis"]) for row in rows if row["canonical_basis"]}
    assert {name: len(Context.read(folder / name).implications()) for name in expected} == expected


def test_limits():
    context = random_context(30, 12, 0.5)
    size, concepts = len(context.implications()), context.count_concepts()
    assert len(context.implications(max_rules=size, max_concepts=concepts)) == size
    with pytest.raises(LimitError, match="--max-rules"):
        context.implications(max_rules=size - 1)
    with pytest.raises(LimitError, match="--max-concepts"):
        context.implications(max_concepts=concepts - 1)


def test_too_little_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "UNGUARDED_BYTES", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 2000)
    with pytest.raises(LimitError, match="memory"):
        random_context(30, 12, 0.5).implications()


def test_an_endless_search_reports_progress_and_can_be_stopped(monkeypatch):
    outcomes, advance = [], kernels.advance
    monkeypatch.setattr(kernels, "advance", lambda *a: outcomes.append(advance(*a)) or outcomes[-1])

    def stop(*_):
        if kernels.PAUSED in outcomes:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Context(~np.eye(50, dtype=bool)).implications(max_concepts=None, progress=stop)


@given(contexts(), strategies.data())
def test_holds_and_follows_agree_with_the_definition(context, data):
    table, basis = Table(context), context.implications()
    premise, conclusion = (
        [m for m in context.attributes if data.draw(strategies.booleans())] for _ in "pc"
    )
    against = table.extent(premise) - table.extent(conclusion)
    assert set(basis.closure(premise)) == table.closure(premise)
    verdicts = [
        context.holds(premise, conclusion),
        follows(basis, premise, conclusion),
        follows(list(basis), premise, conclusion),
    ]
    assert set(verdicts[0].objects) == against
    for verdict in verdicts:
        assert bool(verdict) == (not against)
        if not verdict:
            example = set(verdict.counterexample)
            assert set(premise) <= example == entailed(basis, example)
            assert set(verdict.missing) == set(conclusion) - example != set()


def test_an_empty_conclusion_entails_nothing():
    assert Implications.of([("a", []), ("b", "c")]).closure("a") == ("a",)


def test_rules_are_a_sequence():
    basis = random_context(10, 6, 0.5).implications()
    assert [basis[n] for n in range(-len(basis), 0)] == list(basis)
    assert list(basis[1::2]) == list(basis)[1::2]
    with pytest.raises(IndexError):
        basis[len(basis)]
    with pytest.raises(InputError, match="support"):
        basis.sorted_by("lift")


def test_implications_are_read_back(tmp_path):
    table = random_context(10, 5, 0.4).to_array()
    basis = Context(table, attributes=["a, b", '"', "=1+1", "é\n", "007"]).implications()
    basis.write(tmp_path / "basis.json")
    assert read_implications(tmp_path / "basis.json") == list(basis)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n{a", "line 2"),
        ("[]", "no .implications. list"),
        ('{"implications": [{"premise": "ab", "conclusion": []}]}', "implication 1"),
    ],
)
def test_a_bad_implication_file_names_the_cause(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_implications(tmp_path / "bad.json")


def test_a_long_search_suggests_a_minimum_support_once(monkeypatch, caplog):
    context = Context(np.random.default_rng(0).random((60, 30)) < 0.3)
    with caplog.at_level("INFO", "fca"):
        monkeypatch.setattr("fca.rules.basis._PATIENCE", np.inf)
        context.implications()
        monkeypatch.setattr("fca.rules.basis._PATIENCE", 0)
        context.implications()
    assert caplog.text.count("--min-support") == 1

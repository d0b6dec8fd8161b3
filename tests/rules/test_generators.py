import pytest
from hypothesis import given, strategies

from fca import LimitError
from fca.rules import all_generators, generators, minimal_generators, proper_premises
from tests.brute import Table, contexts, random_context, subsets


def free_sets(table, min_support):
    """The sets that lose objects with every attribute, with their closures."""
    found, level = {}, {frozenset()}
    while level:
        level = {
            part
            for part in level
            if len(table.extent(part)) >= min_support
            and all(found.get(part - {m}, table.closure(part)) != table.closure(part) for m in part)
        }
        found |= {part: table.closure(part) for part in level}
        level = {part | {m} for part in level for m in table.attributes - part}
    return found


def check_generators(context, min_support):
    lattice, expected = context.lattice(min_support), free_sets(Table(context), min_support)
    every = all_generators(lattice)
    assert len(every) == len(expected)
    for concept in lattice:
        own = {part for part, closure in expected.items() if closure == set(concept.intent)}
        assert set(map(frozenset, every.of(concept))) == own
        assert sorted(minimal_generators(concept)) == sorted(every.of(concept))


@given(contexts(), strategies.integers(0, 3))
def test_generators_equal_brute_force(context, min_support):
    check_generators(context, min_support)


@pytest.mark.parametrize("shape", [(150, 16, 0.2), (4, 70, 0.3)])
def test_generators_over_several_words_and_batches(shape, monkeypatch):
    monkeypatch.setattr(generators, "_BATCH", 7)
    check_generators(random_context(*shape), 0)


@given(contexts(), strategies.integers(0, 3))
def test_proper_premises_equal_brute_force(context, min_support):
    table, expected = Table(context), {}
    for part in subsets(table.attributes):
        gains = table.closure(part).difference(part, *(table.closure(part - {m}) for m in part))
        if gains and len(table.extent(part)) >= min_support:
            expected[part] = gains, len(table.extent(part))
    found = proper_premises(context.lattice(min_support))
    assert {frozenset(p): (set(c), support) for p, c, support in found} == expected
    assert len(found) == len(expected)


def test_too_many_generators_are_refused():
    with pytest.raises(LimitError, match="more than 10 minimal generators"):
        all_generators(random_context(10, 8, 0.5).lattice(), max_rules=10)

import math

import numpy as np
import pytest
from hypothesis import given, strategies

from fca import InputError, measures
from tests.brute import Table, contexts, covers, random_context, spelled, subsets

searches = strategies.sampled_from(["lattice", "concepts"])


@given(contexts(), searches, strategies.integers(0, 3))
def test_stability_counts_the_generating_subsets(context, search, min_support):
    table, concepts = Table(context), getattr(context, search)(min_support)
    expected = [
        np.mean([table.intent(part) == set(each.intent) for part in subsets(each.extent)])
        for each in concepts
    ]
    assert measures.stability(concepts).tolist() == expected
    low, high = measures.stability_bounds(concepts)
    assert (1 - 2**-low <= np.array(expected) + 1e-12).all()
    assert (1 - 2**-high >= np.array(expected) - 1e-12).all()


def check_against_definitions(context, concepts):
    table, objects = Table(context), len(context.objects)
    edges = covers(table.intents())
    values = {name: measures.measure(concepts, name) for name in measures.MEASURES}
    for each in concepts:
        size, area = len(each.extent), len(each.extent) * len(each.intent)
        lost = [size - len(table.extent(low)) for up, low in edges if up == set(each.intent)]
        columns = [len(table.extent([m])) for m in each.intent]
        crosses = sum(len(table.rows[g]) for g in each.extent) + sum(columns) - area
        expected = {
            "support": size,
            "stability-low": max(-math.log2(sum(2**-n for n in lost)), 0) if lost else math.inf,
            "stability-high": min(lost, default=math.inf),
            "separation": area and area / crosses,
            "lift": size and size / objects / math.prod(n / objects for n in columns),
        }
        assert {name: values[name][each.index] for name in expected} == pytest.approx(expected)


@given(contexts(), searches, strategies.integers(0, 3))
def test_measures_follow_their_definitions(context, search, min_support):
    check_against_definitions(context, getattr(context, search)(min_support))


@pytest.mark.parametrize("shape", [(200, 6, 0.6), (128, 5, 0.5), (6, 150, 0.5), (70, 200, 0.012)])
@pytest.mark.parametrize("min_support", [0, 1])
def test_sets_longer_than_a_word(shape, min_support):
    context = random_context(*shape)
    check_against_definitions(context, context.lattice(min_support))


def test_stability_of_large_extents_equals_exact_integers():
    lattice = random_context(300, 8, 0.6).lattice()
    generators = {}
    for each in reversed(lattice):
        below = sum(generators[other.index] for other in lattice.ideal(each)[1:])
        generators[each.index] = 2**each.support - below
    expected = [generators[each.index] / 2**each.support for each in lattice]
    assert measures.stability(lattice) == pytest.approx(expected, rel=1e-13)


def test_best_keeps_ties_in_order():
    assert measures.best(np.array([1, 3, 2, 3]), 3).tolist() == [1, 3, 2]


def test_an_unknown_measure_lists_the_known_ones():
    with pytest.raises(InputError, match="separation"):
        measures.measure(spelled("1:a").lattice(), "beauty")

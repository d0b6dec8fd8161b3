from itertools import islice

import numpy as np
from hypothesis import given, settings

import fca
from tests import naive


@settings(max_examples=40)
@given(naive.tables())
def test_walks_on_a_context_equal_the_definitions_and_the_lattice(table):
    context, known = fca.Context(table), naive.concepts(table)
    lazy, built = fca.HasseTraverser(context), fca.HasseTraverser(context.lattice())
    down, up = list(lazy.top_down()), list(lazy.bottom_up())
    assert naive.as_dict(down) == naive.as_dict(up) == known
    assert [concept.support for concept in up] == sorted(map(int.bit_count, known))
    assert [concept.support for concept in down] == [concept.support for concept in up[::-1]]
    assert (down, up) == (list(built.top_down()), list(built.bottom_up()))
    for pairs in (
        [(upper, lower) for upper in down for lower in lazy.lower_covers(upper)],
        [(upper, lower) for lower in up for upper in lazy.upper_covers(lower)],
    ):
        found = sorted(tuple(map(naive.extent_of, pair)) for pair in pairs)
        assert found == sorted(naive.edges(known))


def test_covers_on_a_sparse_context():
    context = fca.Context(naive.random_table(300, 200, 0.02))
    lattice, lazy = context.lattice(), fca.HasseTraverser(context)
    for concept in [*lattice[::40], lattice.bottom]:
        assert set(lazy.lower_covers(concept)) == set(lattice.lower_covers(concept))
        assert set(lazy.upper_covers(concept)) == set(lattice.upper_covers(concept))


def test_a_lattice_too_large_to_build():
    walk = fca.HasseTraverser(fca.Context(~np.eye(100, dtype=bool)))
    assert [concept.support for concept in islice(walk.top_down(), 3)] == [100, 99, 99]
    concept = walk.concept_of(["1", "2", "3"])
    assert len(list(walk.bottom_up(concept))) == 8
    assert walk.descend(["1", "2", "3"])[0].concept == concept


def test_walks_keep_to_an_iceberg():
    iceberg = fca.Context(naive.random_table(30, 8, 0.5)).lattice(6)
    walk = fca.HasseTraverser(iceberg)
    assert set(walk.top_down()) == set(walk.bottom_up()) == set(iceberg)
    matches = walk.descend(iceberg.context.intent("0"))
    assert matches[0].concept.intent == ("2", "3")
    for match in matches:
        assert all(iceberg[step.index] == step for step in match.path)

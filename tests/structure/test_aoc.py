import pytest
from hypothesis import given

from tests.brute import Table, contexts, covers, random_context


def check(context):
    table, poset = Table(context), context.aoc_poset()
    intents = [frozenset(each.intent) for each in poset]
    of_objects = list(table.rows.values())
    of_attributes = [table.closure([m]) for m in context.attributes]
    assert [intents[node] for node in poset.object_nodes] == of_objects
    assert [intents[node] for node in poset.attribute_nodes] == of_attributes
    assert len(intents) == len({*of_objects, *of_attributes})
    assert poset.supports.tolist() == [len(table.extent(intent)) for intent in intents]
    edges = [(intents[upper], intents[lower]) for upper, lower in poset.edges]
    assert set(edges) == covers(intents)
    assert len(set(edges)) == len(edges) == len(poset.upper.items)
    assert (poset.edges[:, 0] < poset.edges[:, 1]).all()


@given(contexts())
def test_aoc_poset_equals_brute_force(context):
    check(context)


@pytest.mark.parametrize("shape", [(300, 9, 0.5), (9, 300, 0.5), (100, 100, 0.03)])
def test_aoc_poset_of_more_concepts_than_a_word_holds(shape):
    check(random_context(*shape))

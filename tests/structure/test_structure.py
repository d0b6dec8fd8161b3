import numpy as np
import pytest
from hypothesis import given, strategies

from fca import Context, InputError, LimitError, structure
from tests.brute import Table, contexts, covers, random_context, spelled


def kept_objects(context, reduce):
    table, kept = Table(context), {}
    for name, row in table.rows.items():
        larger = [other for other in table.rows if table.rows[other] > row]
        if not reduce or table.intent(larger) != row:
            kept.setdefault(row, name)
    return tuple(kept.values())


def check_simplified(context):
    for reduce, smaller in (False, context.clarify()), (True, context.reduce()):
        kept = kept_objects(context, reduce), kept_objects(context.transpose(), reduce)
        assert smaller == context.subcontext(*kept)
        assert smaller.count_concepts() == context.count_concepts()
        stand_ins = structure.stand_ins(context, smaller)
        assert set(stand_ins) == set(context.attributes) - set(smaller.attributes)
        for name, others in stand_ins.items():
            assert context.extent(name) == context.extent(others)
            assert set(others) <= set(smaller.attributes)
    assert context.reduce(objects=False).objects == context.objects
    assert context.clarify(attributes=False).attributes == context.attributes


def down_arrows(context):
    table = Table(context)
    cells = [
        [
            m not in row and all(m in other for other in table.rows.values() if other > row)
            for m in context.attributes
        ]
        for row in table.rows.values()
    ]
    return np.array(cells, bool).reshape(context.shape)


def check_arrows(context):
    arrows = context.arrows()
    assert np.array_equal(arrows.down, down_arrows(context))
    assert np.array_equal(arrows.up, down_arrows(context.transpose()).T)


@given(contexts())
def test_clarify_reduce_and_arrows_equal_brute_force(context):
    check_simplified(context)
    check_arrows(context)


@pytest.mark.parametrize("shape", [(200, 9, 0.5), (64, 128, 0.03), (9, 200, 0.7)])
def test_sets_longer_than_a_word(shape):
    check_simplified(random_context(*shape))
    check_arrows(random_context(*shape))


def test_a_full_context_reduces_to_an_empty_one_with_one_concept():
    reduced = spelled("1:a 2:a").clarify().reduce()
    assert (reduced.shape, len(reduced.lattice())) == ((0, 0), 1)


def test_arrows_have_a_limit(monkeypatch):
    monkeypatch.setattr(structure, "MAX_PACKED_CELLS", 3)
    with pytest.raises(LimitError, match="3 cells"):
        spelled("1:a 2:b").arrows()


@given(contexts(), strategies.integers(0, 8))
def test_parts_join_up_again(context, cut):
    table, objects, attributes = context.to_array(), context.objects, context.attributes
    assert np.array_equal(context.transpose().to_array(), table.T)
    left = context.subcontext(attributes=attributes[:cut])
    assert left == Context(table[:, :cut], objects, attributes[:cut])
    assert left.appose(Context(table[::-1, cut:], objects[::-1], attributes[cut:])) == context
    upper = context.subcontext(objects[:cut])
    assert upper.add_objects(Context(table[cut:, ::-1], objects[cut:], attributes[::-1])) == context


@given(contexts(), strategies.integers(0, 8), strategies.integers(0, 2))
def test_adding_objects_to_a_lattice_equals_brute_force(context, cut, min_support):
    table = Table(context)
    lattice = context.subcontext(context.objects[:cut]).lattice(
        min(min_support, cut, len(table.rows))
    )
    for name in context.objects[cut:]:
        lattice = lattice.add_objects({name: table.rows[name]})
    intents = [frozenset(each.intent) for each in lattice]
    assert set(intents) == {
        i for i in table.intents() if len(table.extent(i)) >= lattice.min_support
    }
    assert {(intents[upper], intents[lower]) for upper, lower in lattice.edges} == covers(intents)


def test_numberings_are_continued():
    context = Context([[1, 0]])
    assert context.add_objects(context).objects == ("0", "1")
    assert context.appose(context).attributes == ("0", "1", "2", "3")


@pytest.mark.parametrize(
    ("join", "other", "message"),
    [
        (Context.appose, "1:c 3:c", "Only one of the contexts has the object '2'"),
        (Context.appose, "1:b 2:c", "attribute named 'b'"),
        (Context.add_objects, "2:ab", "object named '2'"),
        (Context.add_objects, "3:a", "no attribute 'b'"),
        (Context.add_objects, "3:z", "no attribute named 'z'"),
    ],
)
def test_contexts_that_do_not_fit_are_refused(join, other, message):
    with pytest.raises(InputError, match=message):
        join(spelled("1:a 2:b"), spelled(other))

import pickle

import networkx
import numpy as np
import pytest
from bitarray import bitarray
from hypothesis import given, settings
from hypothesis import strategies as st

import fca
from fca import incidence
from tests import naive

TRIANGLE = fca.Context([[1, 1, 0], [1, 0, 1], [0, 1, 1]], "123", "abc")


def extents(concepts):
    return sorted(map(naive.extent_of, concepts))


@settings(max_examples=60)
@given(naive.tables(), st.randoms())
def test_order_operations_equal_their_definitions(table, random):
    lattice, known = fca.Context(table).lattice(), naive.concepts(table)
    edges = naive.edges(known)
    one, other = random.choice(lattice), random.choice(lattice)
    a, b = naive.extent_of(one), naive.extent_of(other)
    assert (one <= other, one < other, one >= other) == (a | b == b, a | b == b != a, a | b == a)
    assert naive.extent_of(lattice.meet(one, other.index)) == a & b
    assert known[naive.extent_of(lattice.join(one, other))] == known[a] & known[b]
    assert extents(lattice.lower_covers(one)) == sorted(v for u, v in edges if u == a)
    assert extents(lattice.upper_covers(one)) == sorted(u for u, v in edges if v == a)
    assert extents(lattice.ideal(one)) == sorted(e for e in known if e & a == e)
    assert extents(lattice.filter(one)) == sorted(e for e in known if e & a == a)
    assert lattice.find(one.intent).index == lattice.index(one) == one.index
    assert (lattice.meet(), lattice.join()) == (lattice.top, lattice.bottom)
    assert lattice.intent_sizes[one.index] == len(one.intent)


@pytest.mark.parametrize("packed_cells", [0, incidence.MAX_PACKED_CELLS])
@settings(max_examples=40)
@given(naive.tables(), st.randoms())
def test_derivations_equal_their_definitions(packed_cells, table, random):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(incidence, "MAX_PACKED_CELLS", packed_cells)
        context = fca.Context(table)
        rows, columns = (random.sample(range(n), min(n, random.randrange(3))) for n in table.shape)
        assert context.intent(rows) == tuple(map(str, np.flatnonzero(table[rows].all(0))))
        having = table[:, columns].all(1)
        assert context.extent(columns) == tuple(map(str, np.flatnonzero(having)))
        assert context.closure(columns) == tuple(map(str, np.flatnonzero(table[having].all(0))))
        found = context.concepts()
        numbers = np.arange(len(found))
        for sets, side in (found.extents(numbers), "extent"), (found.intents(numbers), "intent"):
            listed = [tuple(map(str, sets[number])) for number in numbers]
            assert listed == [getattr(concept, side) for concept in found]


def test_names_and_bits():
    lattice = TRIANGLE.lattice()
    concept = lattice.attribute_concept("a")
    assert (concept.extent, concept.intent, concept.support) == (("1", "2"), ("a",), 2)
    assert (concept.extent_bits, concept.intent_bits) == (bitarray("110"), bitarray("100"))
    assert lattice.object_concept("3").intent == ("b", "c")
    assert TRIANGLE.extent(bitarray("100", "big")) == ("1", "2")
    assert lattice[-1] == lattice.bottom
    assert lattice[:2] == [lattice.top, lattice[1]]
    with pytest.raises(IndexError):
        lattice[8]


@pytest.mark.parametrize("copies", [1, 3])
def test_find_wants_a_closed_intent(copies):
    lattice = fca.Context(np.tile([[1, 1], [1, 0]], copies)).lattice()
    assert lattice.find(["1"]) is None
    assert lattice.concept_of_attributes(["1"]).extent == ("0",)


def test_unknown_and_repeated_names():
    context = fca.Context(np.eye(2), ["hen", "hen"], ["flies", "swims"])
    with pytest.raises(fca.InputError, match="did you mean 'swims'"):
        context.extent("swim")
    with pytest.raises(fca.InputError, match="Several objects"):
        context.intent("hen")
    with pytest.raises(fca.InputError, match="2 objects but 1 object name"):
        fca.Context(np.eye(2), ["hen"])


def test_concepts_of_another_context_are_refused():
    stranger = fca.Context(np.eye(3), "123", "abc").lattice().top
    assert stranger not in TRIANGLE.lattice()
    with pytest.raises(fca.InputError, match="not a concept of this context"):
        TRIANGLE.lattice().lower_covers(stranger)


def test_an_iceberg_has_no_artificial_bottom():
    iceberg = TRIANGLE.lattice(2)
    assert (len(iceberg), iceberg.bottom) == (4, None)
    assert TRIANGLE.lattice(3).bottom == iceberg.top
    with pytest.raises(fca.InputError, match="not in this iceberg"):
        iceberg.meet(1, 2)


def test_to_networkx():
    graph = TRIANGLE.lattice().to_networkx()
    assert networkx.is_isomorphic(graph.to_undirected(), networkx.hypercube_graph(3))
    assert graph.nodes[0] == {"extent": ("1", "2", "3"), "intent": (), "support": 3}
    assert graph.in_degree(0) == 0


def test_a_deep_lattice_pickles():
    chain = fca.Context(np.tri(1500)).lattice()
    copy = pickle.loads(pickle.dumps(chain))
    assert np.array_equal(copy.edges, chain.edges)
    assert copy.lower_covers(chain[700]) == [chain[701]]


def test_a_mask_selects_concepts():
    lattice = TRIANGLE.lattice()
    assert lattice.extents(lattice.supports == 2).sizes.tolist() == [2, 2, 2]
    for wrong in [True, False], [0.5], [2**32]:
        with pytest.raises(IndexError):
            lattice.intents(wrong)


@pytest.mark.parametrize("name", ["supports", "intent_sizes", "edges"])
def test_arrays_cannot_be_sorted_in_place(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(TRIANGLE.lattice(), name).sort()


def test_options_at_their_extremes():
    assert TRIANGLE.lattice(10**30).min_support == 10**30
    assert len(TRIANGLE.lattice(n_jobs=100_000, max_concepts=0)) == 8
    assert len(TRIANGLE.lattice(n_jobs=None)) == 8

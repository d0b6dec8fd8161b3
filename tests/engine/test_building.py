import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca
from fca.engine import build, team, tree, walker
from fca.engine.plan import plan
from fca.kernels.jit import kernel
from fca.kernels.machine import compress, compress_by_shifts
from fca.progress import silent
from tests import naive


@settings(max_examples=200)
@given(naive.tables(), st.sampled_from([0, 0, 0, 1, 2, 3, 30, 200]))
def test_equals_brute_force(table, min_support):
    naive.check(table, min_support)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (1, 64), (65, 1), (128, 128)])
@pytest.mark.parametrize("value", [False, True])
def test_empty_and_full_tables(shape, value):
    naive.check(np.full(shape, value))


@pytest.mark.parametrize("size", [63, 64, 65, 127, 128, 129])
def test_chains_and_antichains_around_word_sizes(size):
    naive.check(np.eye(size, dtype=bool))
    naive.check(np.tri(size, dtype=bool))


@pytest.mark.parametrize(
    ("objects", "attributes", "density", "min_support"),
    [(400, 150, 0.02, 0), (3000, 60, 0.02, 0), (900, 300, 0.02, 3), (40, 900, 0.03, 2)],
)
def test_sparse_tables(objects, attributes, density, min_support):
    table = naive.random_table(objects, attributes, density)
    table[:, 0] = naive.random_table(objects, 1, 0.7, seed=1)[:, 0]
    table[:, 1] = table[:, 2]
    table[:, 3] &= table[:, 0]
    naive.check(table, min_support)


@pytest.mark.parametrize("min_support", [0, 900, 5000])
@pytest.mark.parametrize("distinct", [12, 40, 2000])
def test_tables_with_many_like_rows(distinct, min_support):
    rng = np.random.default_rng(distinct)
    rows = naive.random_table(distinct, 10, 0.8)
    naive.check(rows[rng.zipf(1.2, 20_000) % distinct], min_support)


def test_workspace_grows_and_output_refills(monkeypatch):
    monkeypatch.setattr(walker, "FIRST_ROOM", 0)
    monkeypatch.setattr(walker, "BATCH_SIZE", 3)
    naive.check(naive.random_table(30, 12, 0.6))
    naive.check(naive.random_table(200, 150, 0.03))
    naive.check(naive.random_table(9000, 9, 0.9), 4000)


@pytest.mark.parametrize("shape", [(300, 22, 0.5), (22, 300, 0.5), (3000, 300, 0.02)])
def test_numbering_does_not_depend_on_threads(shape, monkeypatch):
    monkeypatch.setattr(team, "_SHORT_BATCH", 1)
    context = fca.Context(naive.random_table(*shape))
    first, *others = (context.lattice(n_jobs=threads) for threads in (1, 2, 3, 16))
    numbers = np.arange(len(first))
    for other in others:
        assert np.array_equal(other.edges, first.edges)
        assert np.array_equal(other.supports, first.supports)
        assert np.array_equal(other.intents(numbers).items, first.intents(numbers).items)


def test_colliding_hashes_never_give_a_wrong_edge(monkeypatch):
    seeds = []

    def weak_at_first(size, seed):
        seeds.append(seed)
        return tree.random_keys(size, seed) & (15 if seed < 3 else -1)

    monkeypatch.setattr(build, "random_keys", weak_at_first)
    naive.check(naive.random_table(20, 8, 0.5))
    assert max(seeds) == 3


@kernel
def both_compressions(word, selection):
    return compress(word, selection), compress_by_shifts(word, selection)


@given(*[st.integers(-(2**63), 2**63 - 1)] * 2)
def test_both_ways_to_compress_bits(word, selection):
    chosen = [word >> place & 1 for place in range(64) if selection >> place & 1]
    expected = naive.mask(np.flatnonzero(chosen))
    assert [result % 2**64 for result in both_compressions(word, selection)] == [expected] * 2


@pytest.mark.parametrize(
    ("support", "count"), [(0.3, 3), ("30%", 3), ("0.25", 3), (1.0, 10), (1, 1)]
)
def test_support_as_count_or_share(support, count):
    assert fca.Context(np.tri(10)).lattice(support).supports.min() == count


@pytest.mark.parametrize("support", [-1, 1.5, "many", "120%", float("nan"), None, True])
def test_bad_support_is_named(support):
    with pytest.raises(fca.InputError, match="minimum support"):
        fca.Context(np.tri(3)).lattice(support)


@pytest.mark.parametrize("min_support", [1, 2, 3])
def test_a_wide_iceberg_is_cut_from_the_transposed_lattice(min_support, tmp_path):
    table = naive.random_table(9, 300, 0.25)
    naive.check(table, min_support)
    context = fca.Context(table)
    assert plan(context, min_support).transposed
    context.lattice(min_support).save(tmp_path / "a.lattice")
    iceberg, whole = fca.Lattice.open(tmp_path / "a.lattice"), context.lattice()
    numbers = [whole.index(concept) for concept in iceberg]
    assert [iceberg.index(whole[number]) for number in numbers] == list(range(len(iceberg)))
    for measure in fca.measures.MEASURES.values():
        assert measure(iceberg, silent) == pytest.approx(measure(whole, silent)[numbers])
    assert context.count_concepts(min_support, max_concepts=None) == len(iceberg)
    assert len(context.lattice(min_support, max_concepts=len(iceberg))) == len(iceberg)
    with pytest.raises(fca.LimitError, match=f"than {len(iceberg) - 1} concepts"):
        context.lattice(min_support, max_concepts=len(iceberg) - 1)

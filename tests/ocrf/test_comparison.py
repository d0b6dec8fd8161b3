import numpy as np
import pytest

from symbols.ocrf.ranking import rank
from symbols.ocrf.rivals import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_every_method_rejects_about_the_requested_share(method):
    table = np.random.default_rng(0).normal(size=(2200, 3))
    decisions = METHODS[method](table[:200], np.vstack([table[200:], [[6, 6, 6]]]), 0.2, 0)
    assert (decisions < 0).mean() == pytest.approx(0.2, abs=0.07)
    assert decisions[-1] < 0


def test_friedman_and_nemenyi_on_a_fixed_order():
    ranking = rank(np.tile([0.1, 0.4, 0.3, 0.2], (14, 1)), list("dabc"))
    assert ranking.ranks == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert ranking.friedman_statistic == pytest.approx(14 * 3)  # its maximum, N(k − 1)
    assert ranking.critical_difference == pytest.approx(2.569 * (20 / 84) ** 0.5, abs=0.001)
    assert ranking.significant_pairs == [("a", "c"), ("a", "d"), ("b", "d")]
    assert ranking.groups == [["a", "b"], ["b", "c"], ["c", "d"]]


def test_ties_share_a_rank_and_prove_nothing():
    ranking = rank(np.ones((5, 3)), list("abc"))
    assert (set(ranking.ranks.values()), ranking.friedman_p) == ({2}, None)
    assert ranking.groups == [["a", "b", "c"]]


def test_methods_that_were_not_tested_are_not_joined():
    assert rank(np.array([[0.9, 0.1]] * 50), ["good", "bad"]).groups == []

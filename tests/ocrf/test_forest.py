from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import parametrize_with_checks

from fca import storage
from fca.errors import InputError
from symbols.kernels.gaussian_trees import LEAF_ROWS, descend
from symbols.ocrf import OneClassRandomForest
from symbols.ocrf.copies import originals
from symbols.ocrf.gaussian import _grow_tree
from symbols.ocrf.published import generate_outliers

EXACT_COUNTS = dict.fromkeys(
    ["check_outliers_train", "check_outliers_fit_predict"], "the threshold is set out of bag"
)


def correlated(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    factors = random.normal(size=(rows, 3)) @ random.normal(size=(3, columns))
    return factors + 0.1 * random.normal(size=(rows, columns))


def fitted(table, **parameters):
    return OneClassRandomForest(random_state=0, **parameters).fit(table)


@parametrize_with_checks(
    [OneClassRandomForest(n_estimators=9), OneClassRandomForest.published(n_estimators=3)],
    expected_failed_checks=lambda _: EXACT_COUNTS,
)
def test_estimator_contract(estimator, check):
    check(estimator)


@settings(max_examples=30)
@given(st.integers(2, 150), st.integers(1, 64), st.integers(0, 99))
def test_a_tree_gives_the_mahalanobis_distance_from_its_leaf(count, size, seed):
    rows = np.random.default_rng(seed).normal(size=(count + 7, size)).astype(np.float32)
    tree = _grow_tree(rows[:count], np.arange(size))
    leaf_of, distances = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    descend(rows, tree, leaf_of, distances)
    points = rows.astype(float) @ tree.whitening
    for point, leaf, distance in zip(points, leaf_of, distances, strict=True):
        node = 0
        while node >= 0:
            node = tree.children[node, int(point @ tree.planes[node] > tree.cuts[node])]
        assert leaf == ~node
        members = points[:count][leaf_of[:count] == leaf]
        assert 1 <= len(members) <= LEAF_ROWS
        covariance = np.cov(members.T, bias=True) + tree.spreads[leaf] / size * np.eye(len(point))
        offset = point - members.mean(axis=0)
        expected = offset @ np.linalg.solve(covariance, offset) / size
        assert distance == pytest.approx(expected, rel=0.01, abs=0.001)


@pytest.mark.parametrize("share", [0.01, 0.1, 0.3])
@pytest.mark.parametrize("columns", [2, 40])
def test_rejects_the_requested_share_of_new_rows(share, columns):
    table = correlated(12_000, columns)
    rejected = fitted(table[:4000], contamination=share).predict(table[4000:]) < 0
    assert rejected.mean() == pytest.approx(share, abs=4 * (share / 2500) ** 0.5)


@pytest.mark.parametrize("columns", [1, 10, 3000])
@pytest.mark.parametrize("distance", [1e3, -1e300])
def test_rejects_and_explains_a_point_far_along_one_axis(columns, distance):
    forest = fitted(np.random.default_rng(0).normal(size=(200, columns)))
    far = distance * np.eye(min(columns, 20), columns)
    assert (forest.predict(far) == -1).all()
    assert forest.explain(far).argmax(axis=1).tolist() == list(range(len(far)))


def test_explains_a_broken_relation_whose_values_are_in_range():
    table = correlated(600, 12)
    forest, odd = fitted(table[:500]), table[500:].copy()
    odd[:, 5] -= np.sign(odd[:, 5]) * 1.5
    shares = forest.explain(odd)
    assert (forest.predict(odd) == -1).all()
    assert (shares.argmax(axis=1) == 5).mean() > 0.95
    assert shares.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_a_change_to_a_constant_is_an_outlier_but_rounding_is_not(scale):
    table = np.column_stack([scale * np.random.default_rng(0).normal(size=200), np.full(200, 0.3)])
    assert fitted(table).predict([[0, 0.1 + 0.2], [0, 0.4]]).tolist() == [1, -1]


def test_repeated_rows_stay_normal():
    assert fitted(np.ones((30, 3))).predict([[1, 1, 1], [1, 1, 2]]).tolist() == [1, -1]
    bits = np.random.default_rng(0).integers(2, size=(500, 2))
    forest = fitted(np.column_stack([bits, bits[:, 0]]))
    assert forest.predict([[0, 1, 0], [1, 0, 1], [1, 1, 0]]).tolist() == [1, 1, -1]


@pytest.mark.parametrize("algorithm", ["gaussian", "published"])
def test_copied_rows_do_not_move_the_threshold(algorithm):
    table = correlated(80, 6).round(2)
    once, thrice = (
        fitted(rows, algorithm=algorithm, n_estimators=9) for rows in (table, table.repeat(3, 0))
    )
    assert once.offset_ == thrice.offset_


def test_a_row_that_keeps_recurring_stays_normal():
    idle = np.full((60, 6), 9.0)
    assert fitted(np.vstack([correlated(140, 6), idle])).predict(idle[:1]).tolist() == [1]


@given(st.integers(10, 200), st.integers(8, 40), st.integers(0, 99))
def test_originals_are_the_first_of_each_kind(count, columns, seed):
    random = np.random.default_rng(seed)
    rows = random.integers(-50, 50, (count, columns)).astype(float)
    table = random.permutation(rows.repeat(random.integers(1, 4, count), 0))
    firsts = np.unique(table, axis=0, return_index=True)[1]
    assert np.flatnonzero(originals(table)).tolist() == sorted(firsts)


def test_units_threads_and_batches_do_not_matter():
    table, units = correlated(9000, 4), np.array([1e-6, 1, 1e3, 1e12])
    forest = fitted(table)
    scores = forest.score_samples(table)
    assert (fitted(table, n_jobs=2).score_samples(table) == scores).all()
    assert forest.score_samples(table[8190:8195]).tolist() == scores[8190:8195].tolist()
    assert np.median(abs(fitted(table * units).score_samples(table * units) - scores)) < 1e-3


def test_published_generates_outliers_where_targets_are_rare_and_takes_a_majority():
    random = np.random.default_rng(0)
    table = np.concatenate([random.uniform(0, 1, (150, 1)), random.uniform(9, 10, (150, 1))])
    forest = OneClassRandomForest.published(n_estimators=20, random_state=0).fit(table)
    grown = forest.forest_
    outliers = (
        generate_outliers(grown.outlier_histograms, 5000, random) * grown.sides + grown.corner
    )
    assert (outliers.min(), outliers.max()) == pytest.approx((-1, 11), abs=0.05)
    assert ((outliers > 0.2) & (outliers < 0.8)).mean() < 0.02  # uniform ones would give 0.05
    assert forest.decision_function([[5]]).tolist() == [-0.5]
    assert (forest.predict(table) == 1).mean() > 0.9


@pytest.mark.parametrize("algorithm", ["gaussian", "published"])
def test_round_trip(tmp_path, algorithm):
    table = pd.DataFrame(correlated(60, 3), columns=list("abc"))
    forest = fitted(table, algorithm=algorithm, n_estimators=np.int64(9))
    forest.save(tmp_path / "model")
    loaded = OneClassRandomForest.load(tmp_path / "model")
    assert (loaded.decision_function(table * 2) == forest.decision_function(table * 2)).all()
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(table[list("cba")])


@pytest.mark.parametrize(
    ("algorithm", "scores"), [("gaussian", [2.595, -3.011]), ("published", [0.167, -0.5])]
)
def test_forests_of_format_version_1_open(algorithm, scores):
    forest = OneClassRandomForest.load(Path(__file__).with_name(f"version-1-{algorithm}.model"))
    assert forest.decision_function([[0.12573, -0.1321], [2, -2]]) == pytest.approx(
        scores, abs=0.01
    )


@pytest.mark.parametrize(
    ("algorithm", "name", "value"),
    [
        ("gaussian", "children-0", 0),
        ("gaussian", "children-0", -999),
        ("gaussian", "features-1", 3),
        ("published", "children", 0),
        ("published", "features", 3),
    ],
)
def test_inconsistent_trees_are_refused(tmp_path, algorithm, name, value):
    fields, arrays = fitted(correlated(60, 3), algorithm=algorithm, n_estimators=3).to_stored()
    arrays[name][0] = value
    storage.save(tmp_path / "model", "one-class forest", 1, fields, arrays)
    with pytest.raises(InputError, match="damaged"):
        OneClassRandomForest.load(tmp_path / "model")


@pytest.mark.parametrize(
    "parameters",
    [{"contamination": 0}, {"contamination": "majority"}, {"n_estimators": 0}, {"algorithm": "x"}],
)
def test_bad_parameters(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        fitted(correlated(20, 2), **parameters)

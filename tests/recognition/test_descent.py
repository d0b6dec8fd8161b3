from itertools import pairwise
from math import sqrt

import numpy as np
import pytest

import fca
from fca.descent import Descent, descend


def intent_of(table, extent):
    return np.flatnonzero(table[sorted(extent)].all(axis=0))


def naive_steps(table, extent, attributes, fewest=1):
    """Maximal proper parts, largest first, then by their last attribute."""
    parts = {frozenset(row for row in extent if table[row, a]): a for a in attributes}
    parts = {part: a for part, a in parts.items() if len(part) >= fewest and part != extent}
    maximal = [part for part in parts if not any(part < other for other in parts)]
    return sorted(maximal, key=lambda part: (len(part), parts[part]), reverse=True)


def naive_descent(table, query, weights, beam, fewest):
    def score(extent):
        intent = intent_of(table, extent)
        shared = sum(weights[a] for a in intent if a in query)
        return shared and shared / sqrt(sum(weights[intent]) * sum(weights[query]))

    def steps(extent):
        asked = naive_steps(table, extent, query, fewest)
        return asked or naive_steps(table, extent, range(len(weights)), fewest)

    frontier = [frozenset(range(len(table)))]
    met = {frontier[0]: score(frontier[0])}
    while frontier:
        new = {
            part: score(part) for extent in frontier for part in steps(extent) if part not in met
        }
        met |= new
        divisible = (part for part in new if naive_steps(table, part, range(len(weights))))
        frontier = sorted(divisible, key=lambda extent: -new[extent])[:beam]
    return met


def extents_of(met):
    bits = np.unpackbits(met.extents.view(np.uint8), axis=1, bitorder="little")
    return [frozenset(np.flatnonzero(row).tolist()) for row in bits]


def random_case(seed):
    random = np.random.default_rng(seed)
    shape = random.choice([1, 2, 7, 20, 63, 64, 65, 129], 2)
    table = random.random(shape) < random.choice(
        [0, 0.05, 0.3, 0.6, 1], p=[0.05, 0.2, 0.4, 0.3, 0.05]
    )
    table[-1] = table[0]
    query = np.flatnonzero(random.random(shape[1]) < random.choice([0.03, 0.2, 0.5]))
    # Whole weights sum exactly, so ties are ties in both versions.
    return table, query, random.integers(0, 9, shape[1]).astype(float), int(random.integers(1, 5))


@pytest.mark.parametrize("seed", range(50))
def test_the_descent_meets_the_same_concepts_as_a_naive_one(seed):
    table, query, weights, beam = random_case(seed)
    fewest = 3 if seed % 4 == 0 else 1
    descent = Descent(fca.Context(table), weights=weights, beam=beam, min_support=fewest)
    met = descent.run(query)
    extents = extents_of(met)
    expected = naive_descent(table, query, weights, beam, fewest)
    assert extents == list(expected)
    assert met.scores == pytest.approx(list(expected.values()))
    for row, concept in enumerate(met.object_concepts):
        own = frozenset(np.flatnonzero(table[:, table[row]].all(axis=1)).tolist())
        assert concept == (extents.index(own) if own in expected else -1)
        if concept >= 0:
            assert descent.object_scores(query)[row] == pytest.approx(met.scores[concept])
    assert met.object_concepts.max() >= 0 or fewest > 1


@pytest.mark.parametrize("seed", range(20))
def test_an_exact_descent_meets_every_concept_that_the_query_contains(seed):
    random = np.random.default_rng(seed)
    table = random.random((12, 70)) < 0.3
    table[:, 0] = True
    query = np.flatnonzero(random.random(70) < 0.7)
    context, allowed = fca.Context(table), {"0", *map(str, query)}
    expected = {
        frozenset(map(int, concept.extent))
        for concept in context.concepts(1)
        if allowed.issuperset(concept.intent)
    }
    assert set(extents_of(Descent(context, exact=True).run(query))) == expected


def test_an_exact_descent_gives_up_past_its_limit(monkeypatch):
    monkeypatch.setattr("fca.descent.MAX_EXACT", 1024)
    with pytest.raises(fca.LimitError, match="use a beam"):
        descend(fca.Context(~np.eye(12, dtype=bool)), map(str, range(12)), exact=True)


def test_no_match_lies_below_the_minimum_support():
    context = fca.Context([[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]])
    query = ["0", "1", "2"]
    assert descend(context, query, min_support="50%", top=1)[0].concept.intent == ("0", "1")
    assert fca.HasseTraverser(context.lattice(3)).descend(query, top=1)[0].concept.intent == ("0",)
    assert descend(context, query, min_support=5) == []


@pytest.mark.parametrize("seed", range(20))
def test_paths_follow_edges_of_the_whole_lattice(seed):
    table, query, weights, beam = random_case(seed)
    matches = descend(fca.Context(table), map(str, query), weights=weights, beam=beam)
    assert [match.score for match in matches] == sorted((m.score for m in matches), reverse=True)
    matches.append(Descent(fca.Context(table)).match_object(query, 0))
    assert matches[-1].concept == fca.Context(table).concept_of_objects("0")
    for match in matches:
        extents = [frozenset(map(int, concept.extent)) for concept in match.path]
        assert len(extents[0]) == len(table)
        assert match.path[-1] == match.concept
        for upper, lower in pairwise(extents):
            assert lower in naive_steps(table, upper, range(table.shape[1]))


def test_a_query_with_missing_and_spurious_attributes_finds_its_object():
    random = np.random.default_rng(0)
    table = random.random((200, 1500)) < 0.04
    noisy = table[17] & (random.random(1500) < 0.7) | (random.random(1500) < 0.01)
    context, query = fca.Context(table), [str(a) for a in np.flatnonzero(noisy)]
    assert context.extent(query) == ()
    assert descend(context, query)[0].concept.extent == ("17",)


def test_weights_by_name_change_the_winner():
    context = fca.Context([[1, 0], [0, 1]], "xy", "ab")
    assert descend(context, ["a", "b"], weights={"a": 3})[0].concept.extent == ("x",)
    assert descend(context, ["a", "b"], weights={"b": 3})[0].concept.extent == ("y",)


def test_a_descent_may_meet_more_concepts_than_it_first_had_room_for():
    met = Descent(fca.Context(np.eye(1500, dtype=bool))).run(np.arange(1500))
    assert len(met.scores) == 1501


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_an_empty_context_has_only_its_top(shape):
    (match,) = descend(fca.Context(np.zeros(shape, bool)), [])
    assert (match.concept.support, match.score, len(match.path)) == (shape[0], 0, 1)


@pytest.mark.parametrize(
    "options", [{"beam": 0}, {"top": 0}, {"weights": [1]}, {"weights": [1, -1]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(fca.InputError):
        descend(fca.Context([[1, 0]]), ["0"], **options)

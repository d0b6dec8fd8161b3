from fractions import Fraction

import pytest
from hypothesis import given, strategies

from fca import Context, InputError, LimitError
from fca.rules import follows
from tests.brute import Table, canonical_basis, contexts, covers, random_context, spelled


@given(
    contexts(10, 6),
    strategies.integers(0, 3),
    strategies.sampled_from(["0", "0.5", "0.6", "1"]),
    strategies.sampled_from(["0", "1", "1.2"]),
    strategies.booleans(),
)
def test_rules_equal_brute_force(context, min_support, min_confidence, min_lift, exact):
    table, expected = Table(context), {}
    for premise, both in [
        *covers(table.intents()),
        *(canonical_basis(table).items() if exact else ()),
    ]:
        if (support := len(table.extent(both))) >= max(min_support, 1):
            confidence = Fraction(support, len(table.extent(premise)))
            lift = confidence * len(table.rows) / len(table.extent(both - premise))
            if confidence >= Fraction(min_confidence) and lift >= Fraction(min_lift):
                expected[premise, both - premise] = support, float(confidence), float(lift)
    rules = context.association_rules(
        min_support, float(min_confidence), min_lift=float(min_lift), exact=exact
    )
    assert {(frozenset(r.premise), frozenset(r.conclusion)): r[2:] for r in rules} == expected
    assert len(rules) == len(expected)


def test_a_rule_is_kept_up_to_its_own_confidence():
    context = spelled("1:ab 2:ab 3:ab 4:a")
    assert list(context.association_rules(1, "75%")) == [(("a",), ("b",), 3, 0.75, 1.0)]
    assert not context.association_rules(1, 0.8)


@pytest.mark.parametrize("confidence", [80, -0.1, "often", float("nan")])
def test_a_confidence_must_be_a_share(confidence):
    with pytest.raises(InputError, match="80%"):
        spelled("1:a").association_rules(1, confidence)


def test_sorting_and_the_limit():
    context = random_context(20, 7, 0.5)
    rules = context.association_rules()
    assert rules.sorted_by("lift", 5).lifts.tolist() == sorted(rules.lifts, reverse=True)[:5]
    with pytest.raises(LimitError):
        context.association_rules(max_rules=len(rules) - 1)


def test_rules_with_exceptions_entail_nothing():
    rules = Context([[1, 1], [1, 0]], "12", "ab").association_rules()
    with pytest.raises(InputError, match="has exceptions"):
        follows(rules, "a", "b")

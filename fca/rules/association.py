"""Association rules: the Luxenburger basis, one rule for each edge of an iceberg lattice."""

from typing import NamedTuple

import numpy as np

from fca import families
from fca.context import Context
from fca.engine.options import MAX_CONCEPTS, Support, support_count
from fca.errors import InputError
from fca.incidence import Incidence
from fca.listing.set_table import Numbers, braced
from fca.pacing import pieces
from fca.progress import Progress, silent
from fca.rules.basis import canonical_basis
from fca.rules.limits import MAX_RULES, check_count
from fca.rules.rule_list import RuleList
from fca.shares import parse_share


class AssociationRule(NamedTuple):
    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int
    """The objects that have both premise and conclusion."""
    confidence: float
    """Their share of the objects that have the premise."""
    lift: float
    """The confidence, over the share of all objects that have the conclusion."""

    def __str__(self) -> str:
        return f"{braced(self.premise)} -> {braced(self.conclusion)}"


class AssociationRules(RuleList[AssociationRule]):
    """A sequence of `AssociationRule`."""

    title = "rules"
    rule = AssociationRule

    @property
    def confidences(self) -> Numbers:
        """The confidence of each rule."""
        return self.columns["confidence"]

    @property
    def lifts(self) -> Numbers:
        """The lift of each rule."""
        return self.columns["lift"]


def association_rules(
    context: Context,
    min_support: Support = 1,
    min_confidence: float | str = 0,
    *,
    min_lift: float = 0,
    exact: bool = False,
    n_jobs: int = -1,
    max_rules: int | None = MAX_RULES,
    max_concepts: int | None = MAX_CONCEPTS,
    progress: Progress = silent,
) -> AssociationRules:
    """The rules from each intent to its lower covers that reach the thresholds.

    Every rule's confidence is a product of such rules'. `exact` puts first the rules that have no
    exception, which are the canonical basis. A rule with no objects is never listed.

    >>> association_rules(Context([[1, 1], [1, 1], [1, 1], [1, 0]], "1234", "ab"))[0]
    AssociationRule(premise=('a',), conclusion=('b',), support=3, confidence=0.75, lift=1.0)
    """
    objects, width = context.shape
    least, confident = max(support_count(min_support, objects), 1), _share(min_confidence)
    if not min_lift >= 0:
        raise InputError(f"The minimum lift must be 0 or more, not {min_lift}.")
    premises: list[Incidence] = []
    gains: list[Incidence] = []
    values: list[Numbers] = [np.empty((3, 0))]
    total = 0

    def keep(
        sets: Incidence, chosen: Numbers, gained: Incidence, both: Numbers, given: Numbers
    ) -> None:
        """Take the rules from the `chosen` of `sets` that reach the minimum lift."""
        nonlocal total
        expected = given.astype(np.int64) * families.count_holders(gained, context.columns)
        lifts = both.astype(np.int64) * objects / expected
        kept = np.flatnonzero(lifts >= min_lift)
        total += len(kept)
        check_count(total, max_rules, "rules")
        premises.append(sets.take(chosen[kept]))
        gains.append(gained.take(kept))
        values.append(np.array([both, both / given, lifts])[:, kept])

    if exact:
        basis = canonical_basis(context, least, max_concepts=max_concepts, progress=progress)
        keep(basis.premises, np.arange(len(basis)), basis.gains, basis.supports, basis.supports)
    lattice = context.lattice(least, n_jobs, max_concepts=max_concepts, progress=progress)
    intents, supports = lattice.intents(np.arange(len(lattice))), lattice.supports
    for part in pieces(lattice.edge_count, "Finding rules", progress, most=1 << 16):
        edges = lattice.edges[part]
        upper, lower = edges[supports[edges[:, 1]] / supports[edges[:, 0]] >= confident].T
        gained = families.subtract(intents, lower, families.singletons(upper, len(lattice)))
        keep(intents, upper, gained, supports[lower], supports[upper])

    support, confidence, lift = np.concatenate(values, axis=1)
    columns = {"support": support.astype(np.int64), "confidence": confidence, "lift": lift}
    sides = families.stack(premises, width), families.stack(gains, width)
    return AssociationRules(context.attributes, *sides, columns)


def _share(confidence: float | str) -> float:
    if (share := parse_share(confidence)) is None:
        raise InputError(
            f"The minimum confidence {confidence!r} is not a share such as 0.8 or 80%."
        )
    return float(share)

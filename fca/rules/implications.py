"""Implications between attributes, and what a list of them entails."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from fca import families
from fca.errors import InputError
from fca.incidence import Indices, indices_from_bits
from fca.listing.set_table import braced
from fca.names import Names, Selection
from fca.rules.rule_list import RuleList

Sides = tuple[Any, ...]
"""An `Implication`, or any tuple that starts with a premise and a conclusion."""


class Implication(NamedTuple):
    """Every object that has all of `premise` has all of `conclusion`; `support` objects do."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int | None = None

    def __str__(self) -> str:
        return f"{braced(self.premise)} -> {braced(self.conclusion)}"


class Implications(RuleList[Implication]):
    """A sequence of `Implication`.

    >>> Implications.of([("a", "b"), (["b", "c"], "d")]).closure(["a", "c"])
    ('a', 'b', 'c', 'd')
    """

    title = "implications"
    rule = Implication

    @classmethod
    def of(cls, implications: Iterable[Sides], attributes: Iterable[str] = ()) -> Self:
        """Take implications by name, over `attributes` and any others that they mention."""
        positions = {name: place for place, name in enumerate(dict.fromkeys(attributes))}

        def placed(names: Iterable[str]) -> set[int]:
            return {positions.setdefault(name, len(positions)) for name in listed(names)}

        premises: list[Indices] = []
        gains: list[Indices] = []
        for rule in implications:
            premise, conclusion, *_ = rule
            if getattr(rule, "confidence", 1) < 1:
                raise InputError(f"The rule {rule} has exceptions; give implications only.")
            given = placed(premise)
            if gained := placed(conclusion) - given:
                premises.append(np.array(sorted(given), np.int32))
                gains.append(np.array(sorted(gained), np.int32))
        sides = (families.from_lists(side, len(positions)) for side in (premises, gains))
        return cls(tuple(positions), next(sides), next(sides))

    def closure(self, attributes: Selection) -> tuple[str, ...]:
        """All that follows from `attributes`, in time linear in the implications."""
        known = np.zeros(len(self.attributes), bool)
        lacking, fresh = (
            self.premises.sizes,
            indices_from_bits(self.attribute_names.bits(attributes)),
        )
        firing = np.flatnonzero(lacking == 0)
        while len(fresh) or len(firing):
            gains = self.gains.take(firing)
            if not gains.sizes.all():
                return self.attributes
            fresh = np.union1d(fresh, gains.items)
            fresh = fresh[~known[fresh]]
            known[fresh] = True
            touched, counts = np.unique(
                self.premises.transposed.take(fresh).items, return_counts=True
            )
            lacking[touched] -= counts
            fresh, firing = fresh[:0], touched[lacking[touched] == 0]
        return tuple(self.attributes[place] for place in np.flatnonzero(known))

    @cached_property
    def attribute_names(self) -> Names:
        return Names("attribute", self.attributes, len(self.attributes))


def listed(names: Iterable[str]) -> list[str]:
    """A lone string is one name."""
    return [names] if isinstance(names, str) else list(map(str, names))

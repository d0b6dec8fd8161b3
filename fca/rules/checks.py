"""Whether one implication holds in a context, or follows from others."""

from collections.abc import Iterable
from dataclasses import dataclass

from fca.context import Context
from fca.names import Selection
from fca.rules.implications import Implications, Sides, listed


@dataclass(frozen=True)
class Verdict:
    """True if the implication stands. Otherwise it says why not."""

    counterexample: tuple[str, ...] | None = None
    """Attributes that include the premise but not the conclusion: those of the first of
    `objects`, or for `follows` a set that respects every given implication."""
    missing: tuple[str, ...] = ()
    """What the counterexample lacks of the conclusion."""
    objects: tuple[str, ...] = ()
    """All the objects that have the premise but not the conclusion."""

    def __bool__(self) -> bool:
        return self.counterexample is None


def holds(context: Context, premise: Selection, conclusion: Selection) -> Verdict:
    """Whether every object that has all of `premise` has all of `conclusion`.

    >>> holds(Context([[1, 1], [1, 0]], "12", "ab"), "a", "b")
    Verdict(counterexample=('a',), missing=('b',), objects=('2',))
    """
    names = context.attribute_names
    concluded = names.bits(conclusion)
    against = context.extent_bits(premise) & ~context.extent_bits(concluded)
    if not against.any():
        return Verdict()
    row = [context.attributes[place] for place in sorted(context.rows[against.index(1)])]
    missing = tuple(name for name in names.of(concluded) if name not in row)
    return Verdict(tuple(row), missing, context.object_names.of(against))


def follows(
    implications: Iterable[Sides], premise: Iterable[str], conclusion: Iterable[str]
) -> Verdict:
    """Whether every context in which `implications` hold must also satisfy this one.

    >>> bool(follows([("a", "b"), ("b", "c")], "a", "c"))
    True
    """
    given, concluded = listed(premise), listed(conclusion)
    if not isinstance(implications, Implications):
        implications = Implications.of(implications)
    known = set(implications.attributes)
    closure = implications.closure([name for name in given if name in known])
    closure += tuple(name for name in given if name not in known)
    missing = tuple(name for name in concluded if name not in closure)
    return Verdict(closure, missing) if missing else Verdict()

"""Many rules, as flat arrays that spell a rule only when asked for one."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, SupportsIndex, TypeVar, overload

import numpy as np

from fca import families
from fca.errors import InputError
from fca.files import StrPath
from fca.incidence import Incidence
from fca.listing.set_table import Numbers, batched

Rule = TypeVar("Rule")


@dataclass(frozen=True, eq=False, repr=False)
class RuleList(Sequence[Rule]):
    """`premises` and `gains` hold positions in `attributes`; `columns` are numbers by name."""

    title: ClassVar[str]
    rule: ClassVar[Any]

    attributes: tuple[str, ...]
    premises: Incidence
    gains: Incidence
    """What each rule concludes. An empty row stands for all that the premise lacks: in a table of
    categories most rules are of that kind, and would take a hundred times the room."""
    columns: dict[str, Numbers] = field(default_factory=dict)

    @property
    def supports(self) -> Numbers:
        """The number of objects that have both premise and conclusion."""
        return self.columns["support"]

    def conclusions(self, numbers: Numbers) -> Incidence:
        """The positions of the concluded attributes of many rules at once."""
        width, count = len(self.attributes), len(numbers)
        gains = self.gains.take(numbers)
        sets = [self.premises.take(numbers), gains, families.everything(width)]
        own = np.arange(count, dtype=np.int32)
        chosen = np.where(gains.sizes > 0, count + own, 2 * count)
        minus = families.singletons(own, count)
        return families.subtract(families.stack(sets, width), chosen, minus)

    def take(self, numbers: Numbers) -> Self:
        """The rules with these numbers, in this order."""
        columns = {name: values[numbers] for name, values in self.columns.items()}
        premises, gains = self.premises.take(numbers), self.gains.take(numbers)
        return replace(self, premises=premises, gains=gains, columns=columns)

    def sorted_by(self, column: str, top: int | None = None) -> Self:
        """The `top` rules with the highest values; ties go to more objects, then less premise."""
        if column not in self.columns:
            raise InputError(f"Sort by one of {', '.join(self.columns)}, not by {column!r}.")
        order = np.lexsort([self.premises.sizes, -self.supports, -self.columns[column]])
        return self.take(order[:top])

    def batches(self) -> list[Numbers]:
        """The rules' numbers, in runs that are small enough to spell at once."""
        sizes = self.gains.sizes
        names = np.where(sizes, sizes + self.premises.sizes, len(self.attributes))
        return batched(np.arange(len(self)), names)

    def write(self, path: StrPath) -> None:
        """Write a table in the format that the suffix names: `.tsv`, `.csv` or `.json`."""
        from fca.rules.listing import write

        write(self, path)

    def __len__(self) -> int:
        return len(self.premises)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Rule | Self:
        if isinstance(index, slice):
            numbers = np.arange(*index.indices(len(self)))
            return self if index == slice(None) else self.take(numbers)
        return next(self._spelled(np.array([range(len(self))[operator.index(index)]])))

    def __iter__(self) -> Iterator[Rule]:
        for numbers in self.batches():
            yield from self._spelled(numbers)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} {self.title}>"

    def _spelled(self, numbers: Numbers) -> Iterator[Rule]:
        sides = self.premises.take(numbers), self.conclusions(numbers)
        values = (column[numbers].tolist() for column in self.columns.values())
        return map(self.rule, *(spell(side, self.attributes) for side in sides), *values)


def spell(sets: Incidence, names: Sequence[str]) -> list[tuple[str, ...]]:
    spelled, starts = tuple(map(names.__getitem__, sets.items.tolist())), sets.starts.tolist()
    return list(map(spelled.__getitem__, map(slice, starts, starts[1:])))

"""The names of a context's objects or attributes, and their translation to and from bits."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from bitarray import bitarray, frozenbitarray

from fca.errors import InputError
from fca.incidence import bits_from_indices

Selection = str | Iterable[str] | bitarray
"""Some objects or attributes: one name, several names, or one bit for each of the context's."""

_AMBIGUOUS = -1


class Names:
    def __init__(self, kind: str, names: Iterable[object] | None, count: int) -> None:
        self.kind = kind
        self.count = count
        source = range(count) if names is None else names
        # A range stays unspelled until needed: spelling can take longer than the lattice.
        self._source = source if isinstance(source, range) else tuple(source)
        if len(self._source) != count:
            raise InputError(f"The table has {count} {kind}s but {len(self._source)} {kind} names.")

    def to_json(self) -> list[str] | dict[str, int]:
        if isinstance(self._source, range) and self._source.step == 1:
            return {"start": self._source.start, "stop": self._source.stop}
        return list(self.all)

    @cached_property
    def all(self) -> tuple[str, ...]:
        return tuple(map(str, self._source))

    def of(self, bits: bitarray) -> tuple[str, ...]:
        return tuple(map(self.all.__getitem__, bits.search(1)))

    def bits(self, selection: Selection) -> frozenbitarray:
        if isinstance(selection, bitarray):
            if len(selection) != self.count:
                raise InputError(
                    f"Give one bit per {self.kind}: {self.count}, not {len(selection)}."
                )
            if isinstance(selection, frozenbitarray) and selection.endian == "little":
                return selection
            return frozenbitarray(selection, endian="little")
        names = [selection] if isinstance(selection, str) else selection
        return bits_from_indices([self.position(name) for name in names], self.count)

    def position(self, name: str) -> int:
        position = self._positions.get(str(name))
        if position is None:
            close = get_close_matches(str(name), self.all[:10_000], n=1)
            hint = f"; did you mean {close[0]!r}?" if close else "."
            raise InputError(f"There is no {self.kind} named {name!r}{hint}")
        if position == _AMBIGUOUS:
            raise InputError(f"Several {self.kind}s are named {name!r}; select by a bitarray.")
        return position

    @cached_property
    def _positions(self) -> dict[str, int]:
        positions: dict[str, int] = {}
        for position, name in enumerate(self.all):
            positions[name] = _AMBIGUOUS if name in positions else position
        return positions

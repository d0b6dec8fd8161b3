"""A scale for each column of a table: chosen, stored in a file, and applied to rows."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from fca.errors import InputError
from fca.files import StrPath, write_text
from fca.formats.arrays import as_table
from fca.formats.parsed import Parsed
from fca.formats.text import shown
from fca.incidence import Incidence
from fca.listing.set_table import plain
from fca.scaling.choice import NameColumn, choose_scale, name_column, with_na_settled
from fca.scaling.runs import expand
from fca.scaling.scales import Scale
from fca.table import Column, Table

if TYPE_CHECKING:
    from fca.context import Context

_SHOWN_COLUMNS = 40

Scales = Mapping[Any, Any]
"""For some columns by name, a `Scale` or just its kind."""

_log = logging.getLogger("fca")


@dataclass(frozen=True)
class Scaling:
    """The scale of each column, and the column that names the objects.

    A table is a path, a DataFrame, a dict of columns, a 2-D array or a `Table`.

    >>> scaling = Scaling.choose({"eye colour": ["blue", "brown", "blue"]})
    >>> scaling.apply({"eye colour": ["brown"]}).intent("0")
    ('eye colour=brown',)
    """

    scales: Mapping[str, Scale]
    names: NameColumn = None

    def __post_init__(self) -> None:
        if not isinstance(self.scales, Mapping):
            raise InputError("Give the scales as a dict by column; a Scaling has its own `apply`.")
        scales = {
            str(name): scale if isinstance(scale, Scale) else Scale(scale)
            for name, scale in self.scales.items()
        }
        object.__setattr__(self, "scales", scales)

    @classmethod
    def choose(cls, table: Any, scales: Scales | None = None, names: NameColumn = None) -> Scaling:
        """Fit the given `scales` to `table`, and choose one for each of its other columns."""
        table = open_table(table)
        given = {
            name: scale.fitted(table[name]) for name, scale in cls(scales or {}).scales.items()
        }
        naming = name_column(table, names)
        if naming is not None and names is None and naming.name in given:
            naming = None
        chosen = {
            column.name: given.get(column.name)
            or with_na_settled(choose_scale(table[column.name]), column, table)
            for column in table.columns
            if column is not naming
        }
        return cls(chosen, False if naming is None else naming.name)

    @classmethod
    def read(cls, path: StrPath) -> Scaling:
        """Read a scales file."""
        from fca.scaling.file import read

        return cls(*read(Path(path)))

    def write(self, path: StrPath) -> None:
        """Write a scales file, to edit or to apply to new rows."""
        write_text(path, self.to_toml())

    def to_toml(self) -> str:
        from fca.scaling.file import render

        return render(self.scales, self.names)

    def fitted(self, table: Any, names: NameColumn = None) -> Scaling:
        """These scales, with the values that they leave open taken from `table`."""
        table = open_table(table)
        scales = {
            name: scale if scale.kind == "ignored" else scale.fitted(table[name])
            for name, scale in self.scales.items()
        }
        if names:
            return Scaling(scales, table[names].name)
        return Scaling(scales, self.names if names is None else names)

    def apply(self, table: Any) -> Context:
        """Scale `table`, which may hold other rows than those the scales were chosen for."""
        from fca.context import Context

        return Context(*parse_table(open_table(table), self))

    def __str__(self) -> str:
        lines = [f"{plain(name)}: {scale}" for name, scale in self.scales.items()]
        if len(lines) > _SHOWN_COLUMNS:
            lines[_SHOWN_COLUMNS:] = [f"and {len(lines) - _SHOWN_COLUMNS:,} more columns"]
        naming = [f"{plain(self.names)}: names the objects"] if self.names else []
        return "\n".join(naming + lines)


def scale(table: Any, scales: Scales | None = None, names: NameColumn = None) -> Context:
    """Scale `table` with the given `scales`, and with chosen ones for its other columns.

    >>> scale({"floors": [1, 3, 2]}, {"floors": "ordinal"}).attributes
    ('floors>=1', 'floors>=2', 'floors>=3')
    """
    table = open_table(table)
    return _announced(Scaling.choose(table, scales, names), table).apply(table)


def parse_table(
    table: Table, scaling: Scaling | Scales | StrPath | None = None, names: NameColumn = None
) -> Parsed:
    """Read a table of crosses as it is, and scale any other."""
    if scaling is None:
        naming = name_column(table, names)
        columns = [column for column in table.columns if column is not naming]
        if all(column.crosses is not None for column in columns):
            if names is None and naming is not None and naming.name and naming.is_numeric:
                _log.info(
                    "%s: the numbers in column %s name the objects; --no-names scales them.",
                    table.source.name,
                    shown(naming.name),
                )
            crosses = np.array([column.crosses for column in columns], bool)
            rows = Incidence.from_array(crosses.reshape(len(columns), len(table)).T)
            return Parsed(rows, _objects(table, naming), [column.name for column in columns])
        scaling = _announced(Scaling.choose(table, names=names), table)
    elif isinstance(scaling, Mapping):
        scaling = _announced(Scaling.choose(table, scaling, names), table)
    elif not isinstance(scaling, Scaling):
        scaling = Scaling.read(scaling)
    naming = _naming(table, scaling, names)
    unused = [c.name for c in table.columns if c.name not in scaling.scales and c is not naming]
    if unused:
        left_out = ", ".join(map(shown, unused))
        _log.warning("%s: leaving out %s, for lack of a scale.", table.source.name, left_out)
    runs = [
        run
        for name, scale in scaling.fitted(table).scales.items()
        if scale.kind != "ignored"
        for run in scale.apply(table[name])
    ]
    attributes = [attribute for run in runs for attribute in run.attributes]
    if not attributes:
        _log.warning("%s: no column gives an attribute; choose their scales.", table.source.name)
    return Parsed(expand(runs, table), _objects(table, naming), attributes)


def open_table(table: Any) -> Table:
    """A path, a DataFrame, a dict of columns, a 2-D array or a `Table`, as a `Table`."""
    from fca.formats.tables import read_table

    return read_table(table) if isinstance(table, str | PathLike) else as_table(table)


def _announced(scaling: Scaling, table: Table) -> Scaling:
    _log.info(
        "%s is many-valued; using these scales, which `fca scale` writes for editing:\n  %s",
        table.source.name,
        str(scaling).replace("\n", "\n  "),
    )
    return scaling


def _naming(table: Table, scaling: Scaling, names: NameColumn) -> Column | None:
    """The column of names. New rows may come without it, or with one that the old ones lacked."""
    if names is None and isinstance(scaling.names, str) and scaling.names in table:
        names = scaling.names
    naming = name_column(table, False if names is None and scaling.names is False else names)
    return None if naming is None or (names is None and naming.name in scaling.scales) else naming


def _objects(table: Table, naming: Column | None) -> Sequence[object]:
    if naming is None:
        return range(1, len(table) + 1) if table.index is None else table.index
    names = naming.cells()
    if "" in names:
        raise table.source.error(names.index(""), "the row has no name; give it one, or delete it")
    return names

"""Whether the row that was taken for a table's header is one."""

from pathlib import Path

from fca.cells import MISSING_NUMBER, decimal_marks, holds_value, is_mark
from fca.formats.text import error_at
from fca.table import Column, Table

_SAMPLE = 100
_NO_UNIT = ("", "-", "–")


def require_header(table: Table, line: int) -> None:
    """Refuse to take a row of values for the columns' names, or the reverse."""
    if _has_second_header(table):
        raise table.source.error(
            0,
            "the row looks like a second header or like units; keep just one header row, "
            "or give --header if this row holds values",
        )
    if table.columns[0].name and (_names_are_values(table) or _names_recur(table)):
        other = "pairs" if len(table.columns) == 2 else "baskets if rows list items"
        raise error_at(
            Path(table.source.name),
            line,
            "the first row looks like values, not like the names of columns; "
            "add a header row, say which it is with --header or --no-header, "
            f"or give --format {other}",
        )


def _has_second_header(table: Table) -> bool:
    """Whether the first row holds no number or cross, and words above several columns of them."""
    firsts = [column.cells(1)[0] for column in table.columns]
    filled = [cell for cell in firsts[1:] if cell not in _NO_UNIT]
    if len(table) < 3 or any(map(holds_value, filled)):
        return False
    if len(firsts) > 2 and not firsts[0] and not filled:
        return any(column.crosses is None for column in table.columns[1:])
    headed = sum(map(_is_headed, table.columns))
    return headed > 1 or headed == len(table.columns)


def _is_headed(column: Column) -> bool:
    first, *others = column.cells(_SAMPLE)
    below = [cell for cell in others if cell.lower() not in MISSING_NUMBER]
    is_word = first.lower() not in MISSING_NUMBER and not holds_value(first)
    return is_word and bool(below) and all(map(holds_value, below))


def _names_are_values(table: Table) -> bool:
    """Whether crosses stand above the columns of crosses, or numbers above those of numbers."""
    first, *others = table.columns
    columns = others or [first]
    names = [column.name for column in columns]
    if all(map(is_mark, names)) and all(column.crosses is not None for column in columns):
        values = {value for column in columns for value in column.levels.values}
        return len(set(names)) < len(names) or values.issuperset(names) or first.name in ("0", "1")
    numeric = [column.name for column in table.columns if column.is_numeric]
    if not numeric or not all(map(decimal_marks, numeric)):
        return False
    if not all(name.isdecimal() and len(name) < 10 for name in numeric):
        return True
    numbers = list(map(int, numeric))  # columns may be numbered, or named after years
    if first.is_numeric:
        return len(numbers) < 3 or numbers != list(range(len(numbers)))
    return len(numbers) < 2 or numbers != sorted(set(numbers))


def _names_recur(table: Table) -> bool:
    """Whether most columns of categories hold their own name as a value."""
    texts = [c for c in table.columns if c.crosses is None and not c.is_numeric]
    recurring = sum(column.name in column.cells(10 * _SAMPLE) for column in texts)
    return recurring > 1 and 2 * recurring > len(texts)

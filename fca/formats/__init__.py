"""Context files, one module per format. Only the module that a file needs is imported."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from fca.errors import InputError, LimitError
from fca.files import StrPath, replacing
from fca.formats.text import UnstorableError

if TYPE_CHECKING:
    from fca.context import Context
    from fca.formats.parsed import Parsed
    from fca.scaling.scaling import Scales, Scaling

FORMATS = ("cxt", "cex", "slf", "fimi", "csv", "tsv", "xlsx", "pairs", "baskets", "json", "fcapy")
SUFFIXES = {
    ".cxt": "cxt",
    ".ctx": "cxt",
    ".cex": "cex",
    ".slf": "slf",
    ".dat": "fimi",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".json": "json",
}
_TABLES = ("csv", "tsv", "xlsx", "pairs", "baskets")
_DENSE = ("cxt", "slf", "csv", "tsv")
MAX_WRITTEN_CELLS = 500_000_000


class TableOptions(TypedDict, total=False):
    """What a CSV, TSV or xlsx file may leave open. None leaves the choice to the reader."""

    scales: Scaling | Scales | StrPath | None
    """The scales to apply, their file, or a dict of scales for some of the columns."""
    names: str | Literal[False] | None
    """The column that names the objects, or False to number them."""
    sheet: str | None
    header: bool | None
    decimal: str | None


def read(path: StrPath, format: str | None = None, **options: Unpack[TableOptions]) -> Parsed:
    file = Path(path)
    chosen = format_of(file, format)
    if chosen in _TABLES:
        return _module("tables").read(file, format, **options)
    for option, value in options.items():
        if value is not None:
            raise InputError(f"{path} is not a CSV, TSV or xlsx table; leave out --{option}.")
    return _module("jsons" if chosen in ("json", "fcapy") else chosen).read(file)


def write(context: Context, path: StrPath, format: str | None = None, lossy: bool = False) -> None:
    file = Path(path)
    chosen = format_of(file, format)
    if chosen in _DENSE and (cells := context.shape[0] * context.shape[1]) > MAX_WRITTEN_CELLS:
        raise LimitError(
            f"{path} would spell out {cells:,} cells, over the limit of {MAX_WRITTEN_CELLS:,}; "
            "write .json or .cex, which list only the crosses."
        )
    try:
        "".join(context.objects + context.attributes).encode()
        content = _render(context, chosen, lossy, tabs=file.suffix.lower() == ".tsv")
    except UnstorableError as error:
        raise InputError(f"{path}: the {chosen} format cannot store {error}.") from None
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: a name is not valid Unicode; rename it.") from error
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def _render(context: Context, format: str, lossy: bool, tabs: bool) -> str | bytes:
    match format:
        case "csv" | "tsv":
            return _module("delimited").render(context, "\t" if format == "tsv" else ",")
        case "pairs" | "baskets":
            return _module(format).render(context, lossy, "\t" if tabs else ",")
        case "fimi":
            return _module("fimi").render(context, lossy)
        case "json":
            return _module("jsons").render_conexp(context)
        case "fcapy":
            return _module("jsons").render_fcapy(context)
        case _:
            return _module(format).render(context)


def format_of(path: Path, format: str | None = None) -> str:
    if format is None and path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"{path} does not end in {', '.join(SUFFIXES)}; save it as one of those, or name "
            "its format (--format for an input)."
        )
    if format is not None and format not in FORMATS:
        raise InputError(f"There is no format {format!r}; choose from {', '.join(FORMATS)}.")
    return format or SUFFIXES[path.suffix.lower()]


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"fca.formats.{name}")

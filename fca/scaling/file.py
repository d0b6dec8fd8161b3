"""The scales file: TOML, made to be edited by hand."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomli_w

from fca.errors import InputError
from fca.formats.text import read_text, shown, split_lines
from fca.scaling.choice import NameColumn
from fca.scaling.scales import Scale

VERSION = 1

_HELP = """\
# Edit the scales, then apply them: fca lattice TABLE --scales THIS_FILE
#
# scale = "nominal"       one attribute for each value; "dichotomic" if there are two
#         "ordinal"       >= each value, listed from least to greatest (<= with descending = true)
#         "interordinal"  both <= and >= each value
#         "binned"        one attribute for each range between the values
#         "multiple"      one attribute for each value, where a cell lists several
#         "cross"         one attribute, for a column of yes and no
#         "ignored"       no attribute
# Without values, a scale takes those in the table; bins = 5 cuts numbers into five even bins.
# missing = ["-99"] names further missing values; mark_missing = true gives them an attribute.

"""
# tomllib's memory grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"(?m)^(?:[^=.,#\n]*\.){100}")
_OPTIONS = {field.name: field.default for field in fields(Scale) if field.name != "kind"}


def read(path: Path) -> tuple[dict[str, Scale], NameColumn]:
    text = "\n".join(split_lines(read_text(path)))
    if _DEEP_KEY.search(text):
        raise InputError(f"{path} is nested too deeply; start from `fca scale TABLE`.")
    try:
        document = tomllib.loads(text)
        repr(document)  # refuses a hexadecimal number that is too long to be spelled
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}; correct it.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} has too long a number or too deep a list; correct it.") from error
    if str(document.get("version", VERSION)) != str(VERSION):
        raise InputError(f"{path} is not a version {VERSION} scales file; upgrade fca-symbols.")
    if problem := _unknown_key(document, ["version", "names", "columns"]):
        raise InputError(f"{path}: {problem}")
    columns, names = document.get("columns"), document.get("names")
    if not isinstance(columns, dict):
        raise InputError(f"{path} has no [columns.NAME] sections; start from `fca scale TABLE`.")
    if not (names is None or names is False or isinstance(names, str)):
        raise InputError(f"{path}: give names as a column's name in quotation marks, or false.")
    scales = {}
    for name, entry in columns.items():
        try:
            scales[name] = _scale(entry)
        except InputError as error:
            raise InputError(f"{_place(path, text, name)}: {error}") from None
    return scales, names


def _scale(entry: Any) -> Scale:
    if not isinstance(entry, dict) or "scale" not in entry:
        raise InputError('It has no scale; add a line such as scale = "nominal".')
    if problem := _unknown_key(entry, ["scale", *_OPTIONS]):
        raise InputError(problem)
    return Scale(str(entry.pop("scale")).lower(), **entry)


def _place(path: Path, text: str, column: str) -> str:
    section = re.search(rf"""\[columns\.["']?{re.escape(column)}["']?\]""", text)
    line = ", line " + str(text.count("\n", 0, section.start()) + 1) if section else ""
    return f"{path}{line}, column {shown(column)}"


def _unknown_key(entry: Mapping[str, Any], known: list[str]) -> str | None:
    key = next((key for key in entry if key not in known), None)
    return None if key is None else f"{shown(key)} is not a setting; use {', '.join(known)}."


def settings(scale: Scale) -> dict[str, Any]:
    """The scale as a section of the file, without what is left at its default."""
    entry = {
        key: getattr(scale, key) for key, usual in _OPTIONS.items() if getattr(scale, key) != usual
    }
    if scale.values:
        entry["values"] = [_plain(value) for value in scale.values]
    return {"scale": scale.kind, **entry}


def _plain(value: str | float) -> str | float:
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if whole else value


def render(scales: Mapping[str, Scale], names: NameColumn) -> str:
    head = {"version": VERSION} | ({} if names is None else {"names": names})
    columns = {name: settings(scale) for name, scale in scales.items()}
    return _HELP + tomli_w.dumps(head | {"columns": columns})

"""The two JSON families: conexp-clj's, by names, and FCApy's and LatViz's, by positions."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fca.errors import InputError
from fca.formats.parsed import Parsed, row_lists, rows_from_keys
from fca.formats.text import UnstorableError, first_repeat, read_json, shown

if TYPE_CHECKING:
    from fca.context import Context


class _ContentError(Exception):
    """The file is JSON, but not a context."""


def read(path: Path) -> Parsed:
    document = read_json(path)
    try:
        return _parse_fcapy(document) if isinstance(document, list) else _parse_conexp(document)
    except _ContentError as error:
        raise InputError(
            f"{path} is not a context in conexp-clj's or FCApy's JSON: {error}; "
            "correct it, or export it again."
        ) from error


def _parse_conexp(document: object) -> Parsed:
    attributes = _distinct(_field(document, "attributes"))
    if isinstance(document, dict) and "adjacency-list" in document:
        entries = _field(document, "adjacency-list")
        objects = _distinct([_field(entry, "object", str) for entry in entries])
        intents = [_names(_field(entry, "attributes")) for entry in entries]
    else:
        objects = _distinct(_field(document, "objects"))
        owned: dict[str, list[str]] = {name: [] for name in objects}
        for pair in _field(document, "incidence"):
            if not isinstance(pair, list) or len(_names(pair)) != 2 or pair[0] not in owned:
                raise _ContentError(f"{shown(pair)} is not a pair that starts with a listed object")
            owned[pair[0]].append(pair[1])
        intents = list(owned.values())
    return _parsed(intents, attributes, objects, attributes)


def _parse_fcapy(document: list[Any]) -> Parsed:
    if len(document) != 2:
        raise _ContentError("a list must have two parts, the names and the data")
    head, body = document
    objects = _names(_field(head, "ObjNames"))
    attributes = _names(_field(_field(head, "Params", dict), "AttrNames"))
    intents = [_names(_counted(entry, "Inds")) for entry in _counted(body, "Data")]
    if len(intents) != len(objects):
        raise _ContentError(f"it names {len(objects)} objects but has data for {len(intents)}")
    return _parsed(intents, list(map(str, range(len(attributes)))), objects, attributes)


def _parsed(
    intents: list[list[str]], keys: list[str], objects: list[str], attributes: list[str]
) -> Parsed:
    try:
        return Parsed(rows_from_keys(intents, keys), objects, attributes)
    except KeyError as error:
        raise _ContentError(f"the attribute {shown(error.args[0])} is not listed") from error


def _field(parent: object, key: str, kind: type = list) -> Any:
    if not isinstance(parent, dict) or not isinstance(parent.get(key), kind):
        raise _ContentError(f'"{key}" is missing or of the wrong type')
    return parent[key]


def _counted(parent: Any, key: str) -> list[Any]:
    items: list[Any] = _field(parent, key)
    if parent.get("Count", str(len(items))) != str(len(items)):
        raise _ContentError(f'"{key}" has {len(items)} entries, not {shown(parent["Count"])}')
    return items


def _names(values: list[Any]) -> list[str]:
    for value in values:
        if not isinstance(value, str):
            raise _ContentError(f"{shown(json.dumps(value))} is not a name or a number")
    return values


def _distinct(values: list[Any]) -> list[str]:
    if (repeated := first_repeat(_names(values))) is not None:
        raise _ContentError(f"{shown(repeated)} is listed twice")
    return values


def render_conexp(context: Context) -> str:
    objects, attributes = context.objects, context.attributes
    for names in (objects, attributes):
        if (repeated := first_repeat(names)) is not None:
            raise UnstorableError(f"the name {shown(repeated)} twice; rename one, or write .cex")
    incidence = [
        (name, attributes[column])
        for name, row in zip(objects, row_lists(context.rows), strict=True)
        for column in row
    ]
    return json.dumps({"objects": objects, "attributes": attributes, "incidence": incidence}) + "\n"


def render_fcapy(context: Context) -> str:
    head = {"ObjNames": context.objects, "Params": {"AttrNames": context.attributes}}
    data = [{"Count": len(row), "Inds": row} for row in row_lists(context.rows)]
    return json.dumps([head, {"Count": len(data), "Data": data}]) + "\n"

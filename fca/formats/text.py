"""What the text formats share: decoding, lines, and the names that they can hold."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fca.errors import InputError

if TYPE_CHECKING:
    from fca.context import Context

_SHOWN = 40
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class UnstorableError(Exception):
    """What a writer cannot store. `write` makes a sentence of it, with the file's name."""


def read_text(path: Path) -> str:
    data = path.read_bytes()
    try:
        # Not left to the guesser, which takes some valid UTF-8 for Windows-1252 or for noise.
        text = data.removeprefix(BOM_UTF8).decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        text = str(from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=9).best() or "\0")
    if "\0" in text:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8.")
    if not text:
        raise InputError(f"{path} is empty; save or copy it again.")
    return text


def read_json(path: Path) -> Any:
    """Numbers come as text, since they may be names and may have any length."""

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            key = shown(first_repeat(key for key, _ in pairs))
            raise InputError(f"{path} gives the key {key} twice; remove one.")
        return found

    text = read_text(path)
    try:
        document = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=fields)
        if _SURROGATE.search(text):  # half of a pair could be neither printed nor written
            json.dumps(document, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        problem = f"the JSON is cut off or malformed at column {error.colno}; copy or save it again"
        raise error_at(path, error.lineno, problem) from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply; export it again.") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{path} has a name that is not valid Unicode; correct it.") from error
    return document


def first_repeat(names: Iterable[str]) -> str | None:
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, break only where an editor does."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def error_at(path: Path, line: int, problem: str) -> InputError:
    return InputError(f"{path}, line {line}: {problem}.")


def shown(value: object) -> str:
    """Quote a value for a message."""
    text = str(value)
    return repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "...")


def require_names(context: Context, is_storable: Callable[[str], object], flaw: str) -> None:
    for name in (*context.objects, *context.attributes):
        if not is_storable(name):
            raise UnstorableError(
                f"the name {shown(name)}, which {flaw}; rename it, or write .json"
            )


def require_line_names(context: Context) -> None:
    require_names(
        context,
        re.compile(r"(?!\s)[^\r\n\0]+(?<!\s)").fullmatch,
        "is empty or padded or holds a line break",
    )

"""What the text formats share: decoding, lines, and the names that they can hold."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from fca.errors import InputError

if TYPE_CHECKING:
    from fca.context import Context

_SHOWN = 40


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

"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once the block has succeeded."""
    target = Path(os.path.realpath(path))
    if target.is_symlink() or (Path(path).exists() and not target.is_file()):
        # A device or pipe must be written to, not replaced; a folder or a loop of links raises.
        with Path(path).open("wb") as stream:
            yield stream
        return
    temporary = target.with_name(f".fca-{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            yield stream
        temporary.replace(target)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):  # it has been renamed, or could not be made
            temporary.unlink()


def write_text(path: StrPath, text: str) -> None:
    """Write `text` as UTF-8, whole or not at all."""
    with replacing(path) as stream:
        stream.write(text.encode())

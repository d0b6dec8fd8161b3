"""The container of stored lattices and models: arrays plus JSON, with a format version.

It is an uncompressed zip of `header.json` and one `.npy` file per array. Nothing is pickled, so
opening a file runs no code.
"""

import json
import struct
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.errors import FcaError, InputError
from fca.files import StrPath, replacing

_HEADER = "header.json"
_ALIGNMENT = 64
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the name and the extra field
_ZIP64_FIELD_SIZE = 20
_PADDING_FIELD = struct.Struct("<HH")
_PADDING_ID = 0xD935
_DAMAGE = (zipfile.BadZipFile, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError)


class Stored(NamedTuple):
    version: int
    fields: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save(
    path: StrPath,
    kind: str,
    version: int,
    fields: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """Write JSON `fields` and `arrays` at exactly `path`, whole or not at all."""
    header = {"kind": kind, "version": version, "fields": fields}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header))
        for name, array in arrays.items():
            member = _aligned_member(f"{name}.npy", stream.tell())
            with archive.open(member, "w", force_zip64=True) as target:
                np.lib.format.write_array(target, np.asarray(array, order="C"), (1, 0), False)


@contextmanager
def opened(path: StrPath, kind: str, newest_version: int) -> Iterator[Stored]:
    """Map a stored `kind` into memory.

    Build the object inside the block: a missing field, or a `ValueError` from its own checks,
    is then reported as damage to this file.
    """
    with Path(path).open("rb") as stream:
        try:
            yield _read(stream, path, kind, newest_version)
        except FcaError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged or is not a {kind}; make it again.") from error


def _read(stream: BinaryIO, path: StrPath, kind: str, newest_version: int) -> Stored:
    with zipfile.ZipFile(stream) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise zipfile.BadZipFile
        header = json.loads(archive.read(_HEADER))
        if header["kind"] != kind:
            raise InputError(f"{path} holds a {header['kind']:.40}, not a {kind}.")
        if header["version"] > newest_version:
            raise InputError(
                f"{path} has format version {header['version']}, but this release reads up to "
                f"{newest_version}; upgrade fca-symbols."
            )
        if archive.testzip():
            raise zipfile.BadZipFile
        members = (member for member in archive.infolist() if member.filename != _HEADER)
        arrays = {each.filename.removesuffix(".npy"): _mapped(stream, each) for each in members}
    return Stored(header["version"], header["fields"], arrays)


def _aligned_member(name: str, position: int) -> zipfile.ZipInfo:
    """A member padded so that its data, once mapped, is aligned for the kernels."""
    start = position + _LOCAL_HEADER.size + len(name) + _PADDING_FIELD.size + _ZIP64_FIELD_SIZE
    padding = -start % _ALIGNMENT
    member = zipfile.ZipInfo(name)
    member.extra = _PADDING_FIELD.pack(_PADDING_ID, padding) + bytes(padding)
    return member


def _mapped(stream: BinaryIO, member: zipfile.ZipInfo) -> NDArray[Any]:
    stream.seek(member.header_offset)
    stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), 1)
    np.lib.format.read_magic(stream)
    try:
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    except (SyntaxError, TokenError) as error:  # the header is a Python literal
        raise ValueError(error) from error
    if dtype.hasobject:
        raise ValueError("an array holds Python objects")
    # Copy-on-write, because numba compiles each kernel again for read-only arrays.
    return np.asarray(np.memmap(stream, dtype, "c", stream.tell(), shape))

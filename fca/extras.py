"""Libraries that are installed only on request."""

import importlib
from types import ModuleType

from fca.errors import FcaError


class MissingExtraError(FcaError, ImportError):
    """A job needs a library that is not installed."""


def require(module: str, extra: str, job: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{job} needs the extra {extra}; run: pip install {_requirements(extra)}"
        ) from error


def _requirements(extra: str) -> str:
    """The libraries themselves, so that the command works however this package was installed."""
    from importlib.metadata import requires

    parts = (line.partition(";") for line in requires("fca-symbols") or ())
    return " ".join(f'"{name.strip()}"' for name, _, marker in parts if extra in marker)

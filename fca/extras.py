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
            f"{job} needs {module.partition('.')[0]}; run: pip install 'fca-symbols[{extra}]'"
        ) from error

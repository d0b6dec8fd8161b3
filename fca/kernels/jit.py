"""The decorators that compile kernels, and the notice that compilation has begun."""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNEL_IMPORT = re.compile(rb"^from ([\w.]+\.kernels\.\w+) import", re.MULTILINE)
_PART = {
    "error_model": "numpy",
    "_nrt": bool(numba.config.BOUNDSCHECK),  # checked pointers are slices, which are counted
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Compiled code needs numba's runtime only: loading its compiler costs 0.3 s more."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        """A full disk is no reason to give up a job whose kernel has compiled."""
        with suppress(OSError):
            super().save_overload(signature, result)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, cache it on disk, and run it without the GIL."""
    # numba notices edits to a function's own file only, but names its cache after this.
    function.__qualname__ += "_" + _digest(function.__module__)
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # raised where no cache folder is writable
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a part of a kernel that allocates nothing, and so need not count references."""
    return cast(Function, numba.njit(**_PART)(function))


def inline(function: Function) -> Function:
    """Like `step`, but copied into each caller, where constant arguments simplify it."""
    return cast(Function, numba.njit(**_PART, forceinline=True)(function))


@cache
def _digest(module: str) -> str:
    """Identify a module's source and that of the kernel modules it imports names from."""
    source = Path(sys.modules[module].__file__ or "").read_bytes()
    imported = (_digest(name.decode()) for name in _KERNEL_IMPORT.findall(source))
    stamp = f"{' '.join(imported)} {bool(numba.config.BOUNDSCHECK)}"
    return hashlib.sha256(source + stamp.encode()).hexdigest()[:8]


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    """Logs once, when the first of our kernels is not found in the cache."""

    given = False

    def on_start(self, compilation: Any) -> None:
        compiled = compilation.data["dispatcher"]
        if compiled.py_func.__module__.startswith(("fca.", "symbols.")) and not self.given:
            self.given = True
            logging.getLogger("fca").info(
                "Compiling kernels; later runs will reuse them."
                if compiled.stats.cache_path
                else "Compiling kernels; to keep them, set NUMBA_CACHE_DIR to a writable folder."
            )

    def on_end(self, compilation: Any) -> None:
        """Nothing follows a compilation."""


event.register("numba:compile", _CompilationNotice())

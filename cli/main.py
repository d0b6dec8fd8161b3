"""The entry point: gathers the commands, and turns a user's mistake into one sentence."""

import atexit
import gc
import io
import logging
import signal
import sys
import threading
import warnings
from contextlib import suppress
from itertools import chain
from typing import Any

import click

from cli.contexts.convert import convert
from cli.contexts.scale import scale
from cli.contexts.structure import add, appose, reduce, subcontext, transpose
from cli.demo import demo
from cli.lattices.concepts import concepts
from cli.lattices.info import info
from cli.lattices.lattice import lattice
from cli.lattices.query import aoc, arrows, query
from cli.ocrf import ocrf
from cli.rules.check import check
from cli.rules.explore import explore
from cli.rules.mining import generators, implications, rules
from cli.shared.output import tell
from cli.spot.group import spot
from cli.symbols.group import symbols
from cli.texture import texture
from fca.errors import FcaError

_SECTIONS: dict[str, list[click.Command]] = {
    "Start here": [demo],
    "Lattices": [info, lattice, concepts, query, aoc, arrows],
    "Rules": [implications, rules, generators, check, explore],
    "Contexts": [convert, scale, reduce, subcontext, transpose, appose, add],
    "Images and outliers": [symbols, spot, texture, ocrf],
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:<12}", each.get_short_help_str(200)) for each in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FcaError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error
        except MemoryError as error:
            raise click.ClickException("Out of memory; try a smaller input.") from error


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


_NOTICES = _Notices()


def _repeat_lost_signal(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops what is raised in a finaliser or a C callback, and compiling runs many."""
    if isinstance(lost.exc_value, KeyboardInterrupt | SystemExit):
        number = signal.SIGTERM if isinstance(lost.exc_value, SystemExit) else signal.SIGINT
        threading.Timer(0.05, signal.raise_signal, [number]).start()
    else:
        sys.__unraisablehook__(lost)


@click.group(
    cls=_Commands,
    commands=[*chain(*_SECTIONS.values())],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="fca-symbols")
def main() -> None:
    """Build concept lattices from tables, and recognise symbols through them.

    \b
    Example:
      fca demo
    """
    # Collecting among numba's many objects, as they load and again at exit, is a third of a
    # small job's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Unwind as for Ctrl-C, which stops the threads and removes temporary files.
    with suppress(ValueError):  # only the main thread may set a handler
        signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    sys.unraisablehook = _repeat_lost_signal
    # A name that the locale cannot spell must not end a job whose result is ready.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Pillow warns of large scans and odd metadata, without naming the file, and reads them well.
    warnings.filterwarnings("ignore", module="PIL")
    for package in ("fca", "symbols"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_NOTICES)

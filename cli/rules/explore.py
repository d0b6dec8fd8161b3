"""`fca explore`: attribute exploration in the terminal."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen, emit
from cli.shared.options import json_option
from cli.shared.output import print_json, require_writable, tell
from cli.shared.reading import reading_options
from cli.shared.sources import read_context
from fca.errors import InputError

if TYPE_CHECKING:
    from fca.rules import Exploration, Implication

_SUFFIX = ".exploration"


@click.command()
@click.argument("file", type=Path)
@click.option(
    "--save",
    type=Path,
    metavar="PATH",
    help=f"Where to keep the answers.  [default: FILE{_SUFFIX}]",
)
@click.option(
    "-a",
    "--attributes",
    multiple=True,
    metavar="NAMES",
    help=f"Begin with these attributes and no examples; FILE then ends in {_SUFFIX}.",
)
@click.option("--undo", is_flag=True, help="Take back the last saved answer first.")
@click.option("-o", "--output", type=Path, metavar="OUT", help="Write all examples as a context.")
@reading_options
@json_option
def explore(
    file: Path,
    save: Path | None,
    attributes: tuple[str, ...],
    undo: bool,
    output: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Complete a context by confirming or refuting the implications that it suggests.

    Every answer is saved at once, and the same command resumes. FILE is a context of first
    examples, which is left as it is, or a saved exploration.

    \b
    Examples:
      fca explore datasets/contexts/animals.cxt --save animals.exploration -o complete.cxt
      fca explore numbers.exploration -a even,odd,prime,square
    """
    from fca.formats import format_of
    from fca.rules import listing

    if output:
        format_of(output)  # refuse a wrong suffix before the first question
    exploration, path = _opened(file, save, attributes, reading)
    if undo:
        exploration.undo()
    exploration.save(path)  # fail now, rather than after the first answer
    require_writable(output, file, path)
    if exploration.answers:
        tell(f"Resuming {path} after answer {len(exploration.answers)}.")
    complete = False
    try:
        while (question := exploration.question) and _take_answer(exploration, question):
            exploration.save(path)
        complete = question is None
    except (EOFError, KeyboardInterrupt):
        tell("")
    tell("The exploration is complete." if complete else f"Saved in {path}; run again to resume.")
    if output:
        exploration.context.write(output)
    if as_json:
        print_json(
            {
                "complete": complete,
                "implications": [each._asdict() for each in exploration.implications],
                "counterexamples": [each._asdict() for each in exploration.counterexamples],
                "saved": str(path),
            }
        )
    else:
        emit(listing.lines(exploration.implications))


def _opened(
    file: Path, save: Path | None, attributes: tuple[str, ...], reading: dict[str, Any]
) -> tuple[Exploration, Path]:
    from fca.names import Names
    from fca.rules import Exploration
    from fca.structure import from_rows

    if file.suffix.lower() != _SUFFIX:
        if attributes:
            raise click.UsageError(f"With --attributes, FILE must end in {_SUFFIX}.")
        path = save or file.with_name(file.name + _SUFFIX)
        return Exploration.resume(read_context(file, reading), path), path
    if save:
        raise click.UsageError(f"{file} is saved in place; leave out --save.")
    if not attributes:
        return Exploration.open(file), file
    names = chosen(Names("attribute", (), 0), attributes, known=False)
    return Exploration.resume(from_rows([], names), file), file


def _take_answer(exploration: Exploration, question: Implication) -> bool:
    """Ask until an answer is recorded or taken back. False if the user stops."""
    from fca.listing.set_table import braced

    who = f"every object with {braced(question.premise)}" if question.premise else "every object"
    rest = f"have {braced(question.conclusion)}?"
    if question.premise and not question.support:
        rest += " (No example has that combination; yes says that none can, short of having all.)"
    while True:
        tell(f"\nQuestion {len(exploration.answers) + 1}, {exploration.open_questions} open.")
        tell(f"Does {who} {rest}")
        try:
            match _ask("[y]es, [n]o, [u]ndo or [q]uit").strip().lower():
                case "y" | "yes":
                    exploration.accept()
                case "n" | "no":
                    _refute(exploration, question)
                case "u" | "undo":
                    exploration.undo()
                case "q" | "quit":
                    return False
                case _:
                    raise InputError("Answer y, n, u or q.")
            return True
        except InputError as error:
            tell(str(error))


def _refute(exploration: Exploration, question: Implication) -> None:
    from fca.listing.set_table import braced, plain

    name, names = _ask("Name of a counterexample").strip(), exploration.context.attribute_names
    exploration.check_name(name)
    others = [each for each in names.all if each not in question.premise]
    given = f"{plain(name)} has {braced(question.premise)}. " if question.premise else ""
    tell(f"{given}Which of {braced(others)} does it have?")
    typed = _ask("Separate them with commas, or leave empty for none")
    exploration.refute(name, [*question.premise, *chosen(names, [typed])])


def _ask(prompt: str) -> str:
    """Prompt on standard error, which keeps standard output for the result."""
    click.echo(f"{prompt}: ", nl=False, err=True)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.rstrip("\r\n")

"""Rules as lines to read and as tables to keep, and implications read back from JSON."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fca import families, set_table
from fca.concept import Concept
from fca.context import Context
from fca.errors import InputError
from fca.files import StrPath
from fca.formats.text import error_at, read_text
from fca.incidence import Incidence, indices_from_bits
from fca.rules.generators import Generators
from fca.rules.implications import Implication
from fca.rules.rule_list import RuleList


def lines(rules: RuleList[Any]) -> Iterator[str]:
    """Yield runs of lines such as `{a, b} -> {c}  support 3`."""
    speller = set_table.Speller(rules.attributes)
    template = "{%s} -> %s" + "".join(
        f"  {name} {'%.4g' if values.dtype.kind == 'f' else '%d'}"
        for name, values in rules.columns.items()
    )
    for numbers in rules.batches():
        gains = speller(rules.gains.take(numbers))
        cells = (
            speller(rules.premises.take(numbers)),
            [f"{{{names}}}" if names else "everything" for names in gains],
            *(values[numbers].tolist() for values in rules.columns.values()),
        )
        yield "".join(map(f"{template}\n".__mod__, zip(*cells, strict=True)))


def table(rules: RuleList[Any], suffix: str) -> Iterator[str]:
    columns = dict.fromkeys(["premise", "conclusion"], rules.attributes) | dict.fromkeys(
        rules.columns
    )
    batches: Iterable[set_table.Cells] = (
        [
            rules.premises.take(numbers),
            rules.conclusions(numbers),
            *(values[numbers] for values in rules.columns.values()),
        ]
        for numbers in rules.batches()
    )
    return set_table.render(rules.title, columns, batches, suffix)


def write(rules: RuleList[Any], path: StrPath) -> None:
    set_table.write(path, table(rules, set_table.suffix_of(path)))


def generator_table(generators: Generators, suffix: str) -> Iterator[str]:
    lattice, sets, concepts = generators.lattice, generators.sets, generators.concepts
    batches: Iterable[set_table.Cells] = (
        [
            lattice.supports[concepts[numbers]],
            sets.take(numbers),
            lattice.intents(concepts[numbers]),
        ]
        for numbers in set_table.batched(np.arange(len(sets)), 2 * lattice.intent_sizes[concepts])
    )
    return _generator_table(lattice.context, batches, suffix)


def concept_generator_table(concept: Concept, sets: Incidence, suffix: str) -> Iterator[str]:
    intent = families.from_lists([indices_from_bits(concept.intent_bits)], sets.width)
    batches: Iterable[set_table.Cells] = (
        [np.full(len(numbers), concept.support), sets.take(numbers), intent.take(0 * numbers)]
        for numbers in set_table.batched(np.arange(len(sets)), sets.sizes + len(intent.items))
    )
    return _generator_table(concept.context, batches, suffix)


def _generator_table(
    context: Context, batches: Iterable[set_table.Cells], suffix: str
) -> Iterator[str]:
    columns = {"support": None, "generator": context.attributes, "intent": context.attributes}
    return set_table.render("generators", columns, batches, suffix)


def read_implications(path: StrPath) -> list[Implication]:
    """Read the JSON that `fca implications` writes. Supports may be left out."""
    try:
        content = json.loads(read_text(Path(path)))
    except json.JSONDecodeError as error:
        problem = "this is not JSON; write it with `fca implications -o FILE.json`"
        raise error_at(Path(path), error.lineno, problem) from None
    except RecursionError:
        content = None
    entries = content.get("implications") if isinstance(content, dict) else None
    if not isinstance(entries, list):
        raise InputError(f'{path} has no "implications" list; write it with `fca implications`.')
    implications = []
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"premise": [*premise], "conclusion": [*conclusion]}:
                sides = tuple(map(str, premise)), tuple(map(str, conclusion))
                implications.append(Implication(*sides, entry.get("support")))
            case _:
                raise InputError(
                    f'{path}: give implication {number} a "premise" list and a "conclusion" list.'
                )
    return implications

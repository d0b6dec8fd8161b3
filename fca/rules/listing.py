"""Rules as lines to read and as tables to keep, and implications read back from JSON."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fca import families
from fca.concept import Concept
from fca.context import Context
from fca.errors import InputError
from fca.files import StrPath
from fca.formats.text import read_json
from fca.incidence import Incidence, indices_from_bits
from fca.listing import set_table
from fca.listing.spelling import Field, Pool, spell_rows
from fca.rules.generators import Generators
from fca.rules.implications import Implication
from fca.rules.rule_list import RuleList


def lines(rules: RuleList[Any]) -> Iterator[str]:
    """Yield runs of lines such as `{a, b} -> {c}  support 3`."""
    names = Pool.of(map(set_table.plain, rules.attributes))
    for numbers in rules.batches():
        fields = [
            Field(names, rules.premises.take(numbers), "{", "} -> "),
            Field(names, rules.gains.take(numbers), "{", "}", "everything"),
        ]
        for name, values in rules.columns.items():
            spell = "{:.4g}".format if values.dtype.kind == "f" else str
            fields.append(Field.of_numbers(values[numbers], spell, f"  {name} "))
        yield spell_rows(fields, "\n")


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
    content = read_json(Path(path))
    entries = content.get("implications") if isinstance(content, dict) else None
    if not isinstance(entries, list):
        raise InputError(f'{path} has no "implications" list; write it with `fca implications`.')
    implications = []
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"premise": [*premise], "conclusion": [*conclusion]} if all(
                isinstance(name, str) for name in premise + conclusion
            ):
                count = str(entry.get("support"))
                support = int(count) if re.fullmatch("[0-9]{1,18}", count) else None
                implications.append(Implication(tuple(premise), tuple(conclusion), support))
            case _:
                raise InputError(
                    f'{path}: give implication {number} a "premise" and a "conclusion", '
                    "each a list of names."
                )
    return implications

"""Concepts, with any measures, as the rows of a `set_table`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from fca.concepts import Concepts
from fca.context import Context
from fca.listing import set_table


class Part(NamedTuple):
    concepts: Concepts
    numbers: NDArray[Any]
    measures: Mapping[str, NDArray[Any]]


def render(
    context: Context, parts: Iterable[Part], suffix: str, extents: bool, measures: Sequence[str]
) -> Iterator[str]:
    """Yield the table of the numbered concepts of each part, in the style of a file suffix."""
    columns = dict.fromkeys(["support", *measures]) | {"intent": context.attributes}
    if extents:
        columns["extent"] = context.objects

    def batches() -> Iterator[set_table.Cells]:
        for concepts, chosen, values in parts:
            sizes = concepts.intent_sizes[chosen] + extents * concepts.supports[chosen]
            for numbers in set_table.batched(chosen, sizes):
                yield [
                    concepts.supports[numbers],
                    *(values[name][numbers] for name in measures),
                    concepts.intents(numbers),
                    *([concepts.extents(numbers)] if extents else []),
                ]

    return set_table.render("concepts", columns, batches(), suffix)

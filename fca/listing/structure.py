"""Arrow relations and the AOC-poset as the rows of a `set_table`."""

from collections.abc import Iterator

import numpy as np

from fca import families
from fca.aoc import AocPoset
from fca.context import Context
from fca.incidence import Incidence
from fca.listing import set_table
from fca.structure import Arrows


def arrow_table(context: Context, arrows: Arrows, suffix: str) -> Iterator[str]:
    objects, attributes = context.shape
    columns = {"object": context.objects} | dict.fromkeys(
        ["down", "up", "double"], context.attributes
    )

    def cells(numbers: set_table.Numbers) -> set_table.Cells:
        part = Arrows(arrows.down[numbers], arrows.up[numbers])
        sides = map(Incidence.from_array, (*part, part.double))
        return [families.singletons(numbers, objects), *sides]

    batches = set_table.batched(np.arange(objects), np.full(objects, attributes))
    return set_table.render("arrows", columns, map(cells, batches), suffix)


def aoc_table(poset: AocPoset, suffix: str) -> Iterator[str]:
    """Each concept's number, what it introduces, its whole intent, and its upper covers."""
    context, count = poset.context, len(poset)
    sets = [
        families.singletons(poset.attribute_nodes, count).transposed,
        families.singletons(poset.object_nodes, count).transposed,
        poset.intents,
        poset.upper,
    ]
    columns: set_table.Columns = {
        "concept": None,
        "support": None,
        "own_attributes": context.attributes,
        "own_objects": context.objects,
        "intent": context.attributes,
        "broader": range(count),
    }
    sizes = np.sum([each.sizes for each in sets], axis=0)
    batches: Iterator[set_table.Cells] = (
        [numbers, poset.supports[numbers], *(each.take(numbers) for each in sets)]
        for numbers in set_table.batched(np.arange(count), sizes)
    )
    return set_table.render("concepts", columns, batches, suffix)

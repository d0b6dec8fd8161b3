"""Definitions spelled out over Python sets, to test structure, rules and measures against."""

from itertools import combinations

import numpy as np
from hypothesis import strategies

from fca import Context


@strategies.composite
def contexts(draw, objects=8, attributes=7):
    shape = draw(strategies.integers(0, objects)), draw(strategies.integers(0, attributes))
    density = draw(strategies.sampled_from([0.2, 0.4, 0.6, 0.8]))
    return random_context(*shape, density, draw(strategies.integers(0, 10**6)))


def random_context(objects, attributes, density, seed=0):
    table = np.random.default_rng(seed).random((objects, attributes)) < density
    return Context(table, [f"g{n}" for n in range(objects)], [f"m{n}" for n in range(attributes)])


def spelled(text, attributes=None):
    """The context written as `1:ab 2:ac`."""
    rows = dict(row.split(":") for row in text.split())
    attributes = attributes or sorted(set("".join(rows.values())))
    return Context([[m in row for m in attributes] for row in rows.values()], rows, attributes)


def subsets(items):
    """By rising size."""
    items = list(items)
    return [frozenset(part) for n in range(len(items) + 1) for part in combinations(items, n)]


class Table:
    def __init__(self, context):
        self.attributes = frozenset(context.attributes)
        self.rows = {
            name: frozenset(m for m, cross in zip(context.attributes, row, strict=True) if cross)
            for name, row in zip(context.objects, context.to_array(), strict=True)
        }

    def extent(self, attributes):
        return frozenset(name for name, row in self.rows.items() if row >= set(attributes))

    def intent(self, objects):
        return self.attributes.intersection(*(self.rows[name] for name in objects))

    def closure(self, attributes):
        return self.intent(self.extent(attributes))

    def intents(self):
        found = {self.attributes}
        for row in self.rows.values():
            found |= {intent & row for intent in found}
        return found


def covers(sets):
    """The pairs of a set and a least proper superset."""
    pairs = set()
    for small in sets:
        above = [large for large in sets if small < large]
        pairs |= {(small, large) for large in above if not any(each < large for each in above)}
    return pairs


def canonical_basis(table):
    """Each pseudo-intent with its closure."""
    basis = {}
    for part in subsets(table.attributes):
        closure = table.closure(part)
        if closure != part and all(basis[other] <= part for other in basis if other < part):
            basis[part] = closure
    return basis


def entailed(implications, attributes):
    known = set(attributes)
    while gains := {m for rule in implications if known >= set(rule[0]) for m in rule[1]} - known:
        known |= gains
    return known

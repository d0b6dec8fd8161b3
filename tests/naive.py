"""Concepts and covers by their definitions, and random tables to compare them on."""

import numpy as np
from hypothesis import strategies as st

import fca


def mask(positions):
    return sum(1 << int(position) for position in positions)


def mask_of_bits(bits):
    return int.from_bytes(bits.tobytes(), "little")


def concepts(table, min_support=0):
    """Every intersection of columns, as a dict from extent to intent; both are integer masks."""
    columns = [mask(np.flatnonzero(column)) for column in table.T]
    extents = {(1 << len(table)) - 1} if len(table) >= min_support else set()
    for column in columns:
        extents |= {
            part for extent in extents if (part := extent & column).bit_count() >= min_support
        }
    return {
        extent: mask(j for j, column in enumerate(columns) if extent & column == extent)
        for extent in extents
    }


def edges(extents):
    """The pairs of extents, upper then lower, with nothing in between."""
    pairs = set()
    by_size = sorted(extents, key=int.bit_count, reverse=True)
    for upper in by_size:
        covers = []
        for lower in by_size:
            if lower & upper == lower != upper and all(lower & ~cover for cover in covers):
                covers.append(lower)
        pairs.update((upper, lower) for lower in covers)
    return pairs


def extent_of(concept):
    return mask_of_bits(concept.extent_bits)


def as_dict(found):
    pairs = [(extent_of(concept), mask_of_bits(concept.intent_bits)) for concept in found]
    assert len(dict(pairs)) == len(pairs), "a concept was found twice"
    return dict(pairs)


def check(table, min_support=0, n_jobs=2):
    """Assert that every way of finding the concepts agrees with the definitions."""
    context, expected = fca.Context(table), concepts(table, min_support)
    lattice = context.lattice(min_support, n_jobs)
    extents = [extent_of(concept) for concept in lattice]
    assert as_dict(lattice) == expected
    assert lattice.supports.tolist() == [extent.bit_count() for extent in extents]
    assert sorted((extents[u], extents[v]) for u, v in lattice.edges) == sorted(edges(expected))
    assert (lattice.edges[:, 0] < lattice.edges[:, 1]).all()
    alone = context.concepts(min_support, n_jobs)
    assert as_dict(alone) == expected
    assert alone.supports.tolist() == [concept.extent_bits.count() for concept in alone]
    assert as_dict(context.iter_concepts(min_support)) == expected
    assert context.count_concepts(min_support, n_jobs) == len(expected)


def random_table(objects, attributes, density, seed=0):
    return np.random.default_rng(seed).random((objects, attributes)) < density


@st.composite
def tables(draw):
    """Small tables, often stretched to about one or two words by repeating rows or columns."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    sizes = st.sampled_from([63, 64, 65, 127, 128, 129])
    shape = [draw(st.integers(0, 7)), draw(st.integers(0, 7) | sizes)]
    table = rng.random(shape) < draw(st.sampled_from([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]))
    if len(table) and draw(st.booleans()):
        table = table[rng.integers(len(table), size=draw(sizes))]
    return table.T if draw(st.booleans()) else table

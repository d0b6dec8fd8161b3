import shutil
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca
from fca.drawing import draw
from fca.drawing.layouts.figure import Boxes, cleared, make_figure
from fca.drawing.marks import boxes_of
from fca.drawing.shapes import Plate
from fca.kernels.layout_geometry import crossings

NEEDS_DOT = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def random_context(seed, objects, attributes, density=0.45):
    rng = np.random.default_rng(seed)
    names = [
        [f"{kind}{number}" + "w" * rng.choice([0, 3, 20]) for number in range(count)]
        for kind, count in (("g", objects), ("m", attributes))
    ]
    return fca.Context(rng.random((objects, attributes)) < density, *names)


def boolean(size):
    return fca.Context(~np.eye(size, dtype=bool)).lattice()


def assert_labels_are_apart(drawing):
    shapes = drawing.scene.shapes()
    plates = np.reshape([each for each in shapes if isinstance(each, Plate)], (-1, 4))
    starts, ends = plates[:, :2], plates[:, :2] + plates[:, 2:]
    before = (starts[:, None] < ends - 1e-6).all(axis=2)
    assert not np.triu(before & before.T, 1).any()
    assert (starts >= 0).all()
    assert (ends <= (drawing.scene.width, drawing.scene.height)).all()
    for point, mark in zip(drawing.plan.points - drawing.scene[:2], drawing.marks, strict=True):
        assert (np.hypot(*(np.clip(point, starts, ends) - point).T) >= mark.radius).all()


def assert_well_drawn(drawing):
    points, radii = drawing.plan.points, np.array([mark.radius for mark in drawing.marks])
    for upper, lower in drawing.diagram.edges:
        start, along = points[upper], points[lower] - points[upper]
        assert along[1] > 0
        nearest = start + np.clip((points - start) @ along / (along @ along), 0, 1)[:, None] * along
        assert set(np.flatnonzero(np.hypot(*(points - nearest).T) <= radii)) == {upper, lower}
    assert_labels_are_apart(drawing)


def naive_crossings(points, edges):
    def turn(a, b, c):
        (ax, ay), (bx, by), (cx, cy) = points[a], points[b], points[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    return sum(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(edges.tolist(), 2)
    )


@pytest.mark.parametrize("layout", ["layered", "additive", pytest.param("dot", marks=NEEDS_DOT)])
@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(0, 9), st.integers(0, 6)),
    part=st.sampled_from(["whole", "iceberg", "aoc", "some"]),
    options=st.sampled_from([{}, {"labels": "full", "supports": True}, {"size_by": "support"}]),
)
def test_edges_run_down_past_other_nodes_and_labels_never_overlap(
    layout, seed, shape, part, options
):
    context = random_context(seed, *shape)
    source = {
        "whole": context.lattice,
        "iceberg": lambda: context.lattice(2),
        "aoc": context.aoc_poset,
        "some": lambda: context.lattice()[::2],
    }[part]()
    assert_well_drawn(draw(source, layout=layout, **options))


@pytest.mark.parametrize("layout", ["layered", "additive"])
def test_a_dense_lattice_is_still_well_drawn(layout):
    lattice = random_context(1, 22, 12).lattice()
    assert len(lattice) > 120
    assert_well_drawn(draw(lattice, layout=layout))


def test_nodes_that_coincide_are_parted():
    boxes = Boxes(*np.tile(np.float32([[6], [150], [7], [7]]), 6))
    points = cleared(np.zeros((6, 2)), boxes, np.zeros((0, 2), np.int32))
    assert np.diff(np.sort(points[:, 0])).min() >= 300


def test_the_kernel_counts_crossings_as_a_naive_count_does():
    drawing = draw(random_context(3, 12, 8).lattice())
    points, edges = drawing.plan.points, drawing.diagram.edges
    lines = make_figure(points, boxes_of(drawing.marks), edges).lines
    counted = sum(crossings.py_func(lines, edge) for edge in range(len(edges)))
    assert counted == 2 * naive_crossings(points, edges) > 0


def test_a_planar_lattice_gets_no_crossings():
    ranks = np.arange(4)[:, None]
    order = np.random.default_rng(0).permutation(8)
    intervals = np.hstack([ranks <= ranks.T, ranks >= ranks.T])[:, order]
    drawing = draw(fca.Context(intervals).lattice())
    assert naive_crossings(drawing.plan.points, drawing.diagram.edges) == 0


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_an_additive_boolean_lattice_is_a_cube(size):
    lattice = boolean(size)
    points = draw(lattice, layout="additive").plan.points
    directions = {tuple(points[lower] - points[upper]) for upper, lower in lattice.edges}
    assert len(directions) == size


@pytest.mark.parametrize("layout", ["layered", "additive"])
@pytest.mark.parametrize("size", [3, 8, 20])
def test_a_chain_is_straight_and_even(layout, size):
    x, y = draw(fca.Context(np.tri(size)).lattice(), layout=layout).plan.points.T
    assert np.ptp(x) == 0
    assert np.ptp(np.diff(y)) <= 1


def test_an_additive_diamond_with_names_is_symmetric():
    lattice = fca.Context(np.eye(2), ["penguin", "pigeon"], ["cannot fly", "can fly"]).lattice()
    top, left, right, bottom = draw(lattice, layout="additive").plan.points
    assert (top[0], left[1]) == (bottom[0], right[1])


def test_a_wide_additive_diagram_is_not_flat():
    lattice = fca.Context(np.eye(14, dtype=bool)).lattice(1)
    width, height = np.ptp(draw(lattice, layout="additive").plan.points, axis=0)
    assert width < 2.2 * height


def test_a_layout_is_the_same_each_time():
    lattice = random_context(5, 8, 6).lattice()
    assert draw(lattice).to_svg() == draw(lattice).to_svg()


@pytest.mark.parametrize("layout", ["layered", "additive"])
@pytest.mark.parametrize("min_support", [0, 2])
def test_a_nested_diagram_puts_concepts_where_their_projections_are(layout, min_support):
    context = random_context(2, 9, 6)
    lattice, outer = context.lattice(min_support), set(context.attributes[:2])
    drawing = draw(lattice, nested=outer, layout=layout)
    points = drawing.plan.points
    assert len(np.unique(points, axis=0)) == len(lattice)
    assert (points[lattice.edges[:, 0], 1] < points[lattice.edges[:, 1], 1]).all()
    assert_labels_are_apart(drawing)
    shifts = {}
    for one, other in combinations(lattice, 2):
        if set(one.intent) - outer == set(other.intent) - outer:
            frames = frozenset(outer & {*one.intent}), frozenset(outer & {*other.intent})
            shifts.setdefault(frames, set()).add(tuple(points[one.index] - points[other.index]))
    assert {len(each) for each in shifts.values()} == {1}


def test_a_nested_diagram_needs_two_groups():
    with pytest.raises(fca.InputError, match="some attributes outside and some inside"):
        draw(boolean(2), nested=["0", "1"]).to_svg()


def test_public_contexts_are_well_drawn(shared_data):
    for path in sorted(shared_data.glob("contexts/files/fcatools/*.cxt")):
        assert_well_drawn(draw(fca.Context.read(path).lattice()))

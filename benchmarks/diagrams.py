"""Crossings and overlaps beside Graphviz `dot`, and the time to lay out and to explore.

    python benchmarks/diagrams.py DATA

DATA holds contexts/files/fcatools and contexts/benchmark. The comparison needs `dot`, and the
explorer's time needs Chromium and Playwright.
"""

import argparse
import json
import shutil
import tempfile
import time
from pathlib import Path

import graphviz
import numpy as np

import fca
from fca.drawing import draw
from fca.drawing.layouts.dot import run_dot
from fca.drawing.marks import boxes_of
from fca.drawing.shapes import Plate


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def crossings(curves, edges):
    """The pairs of edges without a common end whose polylines cross."""
    owners = np.repeat(np.arange(len(curves)), [len(curve) - 1 for curve in curves])
    starts = np.vstack([curve[:-1] for curve in curves])
    ends = np.vstack([curve[1:] for curve in curves])
    pairs = set()
    for start, end, owner in zip(starts, ends, owners, strict=True):
        splits = (cross(end - start, starts - start) > 0) != (cross(end - start, ends - start) > 0)
        split = (cross(ends - starts, start - starts) > 0) != (
            cross(ends - starts, end - starts) > 0
        )
        pairs |= {(owner, other) for other in owners[splits & split & (owners > owner)]}
    return sum(len({*edges[one], *edges[other]}) == 4 for one, other in pairs)


def overlaps(rectangles):
    left, top, right, bottom = np.reshape(rectangles, (-1, 4)).T
    before = (left[:, None] < right) & (top[:, None] < bottom)
    return int(np.triu(before & before.T, 1).sum())


def ours(lattice, layout):
    drawing = draw(lattice, layout=layout)
    plates = [each for each in drawing.scene.shapes() if isinstance(each, Plate)]
    labels = [(x, y, x + width, y + height) for x, y, width, height in plates]
    return crossings(drawing.plan.points[lattice.edges], lattice.edges), overlaps(labels)


def graphviz_faults(output):
    """The crossings of dot's own curved edges, and the overlaps of its nodes, which hold labels."""
    graph, t = json.loads(output), np.linspace(0, 1, 7)[1:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    curves = []
    for edge in graph["edges"]:
        points = np.array([point.split(",") for point in edge["pos"].split()], float)
        pieces = [weights @ points[first : first + 4] for first in range(0, len(points) - 1, 3)]
        curves.append(np.vstack([points[:1], *pieces]))
    centres = np.array([node["pos"].split(",") for node in graph["objects"]], float)
    halves = 36 * np.array([(node["width"], node["height"]) for node in graph["objects"]], float)
    edges = [(edge["tail"], edge["head"]) for edge in graph["edges"]]
    return crossings(curves, edges), overlaps(np.hstack([centres - halves, centres + halves]))


def by_dot(lattice, folder):
    """The better of two runs: on our DOT export, and on boxes as large as our labels."""
    lattice.export(folder / "lattice.dot")
    exported = graphviz.Source.from_file(folder / "lattice.dot").pipe(format="json0")
    boxed = run_dot(boxes_of(draw(lattice).marks), lattice.edges, 50)
    return min(graphviz_faults(exported), graphviz_faults(boxed))


def compare(title, lattices, folder):
    print(f"\n{title:24}concepts   crossings (label overlaps): layered, additive, dot")
    totals = np.zeros((3, 2), int)
    for name, lattice in lattices.items():
        faults = ours(lattice, "layered"), ours(lattice, "additive"), by_dot(lattice, folder)
        totals += faults
        print(f"{name:24}{len(lattice):8}", *(f"{a:8} ({b})" for a, b in faults))
    print(f"{'total':32}", *(f"{a:8} ({b})" for a, b in totals))
    print(f"layered over dot: {totals[0, 0] / totals[2, 0]:.2f}")


def iceberg(context, concepts):
    return context.lattice(context.support_for_top(concepts))


def time_layouts(lattices):
    print()
    for name, lattice in lattices.items():
        for layout in "layered", "additive":
            start = time.perf_counter()
            draw(lattice, layout=layout).to_svg()
            print(f"{name}, {len(lattice)} concepts, {layout}: {time.perf_counter() - start:.2f} s")


def time_explorer(context, folder):
    from playwright.sync_api import sync_playwright

    print()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for concepts in 1000, 50_000, 100_000:
            lattice, path, page = iceberg(context, concepts), folder / "x.html", browser.new_page()
            start = time.perf_counter()
            lattice.export(path)
            written = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("body.ready")
            print(
                f"explorer, {len(lattice):,} concepts, {path.stat().st_size / 1e6:.1f} MB: written "
                f"in {written - start:.2f} s, open in {time.perf_counter() - written:.2f} s"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["crossings", "layouts", "explorer"])
    arguments = parser.parse_args()
    contexts = arguments.data / "contexts"
    public = {
        path.stem: fca.Context.read(path).lattice()
        for path in sorted(contexts.glob("files/fcatools/*.cxt"))
    }
    tables = {
        name: fca.Context.read(next(contexts.glob(f"benchmark/{name}.*")))
        for name in ("mushroom", "vote", "zoo", "spect")
    }
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if arguments.only in (None, "crossings"):
            small = {name: lattice for name, lattice in public.items() if len(lattice) <= 100}
            compare("fcatools", small, folder)
            compare("icebergs", {name: iceberg(each, 60) for name, each in tables.items()}, folder)
        if arguments.only in (None, "layouts"):
            for layout in "layered", "additive":  # load the kernels
                draw(public["planets_en"], layout=layout).to_svg()
            large = {name: iceberg(context, 500) for name, context in tables.items()}
            time_layouts({"seasoningplanner": public["seasoningplanner_de"], **large})
        if arguments.only in (None, "explorer"):
            time_explorer(tables["mushroom"], folder)


if __name__ == "__main__":
    main()

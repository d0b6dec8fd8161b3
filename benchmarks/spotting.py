"""Pattern spotting: accuracy beside other methods, tolerance, and speed on many pages.

python benchmarks/spotting.py accuracy DATA
python benchmarks/spotting.py speed --pages 1500
"""

import resource
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import fmean, median

import click
import cv2
import numpy as np
import processes
from PIL import Image

from symbols.images import load
from symbols.retrieval import METHODS, Hit, PageIndex
from symbols.retrieval.annotations import DEPTH, judge
from symbols.retrieval.evaluation import measure, read_queries
from symbols.synthesis.pages import write_pages

DISTINCT_PAGES = 300
THRESHOLDS = 0.3, 0.4, 0.5


def scaled(factor, pixels):
    way = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=way)


def turned(degrees, pixels):
    """The crop alone, on a larger canvas of its median colour."""
    paper = tuple(int(value) for value in np.median(pixels, axis=(0, 1)))
    image = Image.fromarray(pixels)
    return np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=paper))


CHANGES = {"x1.6": partial(scaled, 1.6), "x0.6": partial(scaled, 0.6), "15deg": partial(turned, 15)}


def match_template(pages, pixels):
    """Normalised correlation in grey; a hit is a maximum within half the query's size."""
    query = load(pixels)
    height, width = query.shape
    hits = []
    for name, page in pages.items():
        scores = cv2.matchTemplate(page, query, cv2.TM_CCOEFF_NORMED)
        around = cv2.dilate(scores, np.ones((height | 1, width | 1), np.uint8))
        y, x = np.nonzero((scores == around) & (scores > 0))
        for i in np.argsort(-scores[y, x])[:DEPTH]:
            hits.append(Hit(name, 1, int(x[i]), int(y[i]), width, height, scores[y[i], x[i]]))
    return sorted(hits, key=lambda hit: -hit.score)[: DEPTH + 1]


def report(name, search, queries, index, change=np.asarray):
    """Print one row, and return each query's hits."""
    found = []

    def run(pixels):
        found.append(search(change(pixels)))
        return found[-1]

    start = time.process_time()
    outcomes = [measure(name, run, query, index) for query in queries]
    cpu = (time.process_time() - start) / len(queries)
    aps = [outcome.spotting_ap for outcome in outcomes]
    by_page = fmean(outcome.page_ap for outcome in outcomes if outcome.page_ap is not None)
    print(
        f"{name:18} spotting mAP: tuning {fmean(aps[::2]):.3f}  others {fmean(aps[1::2]):.3f}  "
        f"all {fmean(aps):.3f}   page mAP {by_page:.3f}   CPU {cpu:.2f} s",
        flush=True,
    )
    return found


def report_thresholds(queries, found):
    judged = [
        (hit.score, right)
        for query, hits in zip(queries, found, strict=True)
        for hit, right in judge(hits, query.own, query.others)
    ]
    total = sum(len(query.others) for query in queries)
    for threshold in THRESHOLDS:
        kept = [right for score, right in judged if score >= threshold] or [0]
        print(
            f"  score >= {threshold}: precision {fmean(kept):.2f}  recall {sum(kept) / total:.2f}"
        )


@click.group()
def main():
    """Benchmarks of pattern spotting."""


@main.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--set", "sets", multiple=True, default=["washington", "muscima", "generated"])
@click.option(
    "--part", "parts", multiple=True, default=["dense", *CHANGES, "template", "keypoints"]
)
def accuracy(data, sets, parts):
    """Measure on the sets in DATA/spotting, and on generated colour pages."""
    for name in sets:
        with tempfile.TemporaryDirectory() as scratch:
            folder = data / "spotting" / name
            if name == "generated":
                write_pages(folder := Path(scratch, name), 100, seed=1)
            index = PageIndex.build(
                folder / "pages", Path(scratch, "index"), keypoints="keypoints" in parts
            )
            queries, _ = read_queries(folder, index)
            print(f"{name}: {len(index)} pages, {len(queries)} queries")
            search = partial(index.search, top=DEPTH + 1)
            if "dense" in parts:
                report_thresholds(queries, report("dense", search, queries, index))
            for part in filter(CHANGES.__contains__, parts):
                report(f"dense {part}", search, queries, index, CHANGES[part])
            if "template" in parts:
                pages = {page.file: load(folder / "pages" / page.file) for page in index.pages}
                report("matchTemplate", partial(match_template, pages), queries, index)
            for method in METHODS[1:] if "keypoints" in parts else ():
                report(method, partial(search, method=method), queries, index)


def command(*arguments):
    """Run `fca`, and describe its time and peak memory."""
    seconds, cpu, peak, _ = processes.run([processes.FCA, *arguments])
    return f"{seconds:.2f} s, CPU {cpu:.2f} s, peak {peak / 2**20:.0f} MB"


@main.command()
@click.option("--pages", "count", default=1500)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep and reuse pages and index.")
def speed(count, keep):
    """Index and search generated pages of 600 × 900 pixels, of which 300 are distinct."""
    with tempfile.TemporaryDirectory() as scratch:
        root = keep or Path(scratch)
        drawn, pages, path = root / "drawn", root / f"pages-{count}", root / f"index-{count}"
        if not drawn.exists():
            write_pages(drawn, DISTINCT_PAGES, seed=2)
        originals = sorted((drawn / "pages").iterdir())
        if not pages.exists():
            shutil.copytree(drawn / "pages", pages)
            for i in range(len(originals), count):
                (pages / f"copy-{i:06}.jpg").hardlink_to(originals[i % len(originals)])
        print("index:", command("spot", "index", pages, "-o", path), flush=True)
        index = PageIndex.open(path)
        print(f"{len(index):,} pages, {index.size / len(index) / 1000:.0f} KB each")
        queries = list({q.own.label: q for q in read_queries(drawn, index)[0]}.values())
        index.search(queries[0].pixels)
        times = []
        for query in queries:
            wall, cpu = time.perf_counter(), time.process_time()
            index.search(query.pixels)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        walls, cpus = zip(*times, strict=True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"query, API: median {median(walls):.2f} s, worst {max(walls):.2f} s, "
            f"median CPU {median(cpus):.2f} s, peak {peak:.0f} MB"
        )
        own = queries[0].own
        box = ",".join(map(str, own.rectangle))
        print("query, command:", command("spot", "search", path, own.page, "--box", box))


if __name__ == "__main__":
    main()

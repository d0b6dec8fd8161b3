"""Pattern spotting: accuracy beside other methods, tolerance, and speed on many pages.

python benchmarks/spotting.py accuracy DATA
python benchmarks/spotting.py speed --pages 1500
"""

import resource
import shutil
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean, median

import click
import cv2
import numpy as np
import processes
from PIL import Image

from symbols.images import load
from symbols.retrieval import METHODS, Hit, PageIndex, read_page
from symbols.retrieval.annotations import DEPTH, average_precision, judge, spotting_ap
from symbols.retrieval.evaluation import measure, read_queries
from symbols.synthesis.pages import write_pages

DISTINCT_PAGES = 300
THRESHOLD = 0.5
SETS = "washington", "muscima", "generated"
SCRAP_SIZES = (4, 4), (8, 8), (20, 11), (24, 24), (48, 48), (110, 44)
SCRAPS = 5  # of each size, from each other set


def scaled(factor, pixels):
    way = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=way)


def turned(degrees, pixels):
    """The crop alone, on a larger canvas of its median colour."""
    paper = tuple(int(value) for value in np.median(pixels, axis=(0, 1)))
    image = Image.fromarray(pixels)
    return np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=paper))


CHANGES = {"x1.6": partial(scaled, 1.6), "x0.6": partial(scaled, 0.6), "15deg": partial(turned, 15)}
PARTS = "dense", "chance", *CHANGES, "left-out", "template", "keypoints"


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


def means(aps):
    """`aps` has a value for each query, or None where it cannot be measured."""
    tuning, others, every = (
        fmean(ap for ap in part if ap is not None) for part in (aps[::2], aps[1::2], aps)
    )
    return f"spotting mAP: tuning {tuning:.3f}  others {others:.3f}  all {every:.3f}"


def report(name, search, queries, index, change=np.asarray):
    """Print one row, and return each query's hits."""
    found = []

    def run(pixels):
        found.append(search(change(pixels)))
        return found[-1]

    start = time.process_time()
    outcomes = [measure(name, run, query, index) for query in queries]
    cpu = (time.process_time() - start) / len(queries)
    spotting = means([outcome.spotting_ap for outcome in outcomes])
    by_page = fmean(outcome.page_ap for outcome in outcomes if outcome.page_ap is not None)
    print(f"{name:18} {spotting}   page mAP {by_page:.3f}   CPU {cpu:.2f} s", flush=True)
    return found


def report_scores(queries, found):
    """How well one order, and one threshold, serve the hits of all queries together."""
    judged, copies = [], []
    for (own, others, _), hits in zip(queries, found, strict=True):
        judged += [(hit.score, right) for hit, right in judge(hits, own, others)]
        elsewhere = {hit for hit, _ in judge(hits, own, others)}
        copies.append(next((hit.score for hit in hits[:DEPTH] if hit not in elsewhere), 0))
    judged.sort(key=lambda pair: -pair[0])
    total = sum(len(query.others) for query in queries)
    kept = [right for score, right in judged if score >= THRESHOLD]
    print(
        f"  pooled AP {average_precision([right for _, right in judged], total):.3f}; "
        f"at {THRESHOLD}: precision {fmean(kept):.2f}, recall {sum(kept) / total:.2f}; "
        f"own copy: median {median(copies):.2f}, tenth percentile {np.percentile(copies, 10):.2f}"
    )


def report_left_out(folder, queries, scratch):
    """Search for each crop, as it is and changed, in an index that lacks its page."""
    pages = shutil.copytree(folder / "pages", scratch / "pages", copy_function=shutil.copyfile)
    pages.chmod(0o700)
    aps = defaultdict(lambda: [None] * len(queries))
    for page in sorted({query.own.page for query in queries}):
        aside = (pages / page).rename(scratch / "aside")
        index = PageIndex.build(pages, scratch / "partial")
        for i, (own, others, pixels) in enumerate(queries):
            if own.page == page and (rest := [each for each in others if each.page != page]):
                for name, change in {"as is": np.asarray, **CHANGES}.items():
                    aps[name][i] = spotting_ap(index.search(change(pixels), DEPTH), own, rest)
        aside.rename(pages / page)
    for name, values in aps.items():
        print(f"left out, {name:8} {means(values)}", flush=True)


def scraps(folder, width, height):
    """Random crops with ink in them."""
    random, files = np.random.default_rng([1, width]), sorted((folder / "pages").iterdir())
    for file in random.choice(files, SCRAPS):
        page, scrap = read_page(file), np.zeros((1, 1, 3))
        while scrap[..., 1].std() < 25:
            y, x = random.integers(np.subtract(page.shape[:2], (height, width)))
            scrap = page[y : y + height, x : x + width]
        yield scrap


def report_chance(index, strangers):
    """Search for scraps of the other sets, so that every hit is a false alarm."""
    for width, height in SCRAP_SIZES:
        crops = [crop for folder in strangers for crop in scraps(folder, width, height)]
        scores = [[hit.score for hit in index.search(crop, DEPTH)] for crop in crops]
        alarms = [sum(score >= THRESHOLD for score in each) for each in scores]
        print(
            f"  scraps of {width} × {height}: median best score {median(map(max, scores)):.2f}; "
            f"false alarms at {THRESHOLD}: {alarms}",
            flush=True,
        )


@click.group()
def main():
    """Benchmarks of pattern spotting."""


@main.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--set", "sets", multiple=True, type=click.Choice(SETS), default=SETS)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
def accuracy(data, sets, parts):
    """Measure on the sets in DATA/spotting, and on generated colour pages."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: data / "spotting" / name for name in SETS}
        folders["generated"] = Path(scratch, "drawn")
        if "generated" in sets or "chance" in parts:
            write_pages(folders["generated"], 100, seed=1)
        for name in sets:
            strangers = [folder for other, folder in folders.items() if other != name]
            print(name, end=": ")
            measure_set(folders[name], strangers, parts, Path(scratch, name))


def measure_set(folder, strangers, parts, scratch):
    index = PageIndex.build(folder / "pages", scratch / "index", keypoints="keypoints" in parts)
    queries, _ = read_queries(folder, index)
    print(f"{len(index)} pages, {len(queries)} queries")
    search = partial(index.search, top=DEPTH + 1)
    if "dense" in parts:
        report_scores(queries, report("dense", search, queries, index))
    if "chance" in parts:
        report_chance(index, strangers)
    for part in filter(CHANGES.__contains__, parts):
        report(f"dense {part}", search, queries, index, CHANGES[part])
    if "left-out" in parts:
        report_left_out(folder, queries, scratch)
    if "template" in parts:
        pages = {page.file: load(folder / "pages" / page.file) for page in index.pages}
        report("matchTemplate", partial(match_template, pages), queries, index)
    for method in METHODS[1:] if "keypoints" in parts else ():
        report(method, partial(search, method=method), queries, index)


def command(*arguments):
    """Run `fca`, and describe its time and peak memory."""
    seconds, cpu, peak, _ = processes.run([processes.FCA, *arguments])
    return f"{seconds:.2f} s, CPU {cpu:.2f} s, peak {peak / 1e6:.0f} MB"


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
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(
            f"query, API: median {median(walls):.2f} s, worst {max(walls):.2f} s, "
            f"median CPU {median(cpus):.2f} s, peak {peak:.0f} MB"
        )
        own = queries[0].own
        box = ",".join(map(str, own.rectangle))
        print("query, command:", command("spot", "search", path, own.page, "--box", box))


if __name__ == "__main__":
    main()

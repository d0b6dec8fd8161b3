"""Time the canonical basis beside other programs, and measures, AOC-poset and rules on mushroom.

    python benchmarks/rules.py DATA [--peer NAME=COMMAND]... [--only FILE]...

DATA is the folder of public test data. A peer's command is given the path of a FIMI file whose
attributes are numbered from 0. It prints the size of the basis and the seconds of that call alone.
Peers get the attributes both in the file's order and by rising support, and keep the better time.

Our times start from a context in memory with nothing cached, on one thread for the basis.
"""

import argparse
import csv
import math
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import fca
from fca.incidence import Incidence

BASIS_FILES = ["tic-tac-toe", "nursery", "vote", "mushroom", "anonymous-web"]
MAX_SECONDS = 2
REPEAT_SECONDS, MOST_RUNS = 1, 3

# The first three must each take under MAX_SECONDS. All include any lattice that they need.
JOBS = {
    "stability bounds": lambda context: fca.measures.stability_bounds(context.lattice()).low,
    "AOC-poset": lambda context: context.aoc_poset(),
    "association rules": lambda context: context.association_rules(),
    "exact stability": lambda context: fca.measures.stability(context.lattice()),
    "separation": lambda context: fca.measures.separation(context.concepts()),
    "minimal generators": lambda context: fca.rules.all_generators(context.lattice()),
    "proper premises": lambda context: fca.rules.proper_premises(context.lattice()),
    "reduction": lambda context: context.reduce().objects,
    "arrow relations": lambda context: context.arrows().down,
}


def best_of(run):
    """Repeat a short run that returns a size and seconds, and keep the fastest."""
    results = [run()]
    while len(results) < MOST_RUNS and sum(seconds for _, seconds in results) < REPEAT_SECONDS:
        results.append(run())
    return min(results, key=lambda result: result[1])


def ours(job, context):
    def run():
        rows = Incidence(context.rows.starts, context.rows.items, context.rows.width)
        fresh = fca.Context(rows, context.objects, context.attributes)
        start = time.perf_counter()
        return len(job(fresh)), time.perf_counter() - start

    run()  # compiles or loads the kernels
    return best_of(run)


def peer(command, path, timeout):
    def run():
        try:
            done = subprocess.run(
                [*shlex.split(command), path], stdout=subprocess.PIPE, check=True, timeout=timeout
            )
        except subprocess.TimeoutExpired:
            return None, math.inf
        size, seconds = done.stdout.split()[-2:]
        return int(size), float(seconds)

    return best_of(run)


def write_orders(context, folder):
    rising = np.argsort(context.columns.sizes, kind="stable")
    for name, order in ("rising", rising), ("given", np.arange(len(rising))):
        rows, path = context.columns.take(order).transposed, folder / f"{name}.dat"
        path.write_text("".join(" ".join(map(str, rows[n])) + "\n" for n in range(len(rows))))
        yield path


def compare_bases(folder, names, peers, timeout):
    table = csv.DictReader((folder / "expected.csv").read_text().splitlines())
    expected = {row["file"]: int(row["canonical_basis"]) for row in table if row["canonical_basis"]}
    print("| Data | Implications | Ours |", *(f"{name} |" for name in peers), "Ratio |")
    ratios = []
    for name in names:
        context, size = fca.Context.read(folder / f"{name}.dat"), expected[f"{name}.dat"]
        found, seconds = ours(fca.Context.implications, context)
        sizes, times = {found}, dict.fromkeys(peers, math.inf)
        with tempfile.TemporaryDirectory() as scratch:
            for path in write_orders(context, Path(scratch)):
                for each, command in peers.items():
                    # A second order is of no use once it is slower than the first.
                    found, taken = peer(command, path, min(timeout, 1.2 * times[each] + 3))
                    sizes.add(found or size)
                    times[each] = min(times[each], taken)
        if sizes != {size}:
            sys.exit(f"{name}: bases of sizes {sorted(sizes)}, where {size} is expected")
        cells = [f"{t:.3f}" if t < math.inf else f"over {timeout:g}" for t in times.values()]
        if peers:
            ratios.append(min(*times.values(), timeout) / seconds)
        ratio = f"{ratios[-1]:.1f}" if peers else "not measured"
        print(
            "|", " | ".join([name, f"{size:,}", f"{seconds:.3f}", *cells, ratio]), "|", flush=True
        )
    if peers:
        print(f"Geometric mean of the ratios to the better peer: {geometric_mean(ratios):.1f}")
    return all(ratio >= 1 for ratio in ratios)


def time_jobs(context):
    print("| On mushroom | Results | Seconds |")
    times = []
    for name, job in JOBS.items():
        size, seconds = ours(job, context)
        times.append(seconds)
        print(f"| {name} | {size:,} | {seconds:.2f} |", flush=True)
    return max(times[:3]) < MAX_SECONDS


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--only", action="append", metavar="FILE", help="only this basis: vote")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for a peer's run")
    options = parser.parse_args()
    folder = options.data / "contexts/benchmark"
    peers = dict(each.split("=", 1) for each in options.peer)
    met = compare_bases(folder, options.only or BASIS_FILES, peers, options.timeout)
    if not options.only:
        met &= time_jobs(fca.Context.read(folder / "mushroom.dat"))
    sys.exit(None if met else "A required figure was missed.")


if __name__ == "__main__":
    main()

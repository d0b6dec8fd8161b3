"""Time every command and its call in Python, on small, usual and ten times larger inputs.

    python benchmarks/product.py [--only PATTERN] [--keep FOLDER]

A command's time is that of its whole process. A call's is taken in a process of its own, once its
modules and kernels have loaded. Growth is the large call's time over the usual one's.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from processes import FCA, run
from product_jobs import JOBS, SIZES, clear_fresh

HERE = Path(__file__).resolve().parent
REPEAT_BELOW_SECONDS = 2


def best_of(attempt, times=3):
    """The attempt of fewest seconds; one that takes long is steady enough to stand alone."""
    results = [attempt()]
    while len(results) < times and results[-1][0] < REPEAT_BELOW_SECONDS:
        results.append(attempt())
    return min(results)


def command(job, size, root):
    clear_fresh(root / size)
    words = job.command.format(**SIZES[size]._asdict()).split()
    with (root / size / "answers.txt").open() as answers:
        finished = run([FCA, *words], cwd=root / size, stdin=answers)
    return finished.seconds, finished.peak_bytes


def call(name, size, root):
    finished = run([sys.executable, HERE / "product_jobs.py", name, size, root])
    seconds, results = finished.output.split()
    return float(seconds), finished.peak_bytes, int(results)


def row(name, root):
    job = JOBS[name]
    sizes = job.sizes
    for size in sizes[: job.rehearsed]:
        command(job, size, root)
    commands = [best_of(lambda size=size: command(job, size, root)) for size in sizes]
    calls = [best_of(lambda size=size: call(name, size, root), 1) for size in sizes]
    cells = [name]
    for measured in (commands, calls):
        cells.append(
            " / ".join(f"{each[0]:.2g}" if each[0] < 10 else f"{each[0]:.0f}" for each in measured)
        )
        cells.append(" / ".join(f"{each[1] / 1e6:.0f}" for each in measured))
    if len(sizes) == 1:
        return [*cells, "", ""]
    _, usual, large = calls
    growth = (
        f"{after / before:.1f}" if before else ""
        for before, after in zip(usual[::2], large[::2], strict=True)
    )
    return [*cells, *growth]


def start_up(root):
    """What a newcomer waits for first."""
    lattice = [FCA, "lattice", HERE.parent / "datasets/contexts/animals.cxt"]
    with tempfile.TemporaryDirectory(dir=root) as cache:
        first = run(lattice, env=os.environ | {"NUMBA_CACHE_DIR": cache}).seconds
    run(lattice)  # fills the usual cache
    print(f"fca --help: {best_of(lambda: run([FCA, '--help']), 7).seconds:.3f} s")
    print(
        f"fca lattice: {best_of(lambda: run(lattice), 7).seconds:.2f} s, at first {first:.1f} s\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="the jobs whose names match this")
    parser.add_argument("--keep", type=Path, help="keep the inputs here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve()
        for size in SIZES:
            if not (root / size).exists():
                (root / size).mkdir(parents=True)
                run([sys.executable, HERE / "product_inputs.py", size, root / size])
        if not options.only:
            start_up(root)
        print("| Job | Command, s | Its MB | Call, s | Its MB | Growth | Of the results |")
        print("|---" * 7 + "|")
        for name in filter(re.compile(options.only).search, JOBS):
            print("|", " | ".join(row(name, root)), "|", flush=True)


if __name__ == "__main__":
    main()

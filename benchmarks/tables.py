"""Time reading and scaling a table of 1,000,000 rows by 20 columns, and reading FIMI files.

    python benchmarks/tables.py [--rows N] [--data FOLDER]

Each table is read by a fresh process, so its time includes starting Python and its memory is that
process's peak. `--data` is the folder of public test data, for the FIMI files.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np

import fca

MAX_SECONDS, MAX_BYTES = 10, 2e9
BATCH = 50_000

READER = """
import resource, sys, time, fca
context = fca.Context.read(sys.argv[1])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
peak *= 1 if sys.platform == "darwin" else 1024
print(round(1000 * time.process_time()), peak, *context.shape, context.crosses)
"""


def categories(random, rows):
    return random.choice(["north", "south", "east", "west", "centre", "abroad", ""], rows).tolist()


def ratings(random, rows):
    return random.choice(list("12345"), rows).tolist()


def answers(random, rows):
    return random.choice(["yes", "no"], rows).tolist()


def measures(random, rows):
    return [f"{x:.4f}" if x > 1 else "NA" for x in random.lognormal(3, 1, rows).tolist()]


def doubles(random, rows):
    return list(map(repr, random.normal(size=rows).tolist()))


TABLES = {
    "mixed": [categories] * 7 + [ratings] * 3 + [answers] * 3 + [measures] * 7,
    "mixed, decimal commas": [categories] * 7 + [ratings] * 3 + [answers] * 3 + [measures] * 7,
    "categories": [categories] * 20,
    "17-digit numbers": [doubles] * 20,
}


def write_table(path, makers, rows, european):
    random = np.random.default_rng(0)
    with path.open("w") as stream:
        stream.write((";" if european else ",").join(f"column {n}" for n in range(20)) + "\n")
        for start in range(0, rows, BATCH):
            columns = [make(random, min(BATCH, rows - start)) for make in makers]
            text = "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))
            stream.write(text.replace(",", ";").replace(".", ",") if european else text)


def time_table(name, path):
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", READER, path])
    seconds = time.perf_counter() - start
    processor_ms, peak, objects, attributes, crosses = map(int, output.split())
    print(
        f"{name:<22} {path.stat().st_size / 1e6:4.0f} MB  {seconds:5.1f} s "
        f"({processor_ms / 1e3:.1f} s of processor time)  {peak / 1e9:4.2f} GB  "
        f"{objects:,} objects, {attributes} attributes, {crosses:,} crosses",
        flush=True,
    )
    return seconds < MAX_SECONDS and peak < MAX_BYTES


def time_fimi(path):
    seconds = min(timeit.repeat(partial(fca.Context.read, path), number=1, repeat=20))
    print(
        f"{path.name:<22} {seconds * 1e3:7.3f} ms  {path.stat().st_size / seconds / 1e6:4.0f} MB/s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    if options.data:
        for path in sorted(options.data.glob("contexts/benchmark/*.dat")):
            time_fimi(path)
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, makers in TABLES.items():
            write_table(path, makers, options.rows, european="commas" in name)
            if not time_table(name, path):
                missed.append(name)
    if missed:
        sys.exit(f"Over {MAX_SECONDS} s or {MAX_BYTES / 1e9:g} GB: {'; '.join(missed)}")


if __name__ == "__main__":
    main()

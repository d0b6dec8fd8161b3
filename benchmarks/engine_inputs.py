"""The inputs of the engine's benchmark: public contexts, and seeded ones written as FIMI files."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

# The engine's thresholds were set on these ten. All other inputs were kept aside.
TUNED = [
    *("tic-tac-toe", "vote", "nursery", "anonymous-web", "mushroom", "adult"),
    *("chess@1598", "connect@13512", "retail@5", "T10I4D100K@5"),
]


class Input(NamedTuple):
    name: str
    path: Path
    min_support: int = 0
    concepts: int | None = None  # where no count is expected, the programs must agree
    edges: int | None = None


def public(data):
    folder = data / "contexts" / "benchmark"
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        path, support = folder / row["file"], int(row["min_support"])
        name = f"{path.stem}@{support}" if support else path.stem
        yield Input(name, path, support, int(row["concepts"]), int(row["edges"] or 0) or None)


def uniform(objects, attributes, density):
    draw = random.Random(objects).random
    return [[each for each in range(attributes) if draw() < density] for _ in range(objects)]


def visual_words(classes, images, words):
    """Each image keeps most words of its class, and has a few others."""
    rng, rows = random.Random(words), []
    for _ in range(classes):
        typical = rng.sample(range(words), 120)
        for _ in range(images):
            rows.append(sorted({*rng.sample(typical, 90), *rng.sample(range(words), 30)}))
    return rows


SEEDED = {
    "random-sparse": lambda: uniform(20_000, 500, 0.01),
    "random-medium": lambda: uniform(2_000, 60, 0.15),
    "random-dense": lambda: uniform(120, 36, 0.55),
    "words-100x2000": lambda: visual_words(50, 2, 2_000),
    "words-400x4000": lambda: visual_words(50, 8, 4_000),
}


def seeded(folder):
    for name, make in SEEDED.items():
        path = folder / f"{name}.dat"
        path.write_text("".join(" ".join(map(str, row)) + "\n" for row in make()))
        yield Input(name, path)

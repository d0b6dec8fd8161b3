"""The seeded inputs of `product.py`, in three sizes. No setting of the product was tuned on them.

python benchmarks/product_inputs.py SIZE FOLDER
"""

import csv
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from product_jobs import SIZES
from scipy.ndimage import gaussian_filter

import fca
from symbols.synthesis import MODELS, write_samples
from symbols.synthesis.pages import write_pages

random = np.random.default_rng(2027)


def write_csv(path, columns):
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([columns, *zip(*columns.values(), strict=True)])


def survey(people):
    """Eight answers and two numbers, which all depend on one of six kinds of people."""
    kinds = random.integers(6, size=people)
    columns = {"person": [f"p{number}" for number in range(people)]}
    for question in range(8):
        usual = np.random.default_rng(question).integers(4, size=6)[kinds]
        answers = np.where(random.random(people) < 0.6, usual, random.integers(4, size=people))
        columns[f"q{question}"] = np.array(["north", "east", "south", "west"])[answers]
    columns["age"] = 20 + 7 * kinds + random.integers(25, size=people)
    columns["income"] = (random.lognormal(7, 0.4, people) + 90 * kinds).round(2)
    return columns


def baskets(count):
    shares = 1 / np.arange(5, 505)
    bought = random.choice(500, (count, 12), p=shares / shares.sum()) + 1
    rows = (sorted(set(row[: random.integers(2, 13)])) for row in bought.tolist())
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def sensors(rows, labelled=False):
    """Twelve readings that three hidden causes move together."""
    mixing = np.random.default_rng(0).normal(size=(3, 12))
    classes = random.integers(3 if labelled else 1, size=rows)
    values = random.normal(size=(rows, 3)) @ mixing + random.normal(0, 0.3, (rows, 12))
    values[:, :2] += classes[:, None]
    columns = {f"s{number}": column for number, column in enumerate(values.round(3).T)}
    return columns | ({"class": np.array(["a", "b", "c"])[classes]} if labelled else {})


def write_textures(folder, per_class):
    for name, grain in {"fine": (0.8, 0.8), "coarse": (2, 2), "brushed": (0.8, 4)}.items():
        (folder / name).mkdir(parents=True)
        for number in range(per_class):
            values = gaussian_filter(random.normal(size=(200, 200)), grain)
            pixels = (128 + 35 * values / values.std()).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{number}.png")


def write_inputs(size, folder):
    write_csv(folder / "survey.csv", survey(size.rows))
    write_csv(folder / "sensors.csv", sensors(2 * size.rows))
    write_csv(folder / "labelled.csv", sensors(max(size.rows // 5, 90), labelled=True))
    (folder / "baskets.dat").write_text(baskets(2 * size.rows))
    (folder / "answers.txt").write_text("y\n" * size.answers)
    context = fca.Context.read(folder / "survey.csv")
    half = size.rows // 2
    parts = {
        "survey": context,
        "left": context.subcontext(attributes=context.attributes[:20]),
        "right": context.subcontext(attributes=context.attributes[20:]),
        "first": context.subcontext(context.objects[:half]),
        "second": context.subcontext(context.objects[half:]),
    }
    for name, part in parts.items():
        part.write(folder / f"{name}.cxt")
    *known, new = list(MODELS)[:21]
    for seed, (name, names) in enumerate({"train": known, "test": known, "new": [new]}.items()):
        write_samples(folder / name, names, size.images, "upright", seed=100 + seed)
    write_pages(folder / "book", size.pages, 100)
    query = next(csv.DictReader((folder / "book/queries.csv").read_text().splitlines()))
    x, y, width, height = (int(query[key]) for key in ("x", "y", "width", "height"))
    page = Image.open(folder / "book/pages" / query["page"])
    page.crop((x, y, x + width, y + height)).save(folder / "motif.png")
    write_textures(folder / "cloth", 3 * size.images)


if __name__ == "__main__":
    write_inputs(SIZES[sys.argv[1]], Path(sys.argv[2]))

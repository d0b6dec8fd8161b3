"""Recognition rate, lattice size and speed of GL, DGL and NDGL on the public symbol sets.

python benchmarks/recognition.py DATA [SET ...] [--variants dgl gl ndgl]
"""

import argparse
from pathlib import Path
from time import perf_counter

from fca import LimitError
from symbols import GaloisLatticeClassifier, evaluate, labelled_images

MAX_CONCEPTS = 1_000_000
SETS = {
    "cad": ("any", ["combined", "clutter"]),
    "omniglot": ("upright", ["test"]),
    "iam-grec": ("upright", ["test"]),
    "homus": ("upright", ["test"]),
}


def concepts(classifier):
    try:
        return f"{classifier.context_.count_concepts(max_concepts=MAX_CONCEPTS):,}"
    except LimitError:
        return f"over {MAX_CONCEPTS:,}"


def measure(folder, variants):
    rotation, splits = SETS[folder.name]
    start = perf_counter()
    trained = GaloisLatticeClassifier(rotation=rotation).fit(*labelled_images(folder / "train"))
    training = perf_counter() - start
    trained.predict(labelled_images(folder / "train")[0][:1])  # loads the descent's kernels
    for variant in variants:
        classifier = trained.refiltered(variant)
        count = concepts(classifier)
        for split in splits:
            result = evaluate(classifier, *labelled_images(folder / split))
            print(
                f"| {folder.name}/{split} | {variant.upper()} | {100 * result.rate:.1f} | {count} "
                f"| {training:.1f} | {len(result.answers) / result.seconds:,.0f} |",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds symbols/cad and the others")
    parser.add_argument("sets", nargs="*", default=list(SETS), help=", ".join(SETS))
    parser.add_argument("--variants", nargs="+", default=["gl", "dgl", "ndgl"])
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"unknown set {unknown.pop()}")
    print("| Set | Lattice | Recognised, % | Concepts | Training, s | Images a second |")
    print("|---|---|---|---|---|---|")
    for name in arguments.sets:
        measure(arguments.data / "symbols" / name, arguments.variants)


if __name__ == "__main__":
    main()

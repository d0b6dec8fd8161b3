"""Measure texture classification, and the speed of LBP against scikit-image.

    python benchmarks/textures.py FOLDER [--part classes|one-class|speed] [--configuration NAME]

FOLDER is the folder of public test data, with textures/kth-tips and textures/neu-steel. The
configurations were chosen on a third of each set, so the rate on the rest is printed too.
"""

import argparse
import re
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from skimage.feature import local_binary_pattern

from symbols import labelled_images, load
from symbols.texture import LBP, TextureClassifier, TextureDetector, cross_validate

CONFIGURATIONS = {
    "any-scale": {"any_scale": True},
    "default": {},
    "trees": {"learner": "extra-trees"},
    "lbp": {"descriptors": ["lbp"]},
    "cooccurrence": {"descriptors": ["cooccurrence"]},
    "sift": {"descriptors": ["sift"]},
    "dense-sift": {"descriptors": ["dense-sift"]},
    "lbp-windows": {"descriptors": ["lbp"], "window": 96, "learner": "extra-trees"},
}
TASKS = ("kth-tips", "neu-steel", "kth-tips-scales")


def accuracy(folder, configuration, task):
    images, labels = labelled_images(folder / "textures" / task.removesuffix("-scales"))
    groups = None
    if task.endswith("-scales"):  # three groups give three folds: scales 1-3, 4-6 and 7-9
        groups = [(int(re.search(r"scale_(\d)", image.name)[1]) - 1) // 3 for image in images]
    classifier = TextureClassifier(**CONFIGURATIONS[configuration])
    found = cross_validate(classifier, images, labels, groups=groups)
    unused = np.random.default_rng(0).permutation(len(images))[len(images) // 3 :]
    rest = (found.answers == found.truths)[unused].mean()
    print(f"{configuration:13} {task:16} {found.accuracy:.1%}; outside the tuning third {rest:.1%}")
    print("   ", found.confusions[:4], flush=True)


def one_class(folder):
    """Each steel surface in turn is the normal one, learned from 60 of its images."""
    images, labels = map(np.array, labelled_images(folder / "textures" / "neu-steel"))
    random, rates = np.random.default_rng(0), []
    for label in np.unique(labels):
        own, others = (random.permutation(images[(labels == label) == s]) for s in (True, False))
        detector = TextureDetector(contamination=0.1).fit(own[:60])
        rates.append([(detector.predict(new) < 0).mean() for new in (own[60:], others[:90])])
        print(f"{label:16} false alarms {rates[-1][0]:.1%}, others flagged {rates[-1][1]:.1%}")
    print("Means:", np.mean(rates, axis=0).round(3))


def peer_lbp(images):
    for image in images:
        for radius in (1, 2):
            codes = local_binary_pattern(image, 8 * radius, radius, "uniform")
            np.bincount(codes.astype(int).ravel())


def speed(folder):
    small = [load(path) for path in labelled_images(folder / "textures" / "neu-steel")[0][::90]]
    for images in (small, [np.tile(small[0], (8, 8))]):
        ours, theirs = (
            1000 * min(timeit.repeat(partial(run, images), number=1, repeat=3)) / len(images)
            for run in (LBP().transform, peer_lbp)
        )
        ratio = theirs / ours
        print(f"LBP of {images[0].shape}: {ours:.2f} ms, scikit-image {theirs:.2f} ({ratio:.0f}x)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--configuration", choices=CONFIGURATIONS, action="append")
    parser.add_argument("--task", choices=TASKS, action="append")
    parser.add_argument("--part", choices=["classes", "one-class", "speed"], default="classes")
    options = parser.parse_args()
    if options.part != "classes":
        (speed if options.part == "speed" else one_class)(options.folder)
        return
    for configuration in options.configuration or CONFIGURATIONS:
        for task in options.task or TASKS:
            accuracy(options.folder, configuration, task)


if __name__ == "__main__":
    main()

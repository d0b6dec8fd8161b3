"""Accuracy and speed of the recogniser on the public symbol sets, beside the usual classifiers.

python benchmarks/recognition.py DATA [--parts accuracy unknown speed] [--sets cad ...]
"""

import argparse
import os
import tempfile
from pathlib import Path

import cv2
import numpy as np
import processes
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from fca.families import from_lists
from symbols import GaloisLatticeClassifier, evaluate, labelled_images
from symbols.recognition.study import count_concepts

SETS = {
    "cad": ("any", ["combined", "clutter"]),
    "omniglot": ("upright", ["test"]),
    "iam-grec": ("upright", ["test"]),
    "homus": ("upright", ["test"]),
}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def word_matrix(words):
    ones = np.ones(len(words.items))
    starts = words.starts.astype(np.int32)
    return normalize(csr_array((ones, words.items, starts), (len(words), words.width)))


def hog_of(canvas):
    """Eight signed directions in 8 × 8 cells, softly binned and square-rooted.

    On the tuning splits this beats scikit-image's hard bins by one to four points. Its settings
    and the SVM's were chosen there.
    """
    small = cv2.GaussianBlur(canvas[16:-16, 16:-16].astype(np.float32), (0, 0), 1)[::2, ::2].copy()
    strengths, angles = cv2.cartToPolar(cv2.Sobel(small, -1, 1, 0), cv2.Sobel(small, -1, 0, 1))
    turns = (angles * (4 / np.pi) - np.arange(8)[:, None, None] + 4) % 8 - 4
    gaps = np.arange(len(small)) * 8 / len(small) - 0.5 - np.arange(8)[:, None]
    cells = np.exp(-0.5 * (gaps / 0.45) ** 2)
    sums = cells @ (strengths * np.maximum(1 - abs(turns), 0)) @ cells.T
    return np.sqrt(sums.ravel() / sums.sum(), dtype=np.float32)


def hog_svm(model):
    """On the recogniser's own cleaned glyphs and copies, and on more copies if they may turn."""
    drawings = model.examples.drawings(model.asked.augment if model.asked.upright else 240)
    features = np.array([hog_of(model.examples.draw(*each, model.asked)) for each in drawings])
    gamma = 1 / (features.shape[1] * features.var())

    def kernel(vectors):
        products = 2 * vectors @ features.T - (features**2).sum(axis=1)
        return np.exp(gamma * (products - (vectors**2).sum(axis=1, keepdims=True)))

    svm = SVC(C=30, kernel="precomputed")
    svm.fit(kernel(features), model.examples.class_numbers[drawings[:, 0]])
    return lambda canvases: svm.predict(kernel(np.array([hog_of(each) for each in canvases])))


def accuracy(data, sets):
    header(
        *("Test set", "Default", "Rule, θ", "Mean score", "Descent", "Pure DGL", "Its concepts"),
        *("Words + linear SVM", "HOG + SVM"),
    )
    for name in sets:
        rotation, splits = SETS[name]
        default = GaloisLatticeClassifier(rotation=rotation)
        model = default.fit(*labelled_images(data / name / "train")).model_
        descent = default.refiltered(rule="descent")
        pure = default.refiltered(rule="descent", rows="class")
        concepts = count_concepts(pure.context_)
        linear = LinearSVC(random_state=0).fit(word_matrix(model.bags.words), model.bags.classes)
        by_hog = hog_svm(model)
        for split in splits:
            images, labels = labelled_images(data / name / split)
            truths = np.searchsorted(default.classes_, labels)
            # Each image is read once, for all the methods.
            readings = [model.read([image])[0] for image in images]
            words = [np.unique(reading.occurrences.words) for reading in readings]
            merits = np.array([reading.verdict.merits for reading in readings])
            answers = [
                merits.argmax(axis=1),
                *(
                    [each.model_.judge(one).merits.argmax() for one in words]
                    for each in (descent, pure)
                ),
                linear.predict(word_matrix(from_lists(words, len(model.vocabulary)))),
                by_hog([reading.glyph.canvas for reading in readings]),
            ]
            rates = [f"{100 * np.mean(each == truths):.1f}" for each in answers]
            score = model.calibration.probabilities(merits).max(axis=1).mean()
            row(
                *(f"{name}/{split}", rates[0], f"{default.rule_}, {default.theta_:g}"),
                *(f"{100 * score:.1f}", *rates[1:3]),
                *(f"{concepts:,}" if concepts else "over 1,000,000", *rates[3:]),
            )


def unknown(data, _):
    """Train on 40 of the 50 CAD classes, drawn at random."""
    header("Draw", "AUC", "Untrained called unknown, %", "Trained called unknown, %")
    clean, names = map(np.array, labelled_images(data / "cad/train"))
    images, labels = labelled_images(data / "cad/combined")
    for seed in range(3):
        kept = np.random.default_rng(seed).permutation(len(names))[:40]
        classifier = GaloisLatticeClassifier(rotation="any").fit(clean[kept], names[kept])
        answers, is_known = classifier.recognise(images), np.isin(labels, names[kept])
        area = roc_auc_score(is_known, [answer.familiarity for answer in answers])
        rejected = 100 * np.array([answer.unknown for answer in answers])
        row(
            seed, f"{area:.3f}", *(f"{rejected[each].mean():.1f}" for each in (~is_known, is_known))
        )


def command(*arguments):
    """The wall time, CPU time and peak memory of `fca` in a process of its own."""
    seconds, cpu, peak, _ = processes.run([processes.FCA, *arguments])
    return seconds, cpu, peak / 1e6


def speed(data, sets):
    header("Job", "Seconds", "CPU seconds", "Peak MB", "Images a second")

    def report(job, count, seconds, cpu, memory):
        row(job, f"{seconds:.1f}", f"{cpu:.1f}", f"{memory:,.0f}", f"{count / seconds:,.0f}")

    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in ("cad", "homus") if name in sets):
            rotation, (split, *_) = SETS[name]
            train, test, model = data / name / "train", data / name / split, Path(folder, name)
            times = command("symbols", "train", train, "-o", model, "--rotation", rotation)
            report(f"`train` {name}", len(labelled_images(train)[0]), *times)
            classifier, (images, labels) = (
                GaloisLatticeClassifier.load(model),
                labelled_images(test),
            )
            classifier.predict(images[:1])  # compiles or loads the kernels
            times = command("symbols", "classify", model, test)
            report(f"`classify` {name}/{split}, with start-up", len(images), *times)
            before = sum(os.times()[:2])
            seconds = evaluate(classifier, images, labels).seconds
            cpu, rate = sum(os.times()[:2]) - before, len(images) / seconds
            row(f"`recognise` {name}/{split}", f"{seconds:.1f}", f"{cpu:.1f}", "", f"{rate:,.0f}")


def main():
    parts = {part.__name__: part for part in (accuracy, unknown, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds symbols/cad and the others")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.data / "symbols", arguments.sets)


if __name__ == "__main__":
    main()

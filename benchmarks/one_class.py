"""Measure the One-Class Random Forest: its accuracy against rivals, and its speed.

    python benchmarks/one_class.py FOLDER [--part PART] [--methods LIST] [--seeds N]

The parts are uci, tuning, rate and speed.

FOLDER is the folder of public test data, with tables/uci and tables/tuning. Tune on the latter
only. Speed is measured on one thread, in turns with scikit-learn's IsolationForest.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import IsolationForest
from threadpoolctl import threadpool_limits

from symbols.ocrf import OneClassRandomForest
from symbols.ocrf.rivals import METHODS
from symbols.ocrf.study import Study, compare, problems

UCI = (
    *("iris", "sonar", "ionosphere", "glass", "diabetes", "breast_w", "musk1", "pendigits"),
    *("optdigits", "mfeat_fac", "mfeat_kar", "mfeat_zer", "mfeat_mor"),
)
RIVALS = ("svm", "gauss", "parzen", "mixture")


def load_problems(folder, part):
    tables = folder / "tables" / part
    paths = [tables / f"{name}.csv" for name in UCI] if part == "uci" else tables.glob("*.csv")
    return [problem for path in sorted(paths) for problem in problems(path)]


def report(study):
    print(f"{len(study.problems)} problems: MCC, AUC, rejected; then with tables weighed equally")
    by_table = study.means(by_table=True)
    for method, means in study.means().items():
        print(f"{method:10}", *(f"{v:.4f}" for v in (*means.values(), *by_table[method].values())))
    for forest in ("forest", "published"):
        if {forest, *RIVALS} <= set(study.methods):
            for measure in ("mcc", "auc"):
                ranking = study.ranking([forest, *RIVALS], measure)
                ranks = ", ".join(f"{method} {rank:.2f}" for method, rank in ranking.ranks.items())
                print(
                    f"Ranks by {measure}: {ranks}; Friedman p {ranking.friedman_p:.1g}, "
                    f"critical difference {ranking.critical_difference:.2f}"
                )


def rates():
    print("Share of new Gaussian rows flagged at 10%, with 2, 10 and 100 columns; mean of 100 fits")
    for rows in (10, 30, 100, 1000):
        shares = np.empty((3, 100))
        for place, seed in np.ndindex(shares.shape):
            table = np.random.default_rng(seed).normal(size=(rows + 500, (2, 10, 100)[place]))
            forest = OneClassRandomForest(random_state=seed).fit(table[:rows])
            shares[place, seed] = (forest.predict(table[rows:]) < 0).mean()
        print(f"{rows:5,} rows:", *(f"{share:.1%}" for share in shares.mean(axis=1)))


def seconds(detector, table):
    start = time.perf_counter()
    detector.fit(table)
    fitted = time.perf_counter()
    detector.score_samples(table)
    return fitted - start, time.perf_counter() - fitted


def speed():
    """IsolationForest's default sets no threshold from the data, and so is its fastest fit."""
    random = np.random.default_rng(0)
    print("rows, columns: ms to fit and to score, for the forest and for IsolationForest")
    for rows in (1000, 100_000):
        for columns in (10, 30, 100):
            table = random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns))
            detectors = OneClassRandomForest(), IsolationForest()
            runs = [[seconds(d, table) for d in detectors] for _ in range(7 if rows < 1e4 else 3)]
            ours, theirs = 1000 * np.min(runs, axis=0)
            print(
                f"{rows:7,} {columns:3}:",
                *(f"{a:6.1f} {b:6.1f} ({b / a:.1f}x)" for a, b in zip(ours, theirs, strict=True)),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["uci", "tuning", "rate", "speed"], action="append")
    parser.add_argument("--methods", default=",".join(METHODS))
    parser.add_argument("--seeds", type=int, default=1, help="average over this many splits")
    options = parser.parse_args()
    with threadpool_limits(1):
        for part in options.part or ["uci", "speed"]:
            if part == "speed":
                speed()
            elif part == "rate":
                rates()
            else:
                chosen, methods = load_problems(options.folder, part), options.methods.split(",")
                runs = [compare(chosen, methods, random_state=s) for s in range(options.seeds)]
                report(Study(chosen, methods, np.mean([run.results for run in runs], axis=0)))


if __name__ == "__main__":
    main()

"""Every command beside its call in Python, in an order in which each finds its inputs.

    python benchmarks/product_jobs.py JOB SIZE FOLDER

That prints the seconds of one call and the number of its results, after a warm-up on the small
inputs. The product is imported late, since a child's peak memory starts at its parent's.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Sized
from pathlib import Path
from typing import NamedTuple

import fca
import symbols


class Size(NamedTuple):
    rows: int  # of the survey; baskets and sensor readings are twice as many
    drawn: int  # concepts in a static diagram
    explored: int  # concepts in the explorer
    answers: int
    images: int  # of each of 20 symbols, and a third of those of each of three textures
    pages: int


SIZES = {
    "small": Size(30, 20, 100, 5, 1, 2),
    "usual": Size(5_000, 100, 5_000, 50, 10, 30),
    "large": Size(50_000, 1_000, 50_000, 500, 100, 300),
}
FRESH = "fresh"  # a job that wants a new file or folder writes this one


class Job(NamedTuple):
    command: str  # in which {drawn} and the like stand for the size's figures
    call: Callable[[Size], object]
    sizes: tuple[str, ...] = tuple(SIZES)
    rehearsed: int = 2  # sizes that first run untimed; a small job alone skips some kernels


def survey():
    return fca.Context.read("survey.cxt")


def baskets():
    return fca.Context.read("baskets.dat")


def kept(result, method, *arguments):
    """Store a result as the command does, and return it for counting."""
    getattr(result, method)(*arguments)
    return result


def diagram(concepts, path):
    context = survey()
    return kept(context.lattice(context.support_for_top(concepts)), "export", path)


def query(_):
    context = survey()
    concept, walk = context.concept_of_attributes("q0=east"), fca.HasseTraverser(context)
    return [each.extent for each in (*walk.upper_covers(concept), *walk.lower_covers(concept))]


def explore(size):
    answers = iter([True] * size.answers)
    return fca.rules.explore(survey(), lambda _: next(answers, None), path=FRESH).answers


def demo(_):
    from symbols.demo import run_demo

    run_demo(FRESH)


def recogniser():
    return symbols.GaloisLatticeClassifier.load("symbols.model")


def symbol_lattice(_):
    context, pictures = symbols.pictured_context(recogniser(), by_class=True)
    context.lattice(context.support_for_top(150)).export("symbols.html", **pictures)


def write_pages(size):
    from symbols.synthesis.pages import write_pages

    write_pages(FRESH, size.pages, 0)


def compare(_):
    from symbols.ocrf.study import compare, problems

    compare(problems("labelled.csv"), n_jobs=-1)


def fit_table(_):
    forest = symbols.ocrf.OneClassRandomForest(n_jobs=-1, random_state=0)
    symbols.ocrf.TableDetector.fit("sensors.csv", forest).save("sensors.model")


def cloth():
    return symbols.labelled_images("cloth")


JOBS = {
    "info": Job("info survey.csv", lambda _: fca.Context.read("survey.csv")),
    "scale": Job(
        "scale survey.csv -o scales.toml",
        lambda _: fca.Scaling.choose(fca.read_table("survey.csv")).write("scales.toml"),
    ),
    "convert": Job("convert survey.cxt out.csv", lambda _: survey().write("out.csv")),
    "convert, to xlsx": Job("convert survey.cxt out.xlsx", lambda _: survey().write("out.xlsx")),
    "info, of xlsx": Job("info out.xlsx", lambda _: fca.Context.read("out.xlsx")),
    "lattice": Job(
        "lattice survey.cxt -o survey.lattice",
        lambda _: kept(survey().lattice(), "save", "survey.lattice"),
    ),
    "lattice, stored": Job("lattice survey.lattice", lambda _: fca.Lattice.open("survey.lattice")),
    "lattice, of baskets": Job("lattice baskets.dat", lambda _: baskets().lattice()),
    **{
        f"lattice, as {suffix}": Job(
            f"lattice survey.cxt --top {{{most}}} -o out.{suffix}",
            lambda size, most=most, suffix=suffix: diagram(getattr(size, most), f"out.{suffix}"),
        )
        for suffix, most in {"svg": "drawn", "png": "drawn", "html": "explored"}.items()
    },
    "concepts": Job(
        "concepts baskets.dat -o out.tsv",
        lambda _: [(each.extent, each.intent) for each in baskets().concepts()],
    ),
    "concepts --count": Job("concepts survey.cxt --count", lambda _: survey().count_concepts()),
    "concepts --sort": Job(
        "concepts survey.cxt --sort stability --top 10 --no-extents",
        lambda _: fca.measures.stability(survey().lattice()),
    ),
    "query": Job("query survey.cxt -a q0=east --json", query),
    "aoc": Job("aoc survey.cxt -o out.tsv", lambda _: survey().aoc_poset()),
    "arrows": Job("arrows survey.cxt -o out.tsv", lambda _: survey().arrows().double),
    "implications": Job(
        "implications survey.cxt --min-support 3 -o out.tsv",
        lambda _: kept(survey().implications(3), "write", "out.tsv"),
    ),
    "rules": Job(
        "rules baskets.dat --min-support 2 -o out.tsv",
        lambda _: kept(baskets().association_rules(2).sorted_by("confidence"), "write", "out.tsv"),
    ),
    "generators": Job(
        "generators baskets.dat --min-support 2 -o out.tsv",
        lambda _: fca.rules.all_generators(baskets().lattice(2)).sets,
    ),
    "check": Job(
        "check survey.cxt --if q0=east --then q1=west",
        lambda _: survey().holds("q0=east", "q1=west").objects,
    ),
    "explore": Job(f"explore survey.cxt --save {FRESH}", explore),
    "reduce": Job("reduce survey.cxt -o out.cxt", lambda _: survey().reduce().write("out.cxt")),
    "subcontext": Job(
        "subcontext survey.cxt -a q0=east,q1=west -o out.cxt",
        lambda _: survey().subcontext(None, ["q0=east", "q1=west"]).write("out.cxt"),
    ),
    "transpose": Job(
        "transpose survey.cxt -o out.cxt", lambda _: survey().transpose().write("out.cxt")
    ),
    "appose": Job(
        "appose left.cxt right.cxt -o out.cxt",
        lambda _: (
            fca.Context.read("left.cxt").appose(fca.Context.read("right.cxt")).write("out.cxt")
        ),
    ),
    "add": Job(
        "add first.cxt second.cxt -o out.cxt",
        lambda _: (
            fca.Context.read("first.cxt")
            .add_objects(fca.Context.read("second.cxt"))
            .write("out.cxt")
        ),
    ),
    "demo": Job(f"demo -o {FRESH}", demo, sizes=("small",)),
    "symbols generate": Job(
        f"symbols generate -n {{images}} -s electrical -o {FRESH}",
        lambda size: symbols.synthesis.write_samples(FRESH, ["electrical"], size.images, "upright"),
    ),
    "symbols train": Job(
        "symbols train train -o symbols.model",
        lambda _: (
            symbols.GaloisLatticeClassifier()
            .fit(*symbols.labelled_images("train"))
            .save("symbols.model")
        ),
    ),
    "symbols add": Job(
        "symbols add symbols.model new -o more.model",
        lambda _: recogniser().add(*symbols.labelled_images("new")).save("more.model"),
    ),
    "symbols classify": Job(
        "symbols classify symbols.model test",
        lambda _: recogniser().predict(symbols.find_images("test")),
    ),
    "symbols evaluate": Job(
        "symbols evaluate symbols.model test -o report",
        lambda _: symbols.evaluate(recogniser(), *symbols.labelled_images("test")).write("report"),
    ),
    "symbols explain": Job(
        "symbols explain symbols.model test/door/001.png -o out.html",
        lambda _: recogniser().explain("test/door/001.png").export("out.html"),
    ),
    "symbols lattice": Job(
        "symbols lattice symbols.model --by-class --top 150 -o symbols.html", symbol_lattice
    ),
    "symbols study": Job(
        "symbols study train --words 100,400 --theta 0.3,0.5 -o study",
        lambda _: symbols.study(
            *symbols.labelled_images("train"), sizes=[100, 400], thetas=[0.3, 0.5]
        ).write("study"),
    ),
    "spot generate": Job(f"spot generate -n {{pages}} -o {FRESH}", write_pages),
    "spot index": Job(
        f"spot index book/pages -o {FRESH}",
        lambda _: symbols.retrieval.PageIndex.build("book/pages", FRESH),
    ),
    "spot index, again": Job(
        "spot index book/pages -o book.index",
        lambda _: symbols.retrieval.PageIndex.build("book/pages", "book.index"),
        rehearsed=len(SIZES),
    ),
    "spot search": Job(
        "spot search book.index motif.png",
        lambda _: symbols.retrieval.PageIndex.open("book.index").search("motif.png"),
    ),
    "spot evaluate": Job(
        "spot evaluate book --index book.index",
        lambda _: symbols.retrieval.evaluate("book", index="book.index"),
    ),
    "texture train": Job(
        "texture train cloth -o cloth.model",
        lambda _: symbols.texture.TextureClassifier().fit(*cloth()).save("cloth.model"),
    ),
    "texture train --normal": Job(
        "texture train cloth --normal -o normal.model",
        lambda _: symbols.texture.TextureDetector().fit(cloth()[0]).save("normal.model"),
    ),
    "texture classify": Job(
        "texture classify cloth.model cloth",
        lambda _: symbols.texture.TextureClassifier.load("cloth.model").predict(cloth()[0]),
    ),
    "texture evaluate": Job(
        "texture evaluate cloth",
        lambda _: symbols.texture.cross_validate(symbols.texture.TextureClassifier(), *cloth()),
    ),
    "ocrf fit": Job("ocrf fit sensors.csv -o sensors.model", fit_table),
    "ocrf score": Job(
        "ocrf score sensors.model sensors.csv -o out.csv",
        lambda _: symbols.ocrf.TableDetector.load("sensors.model").score("sensors.csv").scores,
    ),
    "ocrf compare": Job("ocrf compare labelled.csv", compare),
}


def clear_fresh(folder):
    fresh = folder / FRESH
    shutil.rmtree(fresh) if fresh.is_dir() else fresh.unlink(missing_ok=True)


def time_call(job, size, root):
    for name in ("small", size):
        clear_fresh(root / name)
        os.chdir(root / name)
        start = time.perf_counter()
        result = job.call(SIZES[name])
    seconds = time.perf_counter() - start
    count = len(result) if isinstance(result, Sized) else result
    return seconds, count if isinstance(count, int) else 0


if __name__ == "__main__":
    print(*time_call(JOBS[sys.argv[1]], sys.argv[2], Path(sys.argv[3]).resolve()))

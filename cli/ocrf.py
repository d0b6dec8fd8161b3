"""`fca ocrf`: outliers in tables."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import emit, table_option, table_suffix
from cli.shared.options import contamination_option, jobs_option, json_option, seed_option
from cli.shared.output import (
    print_columns,
    print_facts,
    print_json,
    progress_bar,
    require_writable,
    tell,
)
from cli.shared.reading import cell_options

if TYPE_CHECKING:
    from symbols.ocrf.ranking import Ranking
    from symbols.ocrf.study import Study

_SHOWN_COLUMNS = 12


_id_option = click.option(
    "--id", "ids", metavar="COLUMN", multiple=True, help="Do not learn from this column."
)
_learn_option = click.option(
    "--learn", metavar="COLUMN", multiple=True, help="Learn this column, though it seems an ID."
)
_missing_option = click.option(
    "--fill-missing", is_flag=True, help="Take a column's median for its missing values."
)


@click.group()
def ocrf() -> None:
    """Flag unusual rows, given a table of normal ones, with a One-Class Random Forest.

    \b
    Example:
      fca ocrf fit datasets/tables/pumps-normal.csv -o pumps.model
      fca ocrf score pumps.model datasets/tables/pumps-new.csv
    """


@ocrf.command()
@click.argument("file", metavar="TABLE", type=Path)
@click.option("-o", "--output", type=Path, metavar="MODEL", required=True, help="The model file.")
@contamination_option
@_id_option
@_learn_option
@_missing_option
@click.option("--trees", type=click.IntRange(1, 10_000), metavar="N", help="The number of trees.")
@click.option("--published", is_flag=True, help="Grow the trees of the published algorithm.")
@seed_option
@jobs_option
@cell_options
@json_option
def fit(
    file: Path,
    output: Path,
    contamination: float,
    ids: tuple[str, ...],
    learn: tuple[str, ...],
    fill_missing: bool,
    trees: int | None,
    published: bool,
    seed: int,
    n_jobs: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Learn the normal rows of a CSV or xlsx table.

    Numbers, yes/no columns and categories are learned. Identifiers, dates and free text are not.

    \b
    Example:
      fca ocrf fit datasets/tables/pumps-normal.csv -o pumps.model --contamination 2%
    """
    from fca.formats.tables import read_table
    from symbols.ocrf import OneClassRandomForest, TableDetector

    require_writable(output, file)
    table = read_table(file, **reading)
    make = OneClassRandomForest.published if published else OneClassRandomForest
    forest = make(contamination=contamination, n_jobs=n_jobs, random_state=seed)
    forest.n_estimators = trees or forest.n_estimators
    detector = TableDetector.fit(table, forest, ids=ids, learn=learn, fill_missing=fill_missing)
    detector.save(output)
    kinds = {feature.name: feature.kind for feature in detector.features}
    names = [column.name for column in table.columns]
    columns = {
        "features": [name for name in names if name in kinds],
        "categorical": [name for name in names if kinds.get(name) == "category"],
        "not_learned": [name for name in names if name not in kinds],
    }
    listed = columns if as_json else {key: _listed(c) for key, c in columns.items() if c}
    facts = {"model": str(output), "rows": len(table), "contamination": contamination}
    print_facts(facts | listed, as_json)


@ocrf.command()
@click.argument("model", type=Path)
@click.argument("file", metavar="TABLE", type=Path)
@table_option
@click.option("--outliers-only", is_flag=True, help="List only the flagged rows.")
@_missing_option
@jobs_option
@cell_options
@json_option
def score(
    model: Path,
    file: Path,
    output: Path | None,
    outliers_only: bool,
    fill_missing: bool,
    n_jobs: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Score each row of a table, and name the columns that make an outlier unusual.

    A negative score marks an outlier. Columns that the model does not use are carried through.

    \b
    Example:
      fca ocrf score pumps.model datasets/tables/pumps-new.csv -o scores.csv
    """
    from fca.formats.tables import read_table
    from symbols.ocrf import TableDetector

    suffix = table_suffix(file, output, as_json)
    require_writable(output, model)
    detector = TableDetector.load(model)
    detector.forest.n_jobs = n_jobs
    verdicts = detector.score(read_table(file, **reading), fill_missing=fill_missing)
    text = verdicts.render(suffix, outliers_only)
    # Without the mark, Excel assumes Windows-1252.
    emit(["\ufeff" * (suffix == ".csv" and not text.isascii()), text], output)
    rows, outliers = len(verdicts.scores), int(verdicts.outliers.sum())
    if as_json and output:
        print_json({"rows": rows, "outliers": outliers, "output": str(output)})
    elif not as_json:
        tell(f"Flagged {outliers:,} of {rows:,} rows." + f" Wrote {output}." * bool(output))


@ocrf.command()
@click.argument("files", metavar="TABLE...", nargs=-1, required=True, type=Path)
@click.option("--label", metavar="COLUMN", help="The classes; else 'class', 'label' or the last.")
@click.option(
    "--methods",
    metavar="LIST",
    help="Some of forest,published,svm,gauss,parzen,mixture,isolation; all by default.",
)
@click.option("-o", "--plot", type=Path, metavar="OUT", help="Draw the ranks: .svg, .png or .pdf.")
@contamination_option
@_id_option
@_learn_option
@_missing_option
@seed_option
@jobs_option
@cell_options
@json_option
def compare(
    files: tuple[Path, ...],
    label: str | None,
    methods: str | None,
    plot: Path | None,
    contamination: float,
    ids: tuple[str, ...],
    learn: tuple[str, ...],
    fill_missing: bool,
    seed: int,
    n_jobs: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Compare one-class methods on labelled tables, with each class in turn as the normal one.

    \b
    Example:
      fca ocrf compare datasets/tables/pumps-labelled.csv --plot ranks.svg
    """
    from fca.formats.tables import read_table
    from symbols.figures import plot_format
    from symbols.ocrf import study as studies
    from symbols.ocrf.plot import plot_ranking
    from symbols.ocrf.rivals import METHODS

    if plot:
        plot_format(plot)
        require_writable(plot, *files)
    tables = (read_table(file, **reading) for file in dict.fromkeys(files))
    problems = [
        problem
        for table in tables
        for problem in studies.problems(
            table, label, ids=ids, learn=learn, fill_missing=fill_missing
        )
    ]
    with progress_bar() as progress:
        study = studies.compare(
            problems,
            methods.lower().replace(",", " ").split() if methods else list(METHODS),
            contamination=contamination,
            random_state=seed,
            n_jobs=n_jobs if len(problems) > 4 else 1,
            progress=progress,
        )
    ranking = study.ranking()
    (_print_study_json if as_json else _print_study)(study, ranking)
    if plot:
        plot_ranking(ranking, plot)
        tell(f"Wrote {plot}.")


def _print_study_json(study: Study, ranking: Ranking) -> None:
    problems = [
        {"table": problem.table, "target": problem.target, "methods": study.named(results)}
        for problem, results in zip(study.problems, study.results, strict=True)
    ]
    means = {"methods": study.means(), "methods_by_table": study.means(by_table=True)}
    tests = asdict(ranking) | {"significant_pairs": ranking.significant_pairs}
    print_json(means | tests | {"problems": problems})


def _print_study(study: Study, ranking: Ranking) -> None:
    means, pairs = study.means(), ranking.significant_pairs
    rows = [["method", "rank", "MCC", "AUC", "rejected", "significantly better than"]]
    for method, rank in ranking.ranks.items():
        mcc, auc, rejected = means[method].values()
        beaten = ", ".join(worse for better, worse in pairs if better == method)
        rows.append([method, f"{rank:.2f}", f"{mcc:.3f}", f"{auc:.3f}", f"{rejected:.1%}", beaten])
    print_columns(rows)
    click.echo(f"\nProblems: {len(study.problems)}, ranked by MCC.")
    if ranking.friedman_p is None:
        click.echo("The Friedman test takes three methods that differ, and two problems.")
    else:
        click.echo(
            f"Friedman: chi² = {ranking.friedman_statistic:.1f}, p = {ranking.friedman_p:.2g}."
        )
        click.echo(
            f"Nemenyi: ranks {ranking.critical_difference:.2f} apart differ at the 5% level."
        )


def _listed(names: list[str]) -> str:
    more = len(names) - _SHOWN_COLUMNS
    return ", ".join(name or "(unnamed)" for name in names[:_SHOWN_COLUMNS]) + (
        f" and {more:,} more" if more > 0 else ""
    )

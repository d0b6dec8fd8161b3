import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from symbols.ocrf import TableDetector
from symbols.ocrf.study import problems


@pytest.fixture(scope="module")
def normal(datasets):
    return datasets / "tables" / "pumps-normal.csv"


@pytest.fixture
def new(datasets):
    return pd.read_csv(datasets / "tables" / "pumps-new.csv")


@pytest.fixture(scope="module")
def model(run, normal, tmp_path_factory):
    path = tmp_path_factory.mktemp("ocrf") / "pumps.model"
    facts = json.loads(
        run("ocrf", "fit", normal, "-o", path, "--false-alarms", "1%", "--json").stdout
    )
    assert (facts["categorical"], facts["not_learned"]) == (["coupling"], ["serial"])
    return path


@pytest.fixture
def score(run, model, tmp_path):
    def score(frame, *options, **saving):
        frame.to_csv(tmp_path / "new.csv", index=False, **saving)
        return run("ocrf", "score", model, tmp_path / "new.csv", *options)

    return score


def flagged(result):
    rows = json.loads(result.stdout)["results"]
    return {row["columns"]["serial"]: row["reasons"][0] for row in rows if row["outlier"]}


def test_flags_the_faults_and_names_their_columns(score, new):
    assert flagged(score(new, "--json")) == {"P-0204": "bearing_c", "P-0208": "flow_m3h"}
    assert len(score(new, "--outliers-only").stdout.splitlines()) == 3


def test_order_case_and_separators_do_not_matter(score, new):
    other = new[new.columns[::-1]].assign(coupling=new.coupling.str.title())
    other = other.rename(columns={"speed_rpm": "Speed RPM"})
    assert score(other, sep=";", decimal=",").stdout == score(new).stdout


def test_a_workbook_and_a_frame_score_as_the_csv_does(run, score, model, new, tmp_path):
    new.to_excel(tmp_path / "new.xlsx", index=False)
    assert run("ocrf", "score", model, tmp_path / "new.xlsx").stdout == score(new).stdout
    assert TableDetector.load(model).score(new).render(".tsv") == score(new).stdout


def test_the_order_of_training_columns_does_not_matter(normal, new):
    table = pd.read_csv(normal)
    first, second = (TableDetector.fit(table.iloc[:, ::step]).score(new) for step in (1, -1))
    assert first.scores.tolist() == second.scores.tolist()


def test_an_unseen_category_is_an_outlier(score, new):
    new.loc[0, "coupling"] = "gear"
    assert flagged(score(new, "--json"))["P-0201"] == "coupling"


def test_missing_values_are_refused_or_filled(score, new):
    new.loc[1, "bearing_c"] = None
    assert "line 3: column 'bearing_c' has no value" in score(new).stderr
    assert json.loads(score(new, "--fill-missing", "--json").stdout)["rows"] == 9


def test_missing_columns_and_stray_text_are_refused(score, new):
    assert "no column 'power_kw'" in score(new.drop(columns="power_kw")).stderr
    assert "line 2: 'high' in column 'power_kw'" in score(new.assign(power_kw="high")).stderr


def test_carried_cells_stay_text_under_their_own_names(score, new, tmp_path):
    score(new.assign(score="=1+1", code="007"), "-o", tmp_path / "out.csv")
    first = pd.read_csv(tmp_path / "out.csv", dtype=str).iloc[0]
    assert (first["score"], first["code"], first["ocrf_outlier"]) == ("'=1+1", "007", "no")


def test_inputs_are_not_overwritten(run, score, new, tmp_path):
    assert "is the input too" in score(new, "-o", tmp_path / "new.csv").stderr
    table = tmp_path / "new.csv"
    assert "is the input too" in run("ocrf", "fit", table, "-o", table).stderr


def test_yes_and_no_in_any_spelling():
    table = {"load": [n % 20 + 0.5 for n in range(100)]}
    detector = TableDetector.fit(
        table | {"hot": ["yes" if n > 10 else "no" for n in table["load"]]}
    )
    verdicts = detector.score({"load": [15.5, 15.5], "hot": ["TRUE", "FALSE"]})
    assert verdicts.outliers.tolist() == [False, True]


ROWS = np.arange(100)
MIXED = np.random.default_rng(0).permutation(100)


def learned(**columns):
    return [feature.name for feature in TableDetector.fit({"a": MIXED / 7} | columns).features]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("counter", 1000 + ROWS),
        ("PatientID", MIXED // 3),
        ("patient_id", [f"P{n // 4}" for n in MIXED]),
        ("record no", MIXED),
        ("batch", [f"B{n // 20}" for n in ROWS]),
        ("time", 1.7e9 - ROWS**1.5),
        ("taken", [f"2024-03-{1 + n // 10:02}" for n in MIXED]),
        ("taken", [f"{1 + n // 10}.3.2024 08:00" for n in MIXED]),
        ("taken", [f"{1 + n // 10} Mar 2024" for n in MIXED]),
        ("notes", [f"seen by {n}" if n % 7 == 0 else "" for n in ROWS]),
    ],
)
def test_identifiers_dates_and_notes_are_not_learned(name, values):
    assert learned(**{name: values}) == ["a"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("lipid", MIXED),
        ("weight", ROWS**2),
        ("reaction time", MIXED),
        ("NO", MIXED // 2),
        ("machine_id", MIXED % 3),
        ("site", [f"S{n // 20}" for n in ROWS]),
    ],
)
def test_measurements_that_resemble_identifiers_are_learned(name, values):
    assert learned(**{name: values}) == ["a", name]


def test_a_column_can_be_learned_on_request(run, tmp_path):
    pd.DataFrame({"a": MIXED / 7, "b": ROWS}).to_csv(tmp_path / "t.csv", index=False)
    arguments = "ocrf", "fit", tmp_path / "t.csv", "-o", tmp_path / "m", "--learn", "b"
    assert json.loads(run(*arguments, "--json").stdout)["features"] == ["a", "b"]
    assert "both learned and left out" in run(*arguments, "--id", "b").stderr


def test_a_comparison_never_tests_on_copies_of_training_rows(datasets):
    table = pd.read_csv(datasets / "tables" / "pumps-labelled.csv")
    once, twice = (problems(pd.concat([table] * n, ignore_index=True))[0] for n in (1, 2))
    assert once.numbers.tolist() == twice.numbers.tolist()


def test_says_when_the_published_trees_can_flag_nothing(run, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=["a", "b"])
    table.to_csv(tmp_path / "t.csv", index=False)
    result = run("ocrf", "fit", tmp_path / "t.csv", "-o", tmp_path / "m", "--published")
    assert "can flag nothing" in result.stderr


def test_spellings_of_a_category_count_as_one_without_a_warning(caplog):
    table = {"a": MIXED / 7, "drive": ["belt", "Belt", "belt.", "gear"] * 25}
    assert TableDetector.fit(table).features[1].categories == ["belt", "gear"]
    assert not caplog.records


def test_says_when_the_rate_needs_more_rows(run, normal, tmp_path):
    result = run("ocrf", "fit", normal, "-o", tmp_path / "m", "--contamination", "0.001")
    assert "takes at least 999" in result.stderr


def test_a_model_of_format_version_1_opens(new):
    verdicts = TableDetector.load(Path(__file__).with_name("version-1.model")).score(new)
    assert verdicts.scores[[0, 3]] == pytest.approx([0.018, -2.572], abs=0.01)


def test_compare(run, datasets, tmp_path):
    table, plot = datasets / "tables" / "pumps-labelled.csv", tmp_path / "ranks.svg"
    methods = "forest,gauss,parzen,svm"
    result = run("ocrf", "compare", table, "--methods", methods, "--plot", plot, "--json")
    study = json.loads(result.stdout)
    assert [problem["target"] for problem in study["problems"]] == ["clogged", "normal", "worn"]
    assert study["methods"]["forest"]["auc"] > 0.95
    assert sum(study["ranks"].values()) == pytest.approx(10)
    assert "Critical difference: 2.71" in plot.read_text()
    assert "no method 'knn'" in run("ocrf", "compare", table, "--methods", "knn").stderr
    assert "one method" in run("ocrf", "compare", table, "--methods", ",").stderr
    assert "such as 0.05" in run("ocrf", "compare", table, "--contamination", "few").stderr
    assert "no class of 10 rows" in run("ocrf", "compare", table, "--label", "serial").stderr

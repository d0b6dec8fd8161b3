import json
import logging
import math
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca
from fca import Context, InputError, LimitError, Scale, Scaling
from fca.scaling.cuts import even_cuts
from fca.scaling.scaling import open_table
from symbols.ocrf.columns import choose_features, encode

NAIVE = {
    ("nominal", False): lambda x, steps: [x == s for s in steps],
    ("ordinal", False): lambda x, steps: [x >= s for s in steps],
    ("ordinal", True): lambda x, steps: [x <= s for s in steps],
    ("interordinal", False): lambda x, steps: [x <= s for s in steps] + [x >= s for s in steps],
    ("binned", False): lambda x, steps: [
        low <= x < high for low, high in zip([-math.inf, *steps], [*steps, math.inf], strict=True)
    ],
}


@given(
    st.lists(
        st.tuples(
            st.sampled_from(list(NAIVE)),
            st.lists(st.integers(-3, 3), min_size=1, unique=True),
            st.booleans(),
            st.lists(st.integers(-4, 4) | st.just(math.nan), min_size=6, max_size=6),
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([float, str]),
)
def test_scales_equal_their_definitions(columns, spell):
    table, scales, expected = {}, {}, []
    for name, ((kind, descending), steps, mark, cells) in zip("abc", columns, strict=False):
        steps = steps if kind == "nominal" else sorted(steps)
        table[name] = list(map(spell, cells))
        scales[name] = Scale(kind, steps, descending=descending, mark_missing=mark)
        expected.append([NAIVE[kind, descending](x, steps) + [x != x] * mark for x in cells])
    assert np.array_equal(Scaling(scales).apply(table).to_array(), np.hstack(expected))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, unique=True))
def test_cuts_leave_the_outer_bins_filled(numbers):
    cuts = even_cuts(np.array(numbers), 4)
    assert 1 <= len(cuts) <= 3
    assert min(numbers) < cuts[0] <= cuts[-1] <= max(numbers)


def test_cuts_are_round_and_even():
    assert even_cuts(np.linspace(0.123, 79.9, 1000), 4) == [20, 40, 60]


@pytest.mark.parametrize(
    ("cells", "choice"),
    [
        (["blue", "brown", "?"], "dichotomic (blue, brown)"),
        (["NA", "EU", "None", ""], "nominal (EU, NA, None)"),
        (["007", "12", "013"], "nominal (007, 013, 12)"),
        (["12345678901234567891", "12345678901234567892", "1"], "nominal (1, 1234567890123456789"),
        (["caf\u00e9", "cafe\u0301"], "nominal (caf\u00e9)"),
        (["3", "1", "NA", "2.0"], "ordinal (1, 2, 3)"),
        (["3 km", "1.5 km", "", "12 km"], "ordinal (1.5, 3, 12)"),
        (["$3", "$1", "$2"], "ordinal (1, 2, 3)"),
        (["$3", "-$1", "$2"], "ordinal (-1, 2, 3)"),
        (["3", "#DIV/0!", "<NA>", "\\N", "1"], "dichotomic (1, 3)"),
        (["3 km", "1 m", "2 km"], "nominal"),
        (["2", "4", "5more"], "nominal"),
        (["yes", "no", "?"], "cross"),
        ([1, 0, math.nan], "cross"),
        (["R", "SQL", "C, R, SQL", "", "SQL, R"], "multiple (C, R, SQL)"),
        (["R;", "a, b;", "R;C;", "R;a, b;C;"], 'multiple (C, R, "a, b")'),
        (["Paris, France", "Paris, Texas", "Paris", "France", "Texas"], "nominal"),
        (["Yes", "No", "Yes, alone", "No, alone", "Yes, helped", "No, helped"], "nominal"),
        (["A", "G", "A;A", "A;G", "G;G"], "nominal"),
        (["1", "2", "1,2", "2,1", "absent"], "nominal"),
        (["Yes, often", "Yes, rarely", "No"], "nominal"),
        (["Hull, UK", "York, UK", "Hull, US", "York, US", "Bath, UK", "Bath, US"], "nominal"),
        ([*"abcde", *[""] * 9], "nominal"),
        (list(range(80)), "binned (cut at 20, 40, 60)"),
        ([f"note {number}" for number in range(80)], "ignored"),
    ],
)
def test_the_choice_of_scale(cells, choice):
    assert str(Scaling.choose({"c": cells}).scales["c"]).startswith(choice)


def test_a_many_valued_file_is_scaled_and_says_how(tmp_path, caplog):
    path = tmp_path / "eyes.csv"
    path.write_text("eye colour\nblue\nbrown\nblue\n")
    with caplog.at_level(logging.INFO, "fca"):
        context = Context.read(path)
    assert context.attributes == ("eye colour=blue", "eye colour=brown")
    assert context.extent("eye colour=blue") == ("1", "3")
    assert "eye colour: dichotomic (blue, brown)" in caplog.text


def test_look_alike_and_unlisted_values_are_reported(caplog):
    scaling = Scaling.choose({"c": ["blue", "Blue"]})
    assert "'Blue' and 'blue' count as two values" in caplog.text
    assert scaling.apply({"c": ["blue", "red"]}).to_array().tolist() == [[0, 1], [0, 0]]
    assert "row 1: 'red' in column 'c' is not in its scale" in caplog.text


def test_ordered_texts_and_own_missing_values():
    scales = {
        "grade": Scale("ordinal", ["low", "high"], missing=["unknown"]),
        "age": Scale("nominal", missing=[-99], mark_missing=True),
    }
    context = fca.scale({"grade": ["high", "unknown"], "age": ["-99.0", "4"]}, scales)
    assert context.intent("0") == ("grade>=low", "grade>=high", "age missing")
    assert context.intent("1") == ("age=4",)
    with pytest.raises(InputError, match="row 0: 'top' in column 'grade' has no place"):
        fca.scale({"grade": ["top"], "age": [1]}, scales)


def test_a_scale_that_explodes_is_refused():
    with pytest.raises(LimitError, match="crosses"):
        fca.scale({"c": np.arange(30_000)}, {"c": "interordinal"})


def test_edited_scales_apply_to_new_rows(run, tmp_path, datasets):
    trails, scales, new = datasets / "tables/trails.csv", tmp_path / "s.toml", tmp_path / "new.csv"
    assert run("scale", trails, "-o", scales).exit_code == 0
    assert scales.read_text() == run("scale", trails).stdout
    assert Context.read(trails, scales=scales) == Context.read(trails)
    scales.write_text(scales.read_text().replace('"cross"', '"ignored"'))
    new.write_text("climb m;length km;difficulty;terrain;trail\n9000;4,9;easy;coast;Far Out\n")
    result = run("scale", new, "--scales", scales, "-o", tmp_path / "new.cxt", "--json")
    assert json.loads(result.stdout)["attributes"] == 15
    assert Context.read(tmp_path / "new.cxt").intent("Far Out") == (
        "terrain=coast",
        "difficulty=easy",
        "length km<5",
        "climb m>=700",
    )


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ('scale = "ordnal"', "line 2, column 'c': There is no scale 'ordnal'"),
        ('scale = "binned"\nvalue = [1]', "'value' is not a setting"),
        ('scale = "binned"\nvalues = [2, 1]', "ascending"),
        ('scale = "binned"\nvalues = ["a"]', "numbers between its bins"),
        ('scale = "binned"\nbins = 1', "whole number from 2"),
        ('scale = "nominal"\nvalues = [1, "a"]', "list of numbers"),
        ('scale = "dichotomic"\nvalues = ["a"]', "2 values"),
        ("values = [1]", "has no scale"),
        ("scale = nominal", "line 3"),
    ],
)
def test_a_bad_scales_file_gets_a_message(tmp_path, section, message):
    (tmp_path / "s.toml").write_text(f"version = 1\n[columns.c]\n{section}\n")
    with pytest.raises(InputError, match=r"s\.toml") as error:
        Scaling.read(tmp_path / "s.toml")
    assert message in str(error.value)


@pytest.mark.parametrize("values", [range(1, 3), np.array([1, 2]), [np.int64(1), np.float32(2)]])
def test_values_may_come_from_numpy(values):
    assert fca.scale(np.array([[1], [2]]), {0: Scale("ordinal", values)}).attributes == (
        "0>=1",
        "0>=2",
    )


def test_scales_may_be_named_by_their_kind(datasets):
    assert Scaling({"c": "nominal"}).apply({"c": [1, 2]}).attributes == ("c=1", "c=2")
    context = Context.read(datasets / "tables/trails.csv", scales={"terrain": "ignored"})
    assert context.attributes[0] == "difficulty=easy"


def test_a_missing_na_survives_the_scales_file(tmp_path):
    table = {"sex": ["f", "NA", "m"], "age": ["3", "NA", "4"]}
    Scaling.choose(table).write(tmp_path / "s.toml")
    scaling = Scaling.read(tmp_path / "s.toml")
    assert str(scaling.scales["sex"]) == "dichotomic (f, m), NA is missing"
    assert scaling.apply(table).intent("1") == ()


def test_the_choice_is_shown_without_control_characters():
    assert str(Scaling.choose({"c\x1b": ["a\nb"]})) == r'"c\u001b": nominal ("a\nb")'


def test_a_context_file_is_not_scaled_as_a_table(run, datasets):
    result = run("scale", datasets / "contexts/animals.cxt")
    assert result.exit_code == 1
    assert "is a context, not a table" in result.stderr


@given(st.lists(st.lists(st.sampled_from("abcz"), max_size=4), min_size=1), st.booleans())
def test_a_multiple_scale_equals_its_definition(lists, mark):
    table = {"n": ["x"] * len(lists), "c": list(map("; ".join, lists)), "m": ["x"] * len(lists)}
    multiple = Scale("multiple", [*"cab"], separator=";", mark_missing=mark)
    context = Scaling({"n": "cross", "c": multiple, "m": "cross"}).apply(table)
    assert context.attributes == ("n", "c=c", "c=a", "c=b", *["c missing"] * mark, "m")
    assert context.to_array().tolist() == [
        [True, *(value in own for value in "cab"), *[not own] * mark, True] for own in lists
    ]


@given(
    st.sampled_from([key for key in NAIVE if key[0] != "nominal"]),
    st.lists(st.dates(date(999, 12, 28), date(1000, 1, 3)), min_size=1, unique=True).map(sorted),
    st.lists(st.dates(date(999, 12, 27), date(1000, 1, 4)), min_size=1),
    st.sampled_from(["", " 12:30:00"]),
)
def test_dates_scale_as_their_day_numbers_do(key, steps, days, time):
    scale = Scale(key[0], steps, descending=key[1])
    context = Scaling({"c": scale}).apply({"c": [f"{day}{time}" for day in days]})
    numbers = [step.toordinal() for step in steps]
    assert context.to_array().tolist() == [NAIVE[key](day.toordinal(), numbers) for day in days]


def test_dates_are_cut_into_even_bins():
    table = {"c": ["1215-06-15", "", "1066-10-14", "1485-08-22", "1314-06-24"]}
    scaling = Scaling.choose(table, {"c": Scale("binned", bins=2)})
    assert scaling.apply(table).extent("c<1314-06-24") == ("0", "2")
    with pytest.raises(InputError, match="write it as YYYY-MM-DD"):
        scaling.apply({"c": ["1/2/1300"]})


@pytest.mark.parametrize(
    ("name", "count", "kind"),
    [
        ("BillID", 30, "ignored"),
        ("shop id", 9, "nominal"),
        ("paid", 9, "binned"),
        ("votes no", 30, "binned"),
    ],
)
def test_repeated_identifiers_are_not_quantities(name, count, kind):
    assert Scaling.choose({name: [*range(count)] * 2}).scales[name].kind == kind


def test_outlier_features_take_lists_apart():
    table = open_table({"tools": ["R", "SQL", "r, SQL", "SQL, R, Go", "", "R", "Go"]})
    new = open_table({"tools": ["SQL,R", "", "C, R"]})
    assert encode(new, choose_features(table), False).tolist() == [
        [0, 0, 1, 1, 0],
        [1, 0, 0, 0, 0],
        [0, 0, 1, 0, 1],
    ]

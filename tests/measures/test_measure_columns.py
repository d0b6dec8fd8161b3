import json

import pytest

from fca import measures
from tests.brute import random_context

CONTEXT = random_context(12, 7, 0.5)


@pytest.fixture
def listed(run, tmp_path):
    CONTEXT.write(tmp_path / "context.cxt")
    return lambda *options: run("concepts", tmp_path / "context.cxt", *options)


@pytest.mark.parametrize("min_support", [0, 3])
def test_every_measure_is_a_column(listed, min_support):
    rows = json.loads(listed("-m", "all", "--min-support", min_support, "--json").stdout)[
        "concepts"
    ]
    lattice = CONTEXT.lattice(min_support)
    numbers = [lattice.find(row["intent"]).index for row in rows]
    assert sorted(numbers) == list(range(len(lattice)))
    for name in measures.MEASURES:
        values = [float("inf") if row[name] is None else row[name] for row in rows]
        assert values == measures.measure(lattice, name)[numbers].tolist()


@pytest.mark.parametrize("name", ["support", "stability", "lift"])
def test_sorting_keeps_the_best(listed, name):
    rows = json.loads(listed("--sort", name, "--top", 4, "--json").stdout)["concepts"]
    expected = sorted(measures.measure(CONTEXT.lattice(), name), reverse=True)[:4]
    assert [row[name] for row in rows] == pytest.approx(expected)


def test_the_heading_and_an_unknown_measure(listed):
    assert listed("-m", "lift,separation").stdout.startswith("support\tlift\tseparation\tintent")
    assert "stability-low" in listed("--sort", "beauty").stderr

import os
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import symbols
from cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def datasets():
    return ROOT / "datasets"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public test data, which is not part of the project."""
    if "FCA_TEST_DATA" not in os.environ:
        pytest.skip("set FCA_TEST_DATA to the folder of public test data")
    return Path(os.environ["FCA_TEST_DATA"])


@pytest.fixture(scope="session")
def run():
    """Run the `fca` command in this process; an exception that escapes it fails the test."""
    return lambda *arguments: CliRunner().invoke(
        main, [*map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def small_demo(monkeypatch):
    smaller = partial(symbols.GaloisLatticeClassifier, words=1000, augment=8)
    monkeypatch.setattr("symbols.demo.GaloisLatticeClassifier", smaller)
    monkeypatch.setattr("symbols.demo._TESTS_PER_CLASS", 1)

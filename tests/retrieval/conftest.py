import shutil

import pytest

from symbols.retrieval import PageIndex
from symbols.retrieval.evaluation import read_queries
from symbols.synthesis.pages import write_pages


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spotting") / "set"
    write_pages(folder, 8, seed=0, width=360, height=440)
    return folder


@pytest.fixture(scope="session")
def index(collection):
    return PageIndex.build(collection / "pages", collection / "index")


@pytest.fixture(scope="session")
def queries(collection, index):
    """One query for each motif."""
    return {query.own.label: query for query in read_queries(collection, index)[0]}


@pytest.fixture
def copied(collection, index, tmp_path):
    """Pages and their index, free to change."""
    shutil.copytree(collection, tmp_path / "set")
    return tmp_path / "set" / "pages", tmp_path / "set" / "index"

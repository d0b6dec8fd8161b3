import json
import os
import signal
import socket
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca
from cli.shared import cluster as cluster_option
from fca.engine import cluster
from symbols.retrieval import PageIndex, read_page
from symbols.synthesis.pages import write_pages
from tests import naive


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


def killer(client):
    """A progress callback that kills one worker, the second time that it is called."""
    victims, calls = list(client.run(os.getpid).values()), []

    def progress(stage, done, total):
        calls.append(done)
        if len(calls) == 2:
            os.kill(victims[0], signal.SIGKILL)

    return progress, calls


@settings(max_examples=40)
@given(naive.tables(), st.sampled_from([0, 0, 2, 300]), st.integers(1, 5))
def test_the_shortest_turns_count_every_concept_once(table, min_support, n_jobs):
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as executor:
        patch.setattr(cluster, "TURN_SECONDS", 0)
        patch.setattr(cluster, "_BATCH", 2)
        count = fca.Context(table).count_concepts(min_support, n_jobs, executor=executor)
    assert count == len(naive.concepts(table, min_support))


def test_the_limit_holds_on_an_executor():
    with ThreadPoolExecutor(2) as executor, pytest.raises(fca.LimitError):
        fca.Context(~np.eye(60, dtype=bool)).count_concepts(max_concepts=9999, executor=executor)


def test_the_command_counts_on_a_cluster(run, client, datasets):
    animals = datasets / "contexts" / "animals.cxt"
    result = run("concepts", animals, "--count", "--json", "--scheduler", client.scheduler.address)
    assert json.loads(result.stdout)["concepts"] == 20


def test_counting_outlives_a_worker(client, monkeypatch):
    monkeypatch.setattr(cluster, "TURN_SECONDS", 0.01)
    progress, calls = killer(client)
    context, executor = fca.Context(~np.eye(24, dtype=bool)), client.get_executor(pure=False)
    count = context.count_concepts(0, 4, max_concepts=0, progress=progress, executor=executor)
    assert calls[1] < count == 2**24


@pytest.fixture(scope="module")
def spotted(tmp_path_factory):
    """A folder with pages, a query, and the index that local threads make."""
    folder = tmp_path_factory.mktemp("cluster") / "set"
    write_pages(folder, 6, seed=0, width=360, height=440)
    (folder / "pages" / "broken.png").touch()
    PageIndex.build(folder / "pages", folder / "local")
    return folder


def contents(index):
    return PageIndex.open(index).pages, sorted(s.read_bytes() for s in index.glob("*.shard"))


def test_the_commands_spot_on_a_cluster(run, client, spotted, monkeypatch):
    monkeypatch.chdir(spotted)  # the workers stay where they are
    there = "--scheduler", client.scheduler.address
    built = run("spot", "index", "pages", "-o", "remote", *there)
    assert "broken.png is not a readable image" in built.stderr
    assert contents(spotted / "remote") == contents(spotted / "local")
    query = "001.jpg", "--box", "100,100,50,40", "--json"
    local = json.loads(run("spot", "search", "local", *query).stdout)
    assert len(local["hits"]) == 50
    before = client.cluster.scheduler.n_tasks
    assert json.loads(run("spot", "search", "remote", *query, *there).stdout) == local
    assert client.cluster.scheduler.n_tasks > before


def test_dask_does_not_warn_of_the_scans_tables(run, client, spotted):
    with pytest.importorskip("dask").config.set(
        {"distributed.admin.large-graph-warning-threshold": 1000}
    ):
        query = spotted / "local", "001.jpg", "--box", "100,100,50,40"
        result = run("spot", "search", *query, "--scheduler", client.scheduler.address)
    assert result.exit_code == 0  # a warning is an error here


class Killing(Executor):
    """The first worker to finish a task of each given kind dies before it can report."""

    def __init__(self, client, graves):
        self.executor, self.graves = client.get_executor(pure=False), graves

    def submit(self, task):
        grave = self.graves.get(task.func.__name__)

        def fatal():
            result = task()
            if grave and not grave.exists():
                grave.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return self.executor.submit(fatal)


def test_spotting_outlives_workers(client, spotted, tmp_path):
    graves = {name: tmp_path / name for name in ("write_shard", "scan_shards")}
    executor = Killing(client, graves)
    index = PageIndex.build(spotted / "pages", tmp_path / "index", executor=executor)
    assert contents(tmp_path / "index") == contents(spotted / "local")
    query = read_page(spotted / "pages" / "001.jpg")[100:140, 100:150]
    assert index.search(query, executor=executor) == PageIndex.open(spotted / "local").search(query)
    assert all(grave.exists() for grave in graves.values())


def test_an_absent_scheduler_is_named(run, datasets, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_option, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        result = run(
            "concepts", datasets / "contexts/animals.cxt", "--count", "--scheduler", address
        )
    assert result.exit_code == 1
    assert f"No Dask scheduler answers at {address}" in result.stderr

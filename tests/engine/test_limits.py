import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca
from fca.engine import build, memory
from tests import naive


def boolean(size):
    return fca.Context(~np.eye(size, dtype=bool))


@pytest.mark.parametrize("method", ["lattice", "concepts", "count_concepts"])
def test_the_limit_is_exact(method):
    search = getattr(boolean(8), method)
    assert search(max_concepts=256)
    with pytest.raises(fca.LimitError, match=r"more than 255 concepts.*--min-support"):
        search(max_concepts=255)


def test_the_default_limit_can_be_lifted():
    with pytest.raises(fca.LimitError, match="10,000,000"):
        boolean(60).count_concepts()
    assert boolean(24).count_concepts(max_concepts=None) == 2**24


def test_memory_guard(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 10**6)
    monkeypatch.setattr(memory, "UNGUARDED_BYTES", 10**6)
    with pytest.raises(fca.LimitError, match=r"memory.*--min-support"):
        boolean(60).lattice(max_concepts=None)


def test_a_large_build_learns_its_total(monkeypatch):
    monkeypatch.setattr(build, "_BYTES_BEFORE_COUNTING", 0)
    reports = []
    boolean(12).lattice(progress=lambda *report: reports.append(report))
    assert reports[-1] == ("Finding concepts", 4096, 4096)


def test_an_interrupt_stops_every_thread():
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        boolean(60).count_concepts(max_concepts=None, progress=interrupt)
    assert threading.active_count() == before


def test_streaming_needs_no_end():
    concepts = boolean(60).iter_concepts()
    assert len({next(concepts) for _ in range(1000)}) == 1000


@given(naive.tables(), st.integers(1, 40))
def test_support_for_top(table, top):
    supports = [extent.bit_count() for extent in naive.concepts(table)]
    fitting = (least for least in range(200) if sum(s >= least for s in supports) <= top)
    assert fca.Context(table).support_for_top(top) == next(fitting)
